//! A worker's side, and the lines that pass between it and the page.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use ferric_core::{Level, Move};
use ferric_game::console::{Answer, Desktop, Pace, Question, Retro};

#[cfg(target_arch = "wasm32")]
use crate::exports::{now, report};

/// A search for the evaluation bar takes as long as one of a review.
const BAR_NODES: u64 = Desktop::REVIEW_NODES;

/// What a search is for, and so who makes it. Its name ends a question's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A move or advice, from either opponent.
    Retro,
    Desktop,
    /// The evaluation bar: quickly, or until the worker is ended.
    Bar,
    Analysis,
    Review,
}

const KINDS: [Kind; 5] = [Kind::Retro, Kind::Desktop, Kind::Bar, Kind::Analysis, Kind::Review];

/// Answers questions with either engine.
#[derive(Default)]
pub struct Searcher {
    retro: Retro,
    /// Made when it is first needed.
    desktop: Option<Box<Desktop>>,
}

impl Searcher {
    /// Returns the request that gives the answer to the [`Table`](crate::Table).
    pub fn obey(&mut self, question: &[u8]) -> String {
        let question = str::from_utf8(question).ok().and_then(read_question);
        question.and_then(|(question, kind)| self.search(&question, kind)).unwrap_or_default()
    }

    fn search(&mut self, question: &Question, kind: Kind) -> Option<String> {
        let (serial, end) =
            (question.serial, now() + f64::from(Desktop::milliseconds(question.pace)));
        let (verb, meanwhile) = match kind {
            Kind::Retro | Kind::Desktop => ("answer", "progress"),
            Kind::Bar | Kind::Analysis => ("appraisal", "appraisal"),
            Kind::Review => ("reviewed", ""),
        };
        let (is_timed, mut line) = (matches!(question.pace, Pace::Tenths(_)), Vec::new());
        let progress = |answer, expected: &[Move]| {
            line = expected.into();
            if kind == Kind::Analysis || meanwhile == "progress" && is_timed {
                report(&format!("{meanwhile} {}", Finding { serial, answer, line: line.clone() }));
            }
        };
        let answer = if kind == Kind::Retro {
            self.retro.think_with_line(question, || is_timed && now() >= end, progress)
        } else {
            let stop = |nodes| match kind {
                Kind::Bar | Kind::Review => nodes >= BAR_NODES,
                _ => now() >= end,
            };
            self.desktop.get_or_insert_default().think(question, stop, progress)
        };
        Some(format!("{verb} {}", Finding { serial, answer: answer?, line }))
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0
}

/// Outside a browser, only a search's end is heard of.
#[cfg(not(target_arch = "wasm32"))]
fn report(_line: &str) {}

fn code(played: Move) -> u16 {
    u16::from_le_bytes(played.to_bytes())
}

fn read_move(code: &str) -> Option<Move> {
    Some(Move::from_bytes(code.parse::<u16>().ok()?.to_le_bytes()))
}

pub(crate) fn write_question(question: &Question, kind: Kind) -> String {
    let Question { serial, fen, moves, pace, seed, afresh } = question;
    let pace = match pace {
        Pace::Level(level) => level.number().to_string(),
        Pace::Tenths(tenths) => format!("t{tenths}"),
    };
    let seed = seed.map(|seed| seed.to_string()).unwrap_or_default();
    let moves = Vec::from_iter(moves.iter().map(|&played| code(played).to_string())).join(" ");
    format!("{serial},{pace},{seed},{afresh},{fen},{moves},{kind:?}")
}

fn read_question(line: &str) -> Option<(Question, Kind)> {
    let mut fields = line.split(',');
    let question = Question {
        serial: fields.next()?.parse().ok()?,
        pace: match fields.next()? {
            timed if timed.starts_with('t') => Pace::Tenths(timed[1..].parse().ok()?),
            level => Pace::Level(Level::new(level.parse().ok()?)?),
        },
        seed: fields.next()?.parse().ok(),
        afresh: fields.next()?.parse().ok()?,
        fen: fields.next()?.into(),
        moves: fields.next()?.split_whitespace().map(read_move).collect::<Option<_>>()?,
    };
    let name = fields.next()?;
    Some((question, KINDS.into_iter().find(|kind| format!("{kind:?}") == name)?))
}

/// What a search has found, with its question's serial.
pub(crate) struct Finding {
    pub serial: u32,
    pub answer: Answer,
    pub line: Vec<Move>,
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Answer { best, score, mates, depth, nodes } = self.answer;
        write!(out, "{} {} {score} {mates} {depth} {nodes}", self.serial, code(best))?;
        self.line.iter().try_for_each(|&played| write!(out, " {}", code(played)))
    }
}

impl Finding {
    pub fn read(text: &str) -> Option<Self> {
        let mut fields = text.split(' ');
        let serial = fields.next()?.parse().ok()?;
        let answer = Answer {
            best: read_move(fields.next()?)?,
            score: fields.next()?.parse().ok()?,
            mates: fields.next()?.parse().ok()?,
            depth: fields.next()?.parse().ok()?,
            nodes: fields.next()?.parse().ok()?,
        };
        Some(Self { serial, answer, line: fields.map(read_move).collect::<Option<_>>()? })
    }
}
