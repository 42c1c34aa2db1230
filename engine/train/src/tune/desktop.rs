//! The same for the desktop profile, in games at a number of nodes a move.

use anyhow::Result;
use cozy_chess::{Board, GameStatus};
use fastrand::Rng;
use ferric_desktop::train::{KNOB_CHANGES, KNOBS};
use ferric_desktop::{Engine, Game, Limits};

use super::{Dial, IDLE_PLIES, LOPSIDED, OPENING_PLIES, agree, climb, values_with};
use crate::generate::random_move;

/// Tunes the knobs, starting from the changes in `from`. See [`spsa`](super::spsa).
pub fn spsa(
    from: &str,
    nodes: u64,
    (pairs, seed): (u32, u32),
    progress: impl FnMut(u32, &str),
) -> Result<()> {
    let dials = KNOBS.map(|(name, value, step)| Dial { name, value, step, range: (1, 3 * value) });
    let mut engines = [Engine::new(), Engine::new()];
    engines.iter_mut().try_for_each(|engine| engine.set_hash(1))?;
    let play = |players: [Vec<i32>; 2], rng: &mut Rng| {
        let opening = random_opening(&mut engines[0], rng);
        let game = |first| play_game(&mut engines, &players, (&opening, first), nodes);
        f64::from((0..2).map(game).sum::<i32>())
    };
    climb(&dials, &values_with(&dials, from)?, (pairs, seed), play, progress);
    Ok(())
}

fn random_opening(engine: &mut Engine, rng: &mut Rng) -> Game {
    loop {
        let mut game = Game::new(Board::default());
        for _ in 0..OPENING_PLIES {
            let Some(next) = random_move(game.board(), rng) else { break };
            game.play(next).expect("it is on the list of legal moves");
        }
        let score = engine.search(&game, &Limits::nodes(500), &mut ()).score;
        if score.centipawns().abs() <= LOPSIDED.into() {
            return game;
        }
    }
}

/// Returns 1 if engine 0 wins, and -1 if it loses.
fn play_game(
    engines: &mut [Engine; 2],
    players: &[Vec<i32>; 2],
    (opening, mut turn): (&Game, usize),
    nodes: u64,
) -> i32 {
    engines.iter_mut().for_each(Engine::new_game);
    let (mut game, mut agreed) = (opening.clone(), 0);
    loop {
        let sign = if turn == 0 { 1 } else { -1 };
        match game.board().status() {
            GameStatus::Won => return -sign,
            GameStatus::Ongoing if game.board().halfmove_clock() < IDLE_PLIES => {}
            _ => return 0,
        }
        KNOB_CHANGES.with(|changes| {
            let wanted = KNOBS.iter().zip(&players[turn]).map(|(knob, value)| value - knob.1);
            changes.iter().zip(wanted).for_each(|(change, wanted)| change.set(wanted));
        });
        let report = engines[turn].search(&game, &Limits::nodes(nodes), &mut ());
        if let Some(winner) = agree(&mut agreed, sign * report.score.centipawns()) {
            return winner;
        }
        game.play(report.best().expect("the game is not over")).expect("its moves are legal");
        turn ^= 1;
    }
}
