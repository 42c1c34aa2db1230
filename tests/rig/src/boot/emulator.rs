//! What every emulator driver offers.

use anyhow::{Result, bail};

use super::Picture;

/// Something that a player holds down. The codes are those of [`ferric_game::key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A key: a cursor key, Return, Escape, or an ASCII character.
    Key(u8),
    /// A direction of the joystick, or its button.
    Stick(u8),
}

/// A machine in an emulator that we did not write. Its time passes only in [`Emulator::run`].
///
/// Dropping it ends the emulator's process.
pub trait Emulator {
    /// Lets `frames` video frames pass.
    fn run(&mut self, frames: u32) -> Result<()>;

    /// Holds `input` down in the emulated hardware, or with `None` lets go.
    fn hold(&mut self, input: Option<Input>) -> Result<()>;

    /// Reads memory, with no effect on the machine.
    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>>;

    /// What the screen shows.
    fn screenshot(&mut self) -> Result<Picture>;

    /// Changes between a colour and a monochrome monitor. False if the second would only show the
    /// brightness of the first's picture.
    #[doc(hidden)]
    fn swap_monitor(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Whether a screenshot switches it off.
    #[doc(hidden)]
    fn ends_at_screenshot(&self) -> bool {
        false
    }

    /// Presses the reset button.
    #[doc(hidden)]
    fn reset(&mut self) -> Result<()> {
        bail!("this emulator's driver has no reset button")
    }

    /// Switches off, leaving in the disk image all that the machine wrote.
    fn power_off(&mut self) -> Result<()>;

    /// Presses and lets go, too briefly for the key to repeat.
    fn press(&mut self, input: Input) -> Result<()> {
        self.hold(Some(input))?;
        self.run(4)?;
        self.hold(None)?;
        self.run(4)
    }
}

/// The five lines of an Atari-style joystick, as the C64 has too. A closed switch reads 0.
pub(super) fn stick_lines(input: Option<Input>) -> Result<u8> {
    use ferric_game::key::{DOWN, LEFT, RIGHT, SELECT, UP};
    let Some(Input::Stick(code)) = input else { return Ok(0x1F) };
    match [UP, DOWN, LEFT, RIGHT, SELECT].iter().position(|&line| line == code) {
        Some(line) => Ok(0x1F ^ 1 << line),
        None => bail!("a joystick has no switch with the code {code}"),
    }
}
