//! Why do we lose? Groups lost games by the first swing from which they never recovered.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Color, Piece};
use ferric_referee::{Referee, material_lead, worth};
use serde::Serialize;

use crate::matches::pool;
use crate::pgn::Record;
use crate::sample::search_afresh;
use crate::uci::{Engine, EngineCommand};

/// A position is lost when the judge puts it this many centipawns down.
const LOST: i32 = -200;
/// A move that costs less than this only finished a slide.
const BLUNDER: i32 = 150;
/// Material that goes within this many plies was lost by the move.
const HORIZON: usize = 8;

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    version: u32,
    losses: usize,
    /// The largest first.
    groups: Vec<Group>,
}

#[derive(Debug, Serialize)]
struct Group {
    phase: &'static str,
    cause: &'static str,
    games: usize,
    swings: Vec<Swing>,
}

/// The loser's last move from a position that was not lost.
#[derive(Debug, Serialize)]
struct Swing {
    /// Where the game begins in the file.
    line: usize,
    fen: String,
    played: String,
    better: String,
    /// The judge's scores for the loser, in centipawns.
    before: i32,
    after: i32,
}

pub(crate) struct Miner {
    pub judge: EngineCommand,
    pub nodes: u64,
    pub workers: usize,
}

impl Miner {
    /// Each loss is a game and the colour that lost it.
    pub fn mine(&self, losses: &[(Record, Color)]) -> Result<Report> {
        let mut groups = BTreeMap::<_, Vec<Swing>>::new();
        let work = |judge: &mut Option<Engine>, (game, loser): &(Record, Color)| {
            let judge = match judge {
                Some(judge) => judge,
                None => judge.insert(Engine::start(&self.judge)?),
            };
            self.swing(judge, game, *loser)
                .with_context(|| format!("the game at line {}", game.line))
        };
        pool(losses, self.workers, work, |_, (cause, board, swing)| {
            groups.entry((phase(&board), cause)).or_default().push(swing);
            Ok(ControlFlow::Continue(()))
        })?;
        let group = |((phase, cause), mut swings): (_, Vec<Swing>)| {
            swings.sort_by_key(|swing| swing.line);
            Group { phase, cause, games: swings.len(), swings }
        };
        let mut groups: Vec<_> = groups.into_iter().map(group).collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.games));
        Ok(Report { version: 1, losses: losses.len(), groups })
    }

    /// Walks back from the end to the loser's last position that was not lost.
    fn swing(
        &self,
        judge: &mut Engine,
        game: &Record,
        loser: Color,
    ) -> Result<(&'static str, Board, Swing)> {
        let mut referee = Referee::new(&game.start);
        let (mut states, mut moves) = (vec![referee.clone()], Vec::new());
        for word in game.moves.split_whitespace() {
            moves.push(referee.play_uci(word)?);
            states.push(referee.clone());
        }
        let last = referee.board().clone();
        let mut swing = Swing {
            line: game.line,
            fen: last.to_string(),
            played: "-".into(),
            better: "-".into(),
            before: 0,
            after: 0,
        };
        let mut after = referee.ending().map(|_| -30_000);
        for (ply, state) in states.iter().enumerate().rev() {
            let board = state.board();
            if board.side_to_move() != loser || ply == moves.len() && after.is_some() {
                continue;
            }
            let answer = search_afresh(judge, state.position(), &format!("nodes {}", self.nodes))?;
            let score = answer.score.context("the judge gave no score")?.centipawns();
            let san =
                |mv: Option<_>| mv.map_or("-".into(), |mv| display_san_move(board, mv).to_string());
            let (played, better) =
                (san(moves.get(ply).copied()), san(state.read_uci(&answer.best_move)));
            swing = Swing {
                fen: board.to_string(),
                played,
                better,
                before: score,
                after: after.unwrap_or(score),
                ..swing
            };
            if score > LOST {
                let lead = |state: &Referee| material_lead(state.board(), loser);
                // The better of two plies in a row, so that half an exchange is no loss.
                let later =
                    states[(ply + HORIZON).min(moves.len())..].iter().take(2).map(lead).max();
                return Ok((
                    cause(score, after, lead(state) - later.unwrap_or(0)),
                    board.clone(),
                    swing,
                ));
            }
            after = Some(score);
        }
        Ok(("lost from the start", game.start.board().clone(), swing))
    }
}

fn cause(before: i32, after: Option<i32>, pawns_lost: i32) -> &'static str {
    match after {
        None => "forfeited while not lost",
        Some(..=-30_000) => "allowed a mate",
        Some(after) if before - after < BLUNDER => "slow slide",
        _ if pawns_lost >= 2 => "lost a piece or the exchange",
        _ if pawns_lost == 1 => "lost a pawn",
        _ => "positional blunder",
    }
}

fn phase(board: &Board) -> &'static str {
    let officers = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];
    match officers
        .iter()
        .map(|&piece| worth(piece) * board.pieces(piece).len().cast_signed())
        .sum::<i32>()
    {
        ..=26 => "ending",
        _ if board.fullmove_number() <= 12 => "opening",
        _ => "middlegame",
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} losses", self.losses)?;
        for Group { phase, cause, games, swings } in &self.groups {
            writeln!(f, "{games:>5}  {phase}: {cause}")?;
            for Swing { line, fen, played, better, before, after } in swings.iter().take(3) {
                writeln!(
                    f,
                    "         line {line}: {played} for {better}, {before:+} to {after:+}, in {fen}"
                )?;
            }
        }
        Ok(())
    }
}
