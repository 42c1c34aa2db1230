//! What the game takes from a machine's description and from the figures, while it is being compiled.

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
pub const fn program_kilohertz(text: &[u8]) -> u32 {
    let rest = after(text, b"\nprogram_hertz = ");
    assert!(!rest.is_empty(), "machine.toml needs a line that starts `program_hertz = `");
    let hertz = number(rest);
    assert!(hertz >= 1000, "`program_hertz` must be at least 1000, in decimal digits");
    (hertz as u32 + 500) / 1000
}

/// What follows the first `key`, or nothing if there is none.
pub(crate) const fn after<'a>(mut text: &'a [u8], key: &[u8]) -> &'a [u8] {
    let mut matched = 0;
    while matched < key.len()
        && let [byte, rest @ ..] = text
    {
        matched = if *byte == key[matched] { matched + 1 } else { (*byte == key[0]) as usize };
        text = rest;
    }
    text
}

/// The whole number that `text` starts with.
pub(crate) const fn number(mut text: &[u8]) -> i32 {
    let mut value = 0;
    match text {
        [b'-', rest @ ..] => return -number(rest),
        [] => panic!("the text ends where a number should stand"),
        _ => {}
    }
    while let [byte @ (b'0'..=b'9' | b'_'), rest @ ..] = text {
        if *byte != b'_' {
            value = value * 10 + (*byte - b'0') as i32;
        }
        text = rest;
    }
    value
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
