//! No search throws a won game away by stalemate.

use anyhow::{Result, ensure};
use cozy_chess::Board;

use super::Setting;
use super::player::{Player, Strength, after, any_move, scatter};

/// The winner's men, then the loser's.
const MATERIAL: [&str; 10] =
    ["KQk", "KRk", "KQkn", "KQkp", "KQQk", "KQRkb", "KQPkp", "KRRkr", "KRBPkp", "KQRPPknpp"];

/// Here the loser has a piece to be taken, pinned pieces, or most of its men.
const OFFERS: [&str; 4] = [
    "1Q6/8/8/8/8/1n4K1/8/k7 w - - 0 1",
    "4K3/8/8/8/8/8/2n3Q1/k7 w - - 0 1",
    "kb6/8/1K6/8/8/8/8/3Q3R w - - 0 1",
    "2Q2bnr/4p1pq/5pkr/7p/7P/4P3/PPPP1PP1/RNB1KBNR w KQ - 1 10",
];

fn is_stalemate(board: &Board) -> bool {
    board.checkers().is_empty() && !board.generate_moves(|_| true)
}

pub(super) fn are_refused(setting: &Setting) -> Result<String> {
    let (mut random, mut player) = (setting.random("stalemates"), Player::new()?);
    let mut boards = OFFERS.map(str::parse).into_iter().collect::<Result<Vec<Board>, _>>()?;
    for board in &boards {
        ensure!(any_move(board, is_stalemate), "{board} offers no stalemate");
    }
    while boards.len() < if setting.deep { 1000 } else { 40 } {
        // Each kind gets many tries, or nearly all would be of the few that often offer one.
        let men = MATERIAL[random.usize(..MATERIAL.len())];
        let mut tries = (0..2000).map(|_| scatter(men, &mut random));
        if let Some(board) = tries.find(|board| any_move(board, is_stalemate)) {
            player.start(&board)?;
            if player.choose(Strength::Desktop(3000))?.1 > 500 {
                boards.push(board);
            }
        }
    }

    let desktop = [Strength::Desktop(1), Strength::Desktop(20), Strength::Handicapped];
    let strengths = Vec::from_iter((1..=8).map(Strength::Level).chain(desktop));
    for &strength in &strengths {
        for board in &boards[..setting.share(boards.len(), strength)] {
            player.start(board)?;
            let chosen = player.choose(strength)?.0;
            ensure!(!is_stalemate(&after(board, chosen)), "{strength} plays {chosen} in {board}");
        }
    }
    Ok(format!("none is taken in {} won positions, at {} strengths", boards.len(), strengths.len()))
}
