//! What the game takes from a machine's description, while it is being compiled.

/// A machine's [`Platform::KILOHERTZ`](crate::Platform::KILOHERTZ), from the `program_hertz` in
/// its `machine.toml`. The path is relative to the calling file.
#[macro_export]
macro_rules! kilohertz {
    ($description:literal) => {
        const { $crate::program_kilohertz(include_bytes!($description)) }
    };
}

/// Reads the line `program_hertz = 1_234_567`, since no TOML parser runs in a constant.
#[doc(hidden)]
pub const fn program_kilohertz(mut text: &[u8]) -> u32 {
    const KEY: &[u8] = b"\nprogram_hertz = ";
    let mut matched = 0;
    while matched < KEY.len() {
        let [byte, rest @ ..] = text else {
            panic!("machine.toml needs a line that starts `program_hertz = `")
        };
        matched = if *byte == KEY[matched] { matched + 1 } else { (*byte == KEY[0]) as usize };
        text = rest;
    }
    let mut hertz = 0;
    while let [byte @ (b'0'..=b'9' | b'_'), rest @ ..] = text {
        if *byte != b'_' {
            hertz = hertz * 10 + (*byte - b'0') as u32;
        }
        text = rest;
    }
    assert!(hertz >= 1000, "`program_hertz` must be at least 1000, in decimal digits");
    (hertz + 500) / 1000
}

#[cfg(test)]
mod tests {
    use super::program_kilohertz;

    #[test]
    fn the_rate_is_read_from_its_own_line_and_rounded() {
        let text = b"# program_hertz = 5000\nhertz = 9000\n\nprogram_hertz = 1_234_567 # 8\n";
        assert_eq!(program_kilohertz(text), 1235);
    }

    #[test]
    #[should_panic = "needs a line"]
    fn a_description_without_a_rate_is_refused() {
        program_kilohertz(b"\nhertz = 9000\n");
    }
}
