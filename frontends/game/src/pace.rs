//! How Ferric plays, as one number: eight levels, five fixed times a move, a gap that is never
//! used, eight opponents for learners, and the time controls.

use ferric_core::Level;

pub(crate) const LEVELS: u8 = 8;
pub(crate) const PACES: u8 = 13;
pub(crate) const FIRST_LEARNER: u8 = 16;
pub(crate) const LEARNERS: u8 = 8;
pub(crate) const FIRST_CONTROL: u8 = FIRST_LEARNER + LEARNERS;
pub(crate) const LAST: u8 = FIRST_CONTROL + LENGTHS * BONUSES - 1;
/// The pace at power-on: level 3.
pub(crate) const FIRST: u8 = 2;
/// The pace of hints and of weighing a draw offer: level 3.
pub(crate) const ADVICE: u8 = 2;

/// The pace of the learners' opponents' searches, and of a guess at the player's move: level 2.
pub(crate) const QUICK: u8 = 1;

/// What each timed mode allows for a move, in tenths of a second.
pub(crate) const TIMED_TENTHS: [u16; (PACES - LEVELS) as usize] = [20, 50, 150, 600, 1800];

pub(crate) const LENGTHS: u8 = 8;
pub(crate) const BONUSES: u8 = 6;
pub(crate) const FORTY_MOVES: u8 = 40;

/// A time control: one of the [`LENGTHS`], plus eight times one of the [`BONUSES`].
#[derive(Clone, Copy)]
pub(crate) struct Control(u8);

impl Control {
    pub fn of(pace: u8) -> Self {
        Self(pace - FIRST_CONTROL)
    }

    pub fn minutes(self) -> u8 {
        static MINUTES: [u8; LENGTHS as usize] = [1, 3, 5, 10, 15, 30, 60, 120];
        MINUTES[usize::from(self.0 % LENGTHS)]
    }

    /// The seconds that each move earns.
    pub fn increment(self) -> u8 {
        static SECONDS: [u8; BONUSES as usize] = [0, 2, 5, 10, 30, 0];
        SECONDS[usize::from(self.0 / LENGTHS)]
    }

    /// Whether the minutes are given again after every forty moves.
    pub fn has_periods(self) -> bool {
        self.0 >= LENGTHS * (BONUSES - 1)
    }
}

/// Each pace's time on a machine of this speed, in four characters.
pub(crate) const fn times(kilohertz: u32) -> [u8; 4 * PACES as usize] {
    let mut times = [0; 4 * PACES as usize];
    let mut pace = 0;
    while pace < PACES {
        let milliseconds = match Level::new(pace + 1) {
            Some(level) => level.mean_cycles() / kilohertz,
            None => TIMED_TENTHS[(pace - LEVELS) as usize] as u32 * 100,
        };
        let label = label(milliseconds);
        times.split_at_mut(4 * pace as usize).1.split_at_mut(4).0.copy_from_slice(&label);
        pace += 1;
    }
    times
}

/// A time in round figures: `.02s`, `0.3s`, ` 30s` or ` 10m`.
const fn label(milliseconds: u32) -> [u8; 4] {
    const fn digit(number: u32) -> u8 {
        b'0' + (number % 10) as u8
    }
    const fn whole(number: u32, unit: u8) -> [u8; 4] {
        [b' ', if number < 10 { b' ' } else { digit(number / 10) }, digit(number), unit]
    }
    match milliseconds {
        ..95 => [b'.', b'0', digit((milliseconds + 5) / 10), b's'],
        95..950 => [b'0', b'.', digit((milliseconds + 50) / 100), b's'],
        950..55_000 => whole((milliseconds + 500) / 1000, b's'),
        _ => whole((milliseconds + 30_000) / 60_000, b'm'),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn times_follow_the_machines_speed() {
        assert_eq!(&super::times(1000), b"0.3s  1s  3s 10s 30s  1m  3m 10m  2s  5s 15s  1m  3m");
        assert_eq!(&super::times(40_000)[..32], b".01s.03s.08s0.3s0.8s  2s  5s 15s");
    }
}
