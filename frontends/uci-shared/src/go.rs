//! `go`: its limits, its answer, and `go perft`.

use ferric_core::{Engine, Level, Limits, MAX_PERFT_DEPTH, Move, Report};

use crate::output::Print;
use crate::session::finish_line;
use crate::words::{Count, narrow};
use crate::{Listener, Next, Output, Session, Words};

/// Answers a `go` that has no limit where no `stop` can come.
const FALLBACK_LEVEL: u8 = 5;

/// The limits that `go` and the `Level` option put on a search, clocks aside.
#[derive(Clone, Copy)]
pub struct Request {
    level: Option<Level>,
    nodes: Option<Count>,
    depth: Option<u8>,
    mate: Option<u8>,
}

impl Request {
    /// The number after `nodes`, which is at least 1.
    pub fn nodes(&self) -> Option<u64> {
        self.nodes.map(|nodes| nodes as _)
    }

    /// The number after `depth`, which is at least 1.
    pub fn depth(&self) -> Option<u8> {
        self.depth
    }

    /// The number of moves after `mate`, which is at least 1.
    pub fn mate(&self) -> Option<u8> {
        self.mate
    }

    /// Whether it ends without a clock or a `stop`.
    pub fn is_finite(&self) -> bool {
        self.level.is_some() || self.nodes.is_some() || self.depth.is_some()
    }

    /// Whether a level's budget applies.
    pub fn has_level(&self) -> bool {
        self.level.is_some()
    }

    /// That level's usual nodes.
    #[doc(hidden)]
    pub fn level_nodes(&self) -> Option<u32> {
        self.level.map(Level::nodes)
    }

    /// The same with no level: for analysis.
    pub fn without_level(self) -> Self {
        Self { level: None, ..self }
    }

    /// The limits as they were asked for.
    pub fn limits(&self) -> Limits {
        let limits = match (self.level, self.nodes.map(narrow)) {
            (Some(level), Some(nodes)) => Limits::level(level).with_nodes(nodes),
            (Some(level), None) => Limits::level(level),
            (None, Some(nodes)) => Limits::nodes(nodes),
            (None, None) => Limits::NONE,
        };
        self.depth.map_or(limits, |depth| limits.with_depth(depth))
    }

    /// The limits for a search that nothing can stop: level 5's, if none was asked for.
    pub fn finite_limits(mut self) -> Limits {
        if !self.is_finite() {
            self.level = Level::new(FALLBACK_LEVEL);
        }
        self.limits()
    }
}

impl Session {
    pub(crate) fn go(
        &mut self,
        words: &mut Words<impl Iterator<Item = u8>>,
        out: &mut impl Output,
        listener: &mut impl Listener,
    ) -> Next {
        let mut request = Request { level: self.level(), nodes: None, depth: None, mate: None };
        let mut perft_depth = None;
        let byte = |number: Count| number.min(u8::MAX.into()) as u8;
        while words.next_word() {
            if words.is("nodes") {
                request.nodes = Some(read_limit(words, out).max(1));
            } else if words.is("depth") {
                request.depth = Some(byte(read_limit(words, out)).max(1));
            } else if words.is("mate") {
                request.mate = Some(byte(read_limit(words, out)).max(1));
            } else if words.is("perft") {
                perft_depth = Some(byte(read_limit(words, out)));
            } else {
                listener.go_word(words.word());
            }
        }
        let fits = finish_line(words, out);
        if !self.has_position {
            out.line("info string the last position was refused; send another");
        }
        match (perft_depth, fits && self.has_position) {
            (None, true) => return Next::Search(request),
            (None, false) => out.line("bestmove 0000"),
            (Some(depth), possible) => {
                let total = if possible { divide(&mut self.engine, depth, out) } else { 0 };
                out.text("\nNodes searched: ");
                out.long_number(total);
                out.byte(b'\n');
            }
        }
        Next::Read
    }
}

/// A limit that is no number counts as 1, since whoever sent it is waiting for an answer.
#[inline(never)]
fn read_limit(words: &mut Words<impl Iterator<Item = u8>>, out: &mut impl Output) -> Count {
    words.next_word();
    words.count().unwrap_or_else(|| {
        out.text("info string the limit '");
        out.bytes(words.word());
        out.line("' is not a whole number; using 1");
        1
    })
}

/// Prints the number of leaves under each move, and returns their sum.
fn divide(engine: &mut Engine, depth: u8, out: &mut impl Output) -> u64 {
    if depth == 0 {
        return 1;
    }
    if depth > MAX_PERFT_DEPTH {
        out.text("info string perft refused: its depth is at most ");
        out.number(MAX_PERFT_DEPTH.into());
        out.byte(b'\n');
        return 0;
    }
    // The engine's own list does not outlast the first count.
    let mut moves = [[0; 2]; u8::MAX as usize];
    let count = engine.legal_moves();
    for index in 0..count {
        moves[usize::from(index)] = engine.legal_move(index).to_bytes();
    }
    let mut total = 0;
    for index in 0..count {
        let first = Move::from_bytes(moves[usize::from(index)]);
        let leaves = engine.perft_after(first, depth);
        total += leaves;
        out.chess_move(first);
        out.text(": ");
        out.long_number(leaves);
        out.byte(b'\n');
    }
    total
}

/// Begins an `info` line with the depth, score and nodes of `report`.
pub fn describe(out: &mut impl Output, report: &Report) {
    out.text("info depth ");
    out.number(report.depth.into());
    let (unit, score) = match report.score.mate_in() {
        Some(moves) => (" score mate ", moves.into()),
        None => (" score cp ", report.score.centipawns()),
    };
    out.text(unit);
    out.signed_number(score);
    out.text(" nodes ");
    out.number(report.nodes);
}

/// Ends a search: the last `info` line, then `bestmove`.
#[inline(never)]
pub fn answer(out: &mut impl Output, report: &Report) {
    describe(out, report);
    out.text("\nbestmove ");
    match report.best {
        Some(best) => out.chess_move(best),
        None => out.text("0000"),
    }
    out.byte(b'\n');
}
