//! One `go` of the desktop profile.

use std::time::Duration;

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, Move};
use ferric_desktop::{Game, Limits, Observer, Report, Time};

use super::Desktop;
use crate::go::Go;
use crate::inbox::Inbox;
use crate::options::Options;
use crate::position::legal_move;
use crate::printer::Printer;
use crate::watch::{Terms, Watch};

impl Desktop {
    /// Searches `game` as `go` asks, and answers: with the move `from_book`, if there is one.
    pub(crate) fn go(
        &mut self,
        (game, from_book): (&Game, Option<String>),
        (options, seed): (&Options, u16),
        go: Go,
        (inbox, out): (&mut Inbox, &mut Printer),
    ) {
        let root_moves = go.root_moves(|word| legal_move(game.board(), word), out);
        let Go { request, clock, infinite, pondering, .. } = go;
        let mut limits = Limits::default();
        (limits.nodes, limits.depth, limits.mate) =
            (request.nodes(), request.depth(), request.mate());
        limits.time = (clock.allowance(false).filter(|_| !infinite))
            .map(|allowance| Time { target: allowance.soft, limit: allowance.hard });
        (limits.lines, limits.elo, limits.seed) =
            (options.lines.into(), options.elo(), seed.into());
        limits.root_moves = root_moves;
        if let Some(only) = from_book.and_then(|text| legal_move(game.board(), &text)) {
            (limits.root_moves, limits.depth) = (vec![only], Some(1));
        }

        let (finite, timed) =
            (limits.nodes.is_some() || limits.depth.is_some(), limits.time.is_some());
        let hopeful = !(timed || infinite || pondering);
        let watch = Watch::new(inbox, out, Terms { finite, timed, hopeful, infinite, pondering });
        let mut progress = Progress {
            watch,
            board: game.board(),
            is_chess960: options.is_chess960,
            lines: Vec::new(),
        };
        let report = self.engine().search(game, &limits, &mut progress);
        let is_mate = report.score.mate_in().zip(limits.mate);
        if limits.mate.is_some()
            && !is_mate.is_some_and(|(found, asked)| (1..=asked.into()).contains(&found))
        {
            ferric_uci_shared::deny_mate(progress.watch.out, report.no_mate_within);
        }
        progress.watch.hold_the_answer(report.nodes);
        // An interface shows the last of each line, so those must be of one iteration.
        let lines = Some(std::mem::take(&mut progress.lines)).filter(|lines| lines.len() > 1);
        for mut line in lines.unwrap_or_else(|| vec![report.clone()]) {
            line.nodes = report.nodes;
            progress.iteration(&line);
        }
        match &progress.texts(&report.line)[..] {
            [] => writeln!(out, "bestmove 0000"),
            [best] => writeln!(out, "bestmove {best}"),
            [best, reply, ..] => writeln!(out, "bestmove {best} ponder {reply}"),
        }
    }
}

struct Progress<'a, 'b> {
    watch: Watch<'a, 'b>,
    board: &'a Board,
    is_chess960: bool,
    /// Those of the last iteration.
    lines: Vec<Report>,
}

impl Progress<'_, '_> {
    /// A line of legal moves, in UCI's notation.
    fn texts(&self, line: &[Move]) -> Vec<String> {
        let mut board = self.board.clone();
        let mut text = |&next: &Move| {
            let usual = display_uci_move(&board, next).to_string();
            let text = if self.is_chess960 { next.to_string() } else { usual };
            board.try_play(next).ok().map(|()| text)
        };
        line.iter().map_while(&mut text).collect()
    }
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
        self.lines.truncate(place - 1);
        self.lines.push(report.clone());
        let out = &mut *self.watch.out;
        write!(
            out,
            "info depth {depth} seldepth {deepest} multipv {place} score {score} nodes {nodes}"
        );
        self.watch.write_speed(*nodes);
        write!(self.watch.out, " hashfull {fullness}");
        if report.table_hits > 0 {
            write!(self.watch.out, " tbhits {}", report.table_hits);
        }
        if !report.line.is_empty() {
            let line = self.texts(&report.line).join(" ");
            write!(self.watch.out, " pv {line}");
        }
        writeln!(self.watch.out);
    }
}
