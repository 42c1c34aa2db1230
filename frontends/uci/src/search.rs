//! One `go` of the retro profile: a search that watches the clock and the input, and prints its
//! progress.

use std::time::Duration;

use ferric_core::{Engine, Move, Observer, Report};
use ferric_uci_shared::{answer, deny_mate, describe};

use crate::clock::Allowance;
use crate::go::Go;
use crate::inbox::Inbox;
use crate::printer::Printer;
use crate::watch::{Ending, Terms, Watch};

/// The clock and the input are looked at this often. Even a spent clock gets this many nodes.
const POLL_NODES: u32 = 1024;

/// Searches as `go` asks, and answers.
pub(crate) fn go(engine: &mut Engine, go: Go, (inbox, out): (&mut Inbox, &mut Printer)) {
    let Go { mut request, clock, infinite, pondering, root_moves } = go;
    let hopeful = request.mate().is_some();
    if infinite || hopeful {
        request = request.without_level();
    }
    let allowance = clock.allowance(request.has_level()).filter(|_| !infinite);
    let (finite, timed) = (request.is_finite(), allowance.is_some());

    // With no limit at all, the search runs until `stop`. If none can come, it is done again as on
    // the simulator, from the state that it began in.
    let before = (!(finite || timed || hopeful || infinite || pondering)).then(|| engine.clone());

    let mut progress = Progress {
        root_moves,
        watch: Watch::new(inbox, out, Terms { finite, timed, hopeful, infinite, pondering }),
        allowance,
        next_poll: POLL_NODES,
        line: Vec::new(),
    };
    let (mut report, no_mate) = (request.solve(engine, &mut progress))
        .unwrap_or_else(|| (engine.search(request.limits(), &mut progress), 0));
    deny_mate(progress.watch.out, no_mate);
    progress.watch.hold_the_answer(report.nodes.into());

    if let (Some(before), false) = (before, progress.watch.ending == Some(Ending::Stopped)) {
        // One that ran out of depth first is done again too, so that timing decides nothing.
        *engine = before;
        report = engine.search(request.finite_limits(), &mut ());
    }
    answer(out, &report);
}

struct Progress<'a, 'b> {
    watch: Watch<'a, 'b>,
    root_moves: Vec<Move>,
    allowance: Option<Allowance>,
    next_poll: u32,
    /// The principal variation of the iteration that is about to be reported.
    line: Vec<Move>,
}

impl Progress<'_, '_> {
    fn is_past(&self, limit: fn(Allowance) -> Duration) -> bool {
        self.allowance.map(limit).zip(self.watch.clock()).is_some_and(|(limit, used)| used >= limit)
    }
}

impl Observer for Progress<'_, '_> {
    const WANTS_LINE: bool = true;

    fn should_stop(&mut self, nodes: u32) -> bool {
        if nodes >= self.next_poll && self.watch.ending.is_none() {
            self.next_poll = nodes.saturating_add(POLL_NODES);
            if self.is_past(|allowance| allowance.hard) {
                self.watch.ending = Some(Ending::Done);
            }
            self.watch.poll(nodes.into());
        }
        self.watch.ending.is_some()
    }

    fn allows(&mut self, root_move: Move) -> bool {
        self.root_moves.is_empty() || self.root_moves.contains(&root_move)
    }

    fn line_move(&mut self, next: Move) {
        self.line.push(next);
    }

    fn iteration(&mut self, report: &Report) {
        describe(self.watch.out, report);
        self.watch.write_speed(report.nodes.into());
        for (index, next) in self.line.drain(..).enumerate() {
            write!(self.watch.out, "{} {next}", if index == 0 { " pv" } else { "" });
        }
        writeln!(self.watch.out);

        if self.is_past(|allowance| allowance.soft) {
            self.watch.ending.get_or_insert(Ending::Done);
        }
    }
}
