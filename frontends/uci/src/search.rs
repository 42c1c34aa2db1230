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
pub(crate) fn go(
    engine: &mut Engine,
    go: Go,
    lines: u16,
    (inbox, out): (&mut Inbox, &mut Printer),
) {
    let root_moves = go.root_moves(|word| engine.parse_move(word.as_bytes()).ok(), out);
    let Go { mut request, clock, infinite, pondering, .. } = go;
    let hopeful = request.mate().is_some();
    if infinite || hopeful {
        request = request.without_level();
    }
    let allowance = clock.allowance(request.has_level()).filter(|_| !infinite);
    let (finite, timed) = (request.is_finite(), allowance.is_some());
    let has_end = finite || timed || hopeful || infinite || pondering;
    if lines > 1 && !hopeful && engine.legal_moves() > 0 {
        let terms = Terms { finite, timed, hopeful: !has_end, infinite, pondering };
        let mut progress = Progress::new(Watch::new(inbox, out, terms), root_moves, allowance);
        return crate::lines::search(engine, request, lines.into(), &mut progress);
    }

    // With no limit at all, the search runs until `stop`. If none can come, it is done again as on
    // the simulator, from the state that it began in.
    let before = (!has_end).then(|| engine.clone());

    let watch = Watch::new(inbox, out, Terms { finite, timed, hopeful, infinite, pondering });
    let mut progress = Progress::new(watch, root_moves, allowance);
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

pub(crate) struct Progress<'a, 'b> {
    pub(crate) watch: Watch<'a, 'b>,
    root_moves: Vec<Move>,
    allowance: Option<Allowance>,
    next_poll: u32,
    /// The principal variation of the iteration that is about to be reported.
    line: Vec<Move>,
}

impl<'a, 'b> Progress<'a, 'b> {
    fn new(watch: Watch<'a, 'b>, root_moves: Vec<Move>, allowance: Option<Allowance>) -> Self {
        Self { watch, root_moves, allowance, next_poll: POLL_NODES, line: Vec::new() }
    }

    /// Writes an `info` line: with `multipv`, if it has a `place` among several.
    pub(crate) fn write(&mut self, report: &Report, place: Option<usize>, line: &[Move]) {
        describe(self.watch.out, report);
        place.into_iter().for_each(|place| write!(self.watch.out, " multipv {place}"));
        self.watch.write_speed(report.nodes.into());
        for (index, next) in line.iter().enumerate() {
            write!(self.watch.out, "{} {next}", if index == 0 { " pv" } else { "" });
        }
        writeln!(self.watch.out);
    }

    /// An iteration has ended. Ends the search too, if it is too late to begin another.
    pub(crate) fn consider_ending(&mut self) {
        if self.is_past(|allowance| allowance.soft) {
            self.watch.ending.get_or_insert(Ending::Done);
        }
    }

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
        let line = std::mem::take(&mut self.line);
        self.write(report, None, &line);
        self.consider_ending();
    }
}
