//! Mates and combinations. Mates are found by brute force over cozy-chess, not taken on trust.

use anyhow::{Result, ensure};
use cozy_chess::Board;
use ferric_rig::{Dialogue, Game};

use super::player::any_move;
use super::rules::View;
use super::{MOST_MOVES, Setting, player, set_level};

/// Mates that only a special move gives, or that a draw rule might hide.
const SPECIAL_MATES: [&str; 6] = [
    "8/8/8/8/8/8/6R1/k3K2R w K - 0 1",
    "7k/5Ppp/8/8/8/8/8/K7 w - - 0 1",
    "6nb/5Ppk/7p/8/8/8/8/K7 w - - 0 1",
    "3rkr2/5p2/2P5/3pP3/8/8/8/K3R3 w - d6 0 1",
    "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80",
    MOST_MOVES,
];

/// The idea, a position, and the moves that carry it out.
const MOTIFS: [(&str, &str, &str); 10] = [
    ("a hanging queen", "4k3/pp6/8/3q4/4P3/8/PP6/4K3 w - - 0 1", "e4d5"),
    ("a knight's fork", "q3k3/pp6/8/3N4/8/8/PP4PP/6K1 w - - 0 1", "d5c7"),
    ("a pin", "4k3/pp6/8/4q3/8/8/PP3PP1/R4K2 w - - 0 1", "a1e1"),
    ("a skewer", "8/7p/8/3k2q1/8/8/1P5P/RK6 w - - 0 1", "a1a5"),
    ("an uncovered attack", "6k1/pp3ppp/8/3q4/8/3B4/PP3PPP/3R2K1 w - - 0 1", "d3h7"),
    ("a knight's promotion", "8/2q1P1k1/8/8/8/8/PP6/1K6 w - - 0 1", "e7e8n"),
    ("a queen for the back rank", "2r3k1/5ppp/8/8/q7/8/2Q2PPP/2R3K1 w - - 0 1", "c2c8"),
    ("a smothered mate", "r4r1k/pp4pp/7N/q7/2Q5/8/5PPP/6K1 w - - 0 1", "c4g8"),
    ("a perpetual check", "6k1/6p1/5p2/8/8/8/qr2Q1PP/7K w - - 0 1", "e2e8"),
    ("a pawn that outruns the king", "8/8/8/8/P4k2/8/8/K7 w - - 0 1", "a4a5"),
];

pub(super) fn mate_in_one(setting: &Setting) -> Result<String> {
    let mut random = setting.random("mate in one");
    let mut games = SPECIAL_MATES.into_iter().map(Game::from_fen).collect::<Result<Vec<_>>>()?;
    games.extend(positions_with_mate(1, 200, &mut random));
    for level in 1..=8 {
        let mut engine = player(level, 0)?;
        for game in &games {
            ensure!(can_mate(game.board(), 1), "there is no mate in `{}`", game.command());
            let seed = random.u16(..);
            engine.tell(&set_level(level, seed))?;
            let mut game = game.clone();
            let answer = game.play_engine(&mut engine, "")?;
            ensure!(
                is_mated(game.board(), 0) && answer.score == "mate 1",
                "level {level} with seed {seed} ends `{}` with {answer:?}",
                game.command()
            );
        }
    }
    Ok(format!("{} positions at each of 8 levels", games.len()))
}

pub(super) fn mate_in_two(setting: &Setting) -> Result<String> {
    let games = positions_with_mate(2, 100, &mut setting.random("mate in two"));
    let mut engine = player(0, 0)?;
    let mut found = 0;
    for game in &games {
        let mut game = game.clone();
        let answer = game.play_engine(&mut engine, "nodes 20000")?;
        let claimed = answer.score == "mate 2";
        let sound = answer.score != "mate 1" && (!claimed || is_mated(game.board(), 1));
        ensure!(sound, "`{}` is not the mate that {answer:?} claims", game.command());
        found += usize::from(claimed);
    }
    // A search that prunes may pass over a quiet first move, but seldom.
    ensure!(found * 10 >= games.len() * 8, "only {found} of {} are found", games.len());
    Ok(format!("{found} of {} found in 20000 nodes, and no false claim", games.len()))
}

pub(super) fn motifs() -> Result<String> {
    for (idea, fen, best) in MOTIFS {
        for view in [View::White, View::Black] {
            let (fen, best) = (view.fen(fen), view.moves(best));
            let found = Game::from_fen(&fen)?.play_engine(&mut player(6, 0)?, "")?.best_move;
            ensure!(found == best, "{idea}: {found}, not {best}, in {fen}");
        }
    }
    Ok(format!("{} ideas, for each colour, at level 6", MOTIFS.len()))
}

/// From random games, at most one each: positions whose shortest mate takes `moves`.
pub(super) fn positions_with_mate(
    moves: u8,
    count: usize,
    random: &mut fastrand::Rng,
) -> Vec<Game> {
    let attempt = || {
        let mut game = Game::random(random.u32(20..80), random);
        while game.ending().is_none() && game.moves().len() < 120 {
            if can_mate(game.board(), moves) && !can_mate(game.board(), moves - 1) {
                // Without its history, so that no repetition stands in the way.
                return Game::from_fen(&game.board().to_string()).ok();
            }
            game.play_at_random(random);
        }
        None
    };
    std::iter::repeat_with(attempt).flatten().take(count).collect()
}

/// Whether the side to move mates within `moves`.
pub(super) fn can_mate(board: &Board, moves: u8) -> bool {
    moves > 0 && any_move(board, |child| is_mated(child, moves - 1))
}

/// Whether the side to move is mated within `moves` more of the opponent's.
pub(super) fn is_mated(board: &Board, moves: u8) -> bool {
    let checked = !board.checkers().is_empty();
    (checked || moves > 0 && board.generate_moves(|_| true))
        && !any_move(board, |child| !can_mate(child, moves))
}
