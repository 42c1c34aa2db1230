//! One `go` of the desktop profile.

use std::time::Duration;

use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{Board, Move};
use ferric_desktop::{Limits, Observer, Report, Time};

use super::{Desktop, game_of};
use crate::go::Go;
use crate::heard::Heard;
use crate::inbox::Inbox;
use crate::options::Options;
use crate::printer::Printer;
use crate::watch::{Terms, Watch};

impl Desktop {
    /// Searches the session's `position` as `go` asks, and answers.
    pub(crate) fn go(
        &mut self,
        position: &mut ferric_core::Engine,
        options: &Options,
        heard: &Heard,
        go: Go,
        (inbox, out): (&mut Inbox, &mut Printer),
    ) {
        let game = match game_of(position, heard) {
            Ok(game) => game,
            Err(error) => return writeln!(out, "info string {error}\nbestmove 0000"),
        };
        let Go { request, clock, infinite, pondering, root_moves: mut only } = go;
        let mut limits = Limits::default();
        (limits.nodes, limits.depth, limits.mate) =
            (request.nodes(), request.depth(), request.mate());
        limits.time = (clock.allowance(false).filter(|_| !infinite))
            .map(|allowance| Time { target: allowance.soft, limit: allowance.hard });
        (limits.lines, limits.elo, limits.seed) =
            (options.lines.into(), options.elo(), heard.seed.into());

        if only.is_empty() && !infinite && limits.mate.is_none() {
            // A move that the engine of the disks did not search for is from its book.
            let glance = position.clone().search(ferric_core::Limits::nodes(1), &mut ());
            if let Some(from_book) = glance.best.filter(|_| glance.depth == 0) {
                (only, limits.depth) = (vec![from_book], Some(1));
            }
        }
        let convert =
            |chosen: &ferric_core::Move| parse_uci_move(game.board(), &chosen.to_string());
        limits.root_moves = only.iter().flat_map(convert).collect();

        let (finite, timed) =
            (limits.nodes.is_some() || limits.depth.is_some(), limits.time.is_some());
        let hopeful = !(timed || infinite || pondering);
        let watch = Watch::new(inbox, out, Terms { finite, timed, hopeful, infinite, pondering });
        let mut progress = Progress { watch, board: game.board() };
        let report = self.engine().search(&game, &limits, &mut progress);
        let is_mate = report.score.mate_in().zip(limits.mate);
        if limits.mate.is_some()
            && !is_mate.is_some_and(|(found, asked)| (1..=asked.into()).contains(&found))
        {
            ferric_uci_shared::deny_mate(progress.watch.out, report.no_mate_within);
        }
        progress.watch.hold_the_answer(report.nodes);
        progress.iteration(&report);
        match &texts(game.board(), &report.line)[..] {
            [] => writeln!(out, "bestmove 0000"),
            [best] => writeln!(out, "bestmove {best}"),
            [best, reply, ..] => writeln!(out, "bestmove {best} ponder {reply}"),
        }
    }
}

/// A line of legal moves, in UCI's notation.
fn texts(board: &Board, line: &[Move]) -> Vec<String> {
    let mut board = board.clone();
    let mut text = |&next: &Move| {
        let text = display_uci_move(&board, next).to_string();
        board.try_play(next).ok().map(|()| text)
    };
    line.iter().map_while(&mut text).collect()
}

struct Progress<'a, 'b> {
    watch: Watch<'a, 'b>,
    board: &'a Board,
}

impl Observer for Progress<'_, '_> {
    fn should_stop(&mut self, nodes: u64) -> bool {
        self.watch.poll(nodes)
    }

    fn clock(&self, _: Duration) -> Option<Duration> {
        self.watch.clock()
    }

    fn iteration(&mut self, report: &Report) {
        let Report { depth, deepest, place, score, nodes, fullness, .. } = report;
        let out = &mut *self.watch.out;
        write!(
            out,
            "info depth {depth} seldepth {deepest} multipv {place} score {score} nodes {nodes}"
        );
        self.watch.write_speed(*nodes);
        write!(self.watch.out, " hashfull {fullness}");
        if !report.line.is_empty() {
            write!(self.watch.out, " pv {}", texts(self.board, &report.line).join(" "));
        }
        writeln!(self.watch.out);
    }
}
