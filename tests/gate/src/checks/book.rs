//! The opening book, as Stockfish sees it.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, ensure};
use cozy_chess::Board;
use cozy_chess::util::{display_uci_move, parse_san_move};
use ferric_rig::Dialogue;

use super::Setting;
use crate::process::Process;

const SOURCE: &str = include_str!("../../../../engine/core/src/book/lines.txt");
/// The most centipawns that a move of Ferric's may be worse than the best.
const TOLERANCE: i32 = 60;
/// Every move gets the first search, and one that seems to lose half the tolerance gets the second.
const NODES: [u32; 2] = [20_000, 500_000];

/// Each position with a move that Ferric may choose there.
fn choices() -> Result<BTreeSet<(String, String)>> {
    let mut choices = BTreeSet::new();
    let rows = SOURCE.lines().filter(|row| !row.starts_with('#'));
    for (name, moves) in rows.filter_map(|row| row.split_once(": ")) {
        let mut board = Board::default();
        for word in moves.split_whitespace() {
            let played = parse_san_move(&board, word.trim_matches(['(', ')']))
                .map_err(|_| anyhow!("{name}: {word} is not legal"))?;
            if !word.starts_with('(') {
                choices.insert((board.to_string(), display_uci_move(&board, played).to_string()));
            }
            board.play(played);
        }
    }
    Ok(choices)
}

fn loss(stockfish: &mut Process, played: &str, nodes: u32) -> Result<i32> {
    let mut search = |only: &str| -> Result<(bool, i32)> {
        let reply = stockfish.send(&format!("go nodes {nodes}{only}"))?;
        let (_, score) = reply.rsplit_once("score cp ").context("Stockfish gave no score")?;
        let score = score.split(' ').next().unwrap_or_default().parse()?;
        Ok((reply.contains(&format!("bestmove {played}")), score))
    };
    let (is_best, best) = search("")?;
    Ok(if is_best { 0 } else { best - search(&format!(" searchmoves {played}"))?.1 })
}

pub(super) fn is_sound(setting: &Setting) -> Result<String> {
    let (mut choices, mut stockfish) = (Vec::from_iter(choices()?), Process::stockfish()?);
    let all = choices.len();
    if !setting.deep {
        setting.random("book").shuffle(&mut choices);
        choices.truncate(30);
    }
    let (mut total, mut faults) = (0, Vec::new());
    for (fen, played) in &choices {
        stockfish.tell(&format!("ucinewgame\nposition fen {fen}"))?;
        let mut lost = loss(&mut stockfish, played, NODES[0])?;
        if lost > TOLERANCE / 2 {
            lost = loss(&mut stockfish, played, NODES[1])?;
        }
        total += lost.max(0);
        faults.extend((lost > TOLERANCE).then(|| format!("{played} loses {lost} in {fen}")));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    let (count, mean) = (choices.len(), f64::from(total) / choices.len() as f64);
    Ok(format!(
        "{count} of {all} moves lose at most {TOLERANCE} centipawns, and {mean:.1} on average"
    ))
}
