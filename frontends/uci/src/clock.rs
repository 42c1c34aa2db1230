//! The clocks that `go` gives, and how long a move may take.

use std::time::Duration;

use ferric_core::Color;

/// The moves that the time left is spread over, at most.
const HORIZON: i64 = 25;

/// The clock, for the side to move. Times are milliseconds, and interfaces do send negative ones.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    time_left: Option<i64>,
    other_side_has_time: bool,
    increment: i64,
    moves_to_go: Option<i64>,
    move_time: Option<i64>,
    /// Kept in hand for the interface and the operating system.
    overhead: i64,
}

/// How long a search may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Allowance {
    /// No new iteration begins after this.
    pub(crate) soft: Duration,
    /// The search is cut off at this.
    pub(crate) hard: Duration,
}

/// The number after `keyword`. One that is missing or unreadable counts as 0, to answer at once.
fn number_after(words: &[String], keyword: &str) -> Option<i64> {
    let index = words.iter().position(|word| word == keyword)?;
    let number = words.get(index + 1).and_then(|word| word.parse::<f64>().ok()).unwrap_or(0.0);
    Some(number.clamp(0.0, 1e12) as i64)
}

impl Clock {
    pub(crate) fn read(words: &[String], side: Color, overhead: u16) -> Self {
        let (time, increment, other_time) = match side {
            Color::White => ("wtime", "winc", "btime"),
            Color::Black => ("btime", "binc", "wtime"),
        };
        Self {
            time_left: number_after(words, time),
            other_side_has_time: number_after(words, other_time).is_some(),
            increment: number_after(words, increment).unwrap_or(0),
            moves_to_go: number_after(words, "movestogo").filter(|&moves| moves > 0),
            move_time: number_after(words, "movetime"),
            overhead: overhead.into(),
        }
    }

    /// `has_level` says that a level's budget rules, and the clock only has to prevent a loss on time.
    pub(crate) fn allowance(&self, has_level: bool) -> Option<Allowance> {
        // With only the other side's time given, ours is unknown. Answering at once is safe.
        let time_left = self.time_left.or((self.other_side_has_time && !has_level).then_some(0));
        let by_clock = time_left.map(|time_left| {
            let usable = (time_left - self.overhead).max(0);
            let moves = self.moves_to_go.map_or(HORIZON, |moves| moves.min(HORIZON));
            let share = usable / moves + self.increment * 3 / 4;
            let hard = (share * 3).min(usable * 3 / 4);
            (if has_level { hard } else { (share * 2 / 3).min(hard) }, hard)
        });
        let (soft, hard) = match (by_clock, self.move_time) {
            (Some((_, hard)), Some(fixed)) => (fixed.min(hard), fixed.min(hard)),
            (None, Some(fixed)) => (fixed, fixed),
            (by_clock, None) => by_clock?,
        };
        let duration = |milliseconds: i64| Duration::from_millis(milliseconds.unsigned_abs());
        Some(Allowance { soft: duration(soft), hard: duration(hard) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowance(line: &str, side: Color) -> Option<Allowance> {
        let words: Vec<_> = line.split(' ').map(str::to_owned).collect();
        Clock::read(&words, side, 25).allowance(false)
    }

    #[test]
    fn a_spent_or_unreadable_clock_allows_nothing() {
        for line in [
            "wtime 2000 btime -40",
            "wtime 1 btime 1",
            "btime 0 binc 5000",
            "btime soon",
            "btime NaN",
            "wtime 9000",
            "movetime -1",
            "movetime",
        ] {
            assert_eq!(allowance(line, Color::Black).unwrap().hard, Duration::ZERO, "{line}");
        }
        assert_eq!(allowance("nodes 5", Color::Black), None);
    }

    #[test]
    fn no_clock_is_ever_run_down() {
        for time in [26, 100, 60_000, u64::MAX] {
            for rest in ["", "winc 999999", "movestogo 1", "movestogo 0", "movetime 99999999"] {
                let line = format!("wtime {time} btime 5 {rest}");
                let Allowance { soft, hard } = allowance(&line, Color::White).unwrap();
                assert!(soft <= hard && hard <= Duration::from_millis(time - 25), "{line}");
                assert!(time < 100 || soft > Duration::ZERO, "{line}");
            }
        }
    }
}
