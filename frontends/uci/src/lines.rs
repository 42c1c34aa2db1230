//! `MultiPV` in the retro profile. The engine finds one line, so each depth is searched once for
//! each line, without the moves of the better ones.

use std::cmp::Reverse;

use ferric_core::{Engine, Limits, Move, Observer, Report};
use ferric_uci_shared::Request;

use crate::search::Progress;

/// Beyond the engine's own last iteration.
const LAST_DEPTH: u8 = 32;

/// One of those searches.
struct Turn<'p, 'a, 'b> {
    progress: &'p mut Progress<'a, 'b>,
    /// The nodes of all earlier turns, and the most for all.
    nodes: u32,
    most_nodes: u32,
    /// The first depth is always finished, so that there is a move for each line.
    may_stop: bool,
    has_stopped: bool,
    taken: Vec<Move>,
    told: Vec<Move>,
    line: Vec<Move>,
}

impl Observer for Turn<'_, '_, '_> {
    const WANTS_LINE: bool = true;

    fn should_stop(&mut self, nodes: u32) -> bool {
        let nodes = self.nodes.saturating_add(nodes);
        self.has_stopped =
            self.may_stop && (nodes >= self.most_nodes || self.progress.should_stop(nodes));
        self.has_stopped
    }

    fn allows(&mut self, root_move: Move) -> bool {
        self.progress.allows(root_move) && !self.taken.contains(&root_move)
    }

    fn line_move(&mut self, next: Move) {
        self.told.push(next);
    }

    fn iteration(&mut self, _: &Report) {
        self.line = std::mem::take(&mut self.told);
    }
}

impl Turn<'_, '_, '_> {
    /// Up to `count` lines at `depth`, best first, unless the search was stopped.
    fn lines(
        &mut self,
        engine: &mut Engine,
        depth: u8,
        count: usize,
    ) -> Option<Vec<(Report, Vec<Move>)>> {
        let mut lines = Vec::new();
        self.taken.clear();
        self.may_stop = depth > 1;
        while lines.len() < count && !self.should_stop(0) {
            let report = engine.search(Limits::NONE.with_depth(depth), self);
            self.nodes = self.nodes.saturating_add(report.nodes);
            let Some(best) = report.best.filter(|_| !self.has_stopped) else { break };
            self.taken.push(best);
            let line = Some(std::mem::take(&mut self.line)).filter(|it| it.first() == Some(&best));
            lines.push((report, line.unwrap_or(vec![best])));
        }
        lines.sort_by_key(|(report, _)| Reverse(report.score.centipawns()));
        (!self.has_stopped).then_some(lines)
    }
}

/// Searches a position that has a legal move, and answers. A level counts as its usual nodes.
pub(crate) fn search(engine: &mut Engine, request: Request, count: usize, progress: &mut Progress) {
    let asked = request.nodes().map(|nodes| u32::try_from(nodes).unwrap_or(u32::MAX));
    let most_nodes = asked.into_iter().chain(request.level_nodes()).min().unwrap_or(u32::MAX);
    let (taken, told, line) = Default::default();
    let mut turn = Turn {
        progress,
        nodes: 0,
        most_nodes,
        may_stop: false,
        has_stopped: false,
        taken,
        told,
        line,
    };
    let mut best = String::from("0000");
    for depth in 1..=request.depth().unwrap_or(LAST_DEPTH).min(LAST_DEPTH) {
        let Some(lines) = turn.lines(engine, depth, count) else { break };
        for (place, (report, line)) in (1..).zip(&lines) {
            turn.progress.write(&Report { nodes: turn.nodes, ..*report }, Some(place), line);
        }
        best = lines[0].1[0].to_string();
        turn.progress.consider_ending();
    }
    turn.progress.watch.hold_the_answer(turn.nodes.into());
    writeln!(turn.progress.watch.out, "bestmove {best}");
}
