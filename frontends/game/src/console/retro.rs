//! The engine on the disks, as a console's opponent.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ferric_core::{Engine, Level, Limits, Move, Observer, Report};

use super::{Answer, Opponent, Pace, Question};

/// Answers questions as the disks would.
pub struct Retro(Box<Engine>);

impl Default for Retro {
    fn default() -> Self {
        let mut engine = Box::new(Engine::new());
        engine.new_game();
        Self(engine)
    }
}

impl Retro {
    /// Its levels are timed as on a PAL C64.
    pub const OPPONENT: Opponent =
        Opponent { name: "Ferric", kilohertz: crate::kilohertz!("../../../c64/machine.toml") };

    /// Searches until the level's budget is spent or `stop` is true, and reports each iteration.
    ///
    /// It has no clock: `stop` must end a timed search. `None` if the question is not sound.
    pub fn think(
        &mut self,
        question: &Question,
        stop: impl FnMut() -> bool,
        mut progress: impl FnMut(Answer),
    ) -> Option<Answer> {
        self.think_with_line(question, stop, |answer, _| progress(answer))
    }

    /// The same, with the line that each iteration expects.
    #[doc(hidden)]
    pub fn think_with_line(
        &mut self,
        question: &Question,
        stop: impl FnMut() -> bool,
        progress: impl FnMut(Answer, &[Move]),
    ) -> Option<Answer> {
        let engine = &mut self.0;
        if question.afresh {
            engine.reset();
        }
        engine.set_fen(question.fen.as_bytes()).ok()?;
        question.moves.iter().try_for_each(|&played| engine.play(played)).ok()?;
        engine.set_own_book(question.seed.is_some());
        engine.set_seed(question.seed.unwrap_or(0).into());
        let limits = match question.pace {
            Pace::Level(level) => Limits::level(level),
            Pace::Tenths(_) => Limits::NONE.for_play(),
        };
        let mut watcher = Watcher { stop, progress, line: Vec::new(), has_stopped: false };
        let report = engine.search(limits, &mut watcher);
        if watcher.has_stopped && matches!(question.pace, Pace::Level(_)) {
            engine.reset();
        }
        answer(&report)
    }

    /// About how long a C64 takes over a search, at a typical node's cost: `0.4 s`, `3 min`.
    pub fn time_on_c64(answer: &Answer) -> String {
        const TOP: Level = Level::new(8).unwrap();
        let cycles = answer.nodes * u64::from(TOP.mean_cycles() / TOP.nodes());
        match cycles / u64::from(Self::OPPONENT.kilohertz) / 100 {
            _ if answer.depth == 0 => "book".into(),
            tenths @ ..10 => format!("0.{} s", tenths.max(1)),
            tenths @ ..995 => format!("{} s", (tenths + 5) / 10),
            tenths @ ..59_700 => format!("{} min", (tenths + 300) / 600),
            tenths => format!("{} h", (tenths + 18_000) / 36_000),
        }
    }
}

fn answer(report: &Report) -> Option<Answer> {
    let mate = report.score.mate_in();
    Some(Answer {
        best: report.best?,
        score: mate.map_or(report.score.centipawns(), i16::from),
        mates: mate.is_some(),
        depth: report.depth,
        nodes: report.nodes.into(),
    })
}

struct Watcher<S, P> {
    stop: S,
    progress: P,
    line: Vec<Move>,
    has_stopped: bool,
}

impl<S: FnMut() -> bool, P: FnMut(Answer, &[Move])> Observer for Watcher<S, P> {
    const WANTS_LINE: bool = true;

    fn line_move(&mut self, next: Move) {
        self.line.push(next);
    }

    fn should_stop(&mut self, _nodes: u32) -> bool {
        self.has_stopped |= (self.stop)();
        self.has_stopped
    }

    fn iteration(&mut self, report: &Report) {
        let line = core::mem::take(&mut self.line);
        if let Some(answer) = answer(report) {
            (self.progress)(answer, &line);
        }
    }
}
