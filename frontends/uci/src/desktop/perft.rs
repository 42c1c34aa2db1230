//! `go perft` in a game of Chess960, which the engine of the disks cannot hold.

use cozy_chess::{Board, Move};
use ferric_core::MAX_PERFT_DEPTH;

use crate::printer::Printer;

fn moves(board: &Board) -> Vec<(Move, Board)> {
    let mut moves = Vec::new();
    board.generate_moves(|set| {
        moves.extend(set.into_iter().map(|chosen| {
            let mut next = board.clone();
            next.play_unchecked(chosen);
            (chosen, next)
        }));
        false
    });
    moves
}

fn leaves(board: &Board, depth: u8) -> u64 {
    let mut count = 0;
    match depth {
        0 => count = 1,
        1 => drop(board.generate_moves(|set| {
            count += set.len() as u64;
            false
        })),
        _ => count = moves(board).iter().map(|(_, next)| leaves(next, depth - 1)).sum(),
    }
    count
}

/// Prints the count under each move, and their sum. `depth` is the word after `perft`.
pub(crate) fn run(board: &Board, depth: &str, out: &mut Printer) {
    let mut total = 0;
    match depth.parse::<u8>() {
        Ok(0) => total = 1,
        Ok(depth @ ..=MAX_PERFT_DEPTH) => {
            for (first, next) in moves(board) {
                let count = leaves(&next, depth - 1);
                writeln!(out, "{first}: {count}");
                total += count;
            }
        }
        _ => writeln!(out, "info string perft refused: its depth is from 0 to {MAX_PERFT_DEPTH}"),
    }
    writeln!(out, "\nNodes searched: {total}");
}
