//! The keyboard and the first joystick. The vertical blank interrupt samples both.

use ferric_game::key::{BACK, DOWN, LEFT, NONE, RIGHT, SELECT, UP};

unsafe extern "C" {
    safe fn atari_take_press() -> u8;
}

/// What each of POKEY's 64 key codes means, and then the stick's switches, START, SELECT and OPTION.
///
/// The arrows are printed on `+`, `*`, `-` and `=`, and need no Control here. So the offer of a
/// draw, `=`, is Shift with that key. Help is `?`, as is `/`.
#[rustfmt::skip]
static MEANINGS: [u8; 73] = [
    b'L', b'J', NONE, UP,   DOWN,   b'K', LEFT, RIGHT,
    b'O', NONE, b'P', b'U', SELECT, b'I', UP,   DOWN,
    b'V', b'?', b'C', LEFT, RIGHT,  b'B', b'X', b'Z',
    b'4', NONE, b'3', b'6', BACK,   b'5', b'2', b'1',
    b',', b' ', b'.', b'N', NONE,   b'M', b'?', NONE,
    b'R', NONE, b'E', b'Y', NONE,   b'T', b'W', b'Q',
    b'9', NONE, b'0', b'7', BACK,   b'8', b'<', b'>',
    b'F', b'H', b'D', NONE, NONE,   b'G', b'S', b'A',
    UP, DOWN, LEFT, RIGHT, SELECT, b'=', b'N', b'L', b'M',
];

/// The next press, or [`NONE`].
pub fn key() -> u8 {
    MEANINGS[usize::from(atari_take_press())]
}
