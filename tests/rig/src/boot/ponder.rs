//! `ponder`: what thinking on the player's time gains, between two machines on the rig's 6502.

use std::fmt;

use anyhow::{Context, Result, ensure};
use ferric_build::{Image, Machine};
use ferric_core::{Color, Engine, Limits, Move, Outcome, Role, Square};
use ferric_game::probe::{FROM, OVER, PHASE, PLIES, THINKING, TO};
use serde::Serialize;

use super::computer::Computer;
use super::described::description;
use crate::REPORT_VERSION;

/// One minute each, and two seconds a move. Ferric does not resign.
const CONTROL: &str = "lgaby";
/// A player's time includes typing the move, and nothing is thought meanwhile.
const TYPING_CYCLES: u64 = 600_000;
/// A search of so many nodes on the host ends a game that one side leads by so much, or that is level
/// and has so many plies.
const REFEREE_NODES: u32 = 20_000;
const WINNING: i16 = 450;
const LEVEL: i16 = 15;
const LONG: u8 = 80;
const LONGEST: u8 = 200;

/// The report of `ponder`.
#[derive(Serialize)]
pub struct Gain {
    version: u32,
    games: u32,
    elo: f64,
    /// Half the 95% interval.
    elo_err: f64,
}

/// Plays pairs of games. One machine runs on while the other thinks, and the other stands still.
pub fn ponder_gain(machine: &Machine, image: &Image, pairs: u32, seed: u64) -> Result<Gain> {
    let mut scores = Vec::new();
    for pair in 0..pairs {
        let game = |side| play(machine, image, side, seed << 32 | u64::from(pair));
        scores.push((game(0)? + 1.0 - game(1)?) / 2.0);
        eprintln!("pair {}: {}", pair + 1, 2.0 * scores[pair as usize]);
    }
    let mean = scores.iter().sum::<f64>() / f64::from(pairs);
    let error = scores.iter().map(|it| (it - mean).powi(2)).sum::<f64>().sqrt() / f64::from(pairs);
    let elo = |score: f64| -400.0 * (1.0 / score.clamp(0.001, 0.999) - 1.0).log10();
    let elo_err = (elo(mean + 1.96 * error) - elo(mean - 1.96 * error)) / 2.0;
    Ok(Gain { version: REPORT_VERSION, games: 2 * pairs, elo: elo(mean), elo_err })
}

/// White's points. The seed picks four plies at random, which leave the game about level.
fn play(machine: &Machine, image: &Image, thinker: usize, seed: u64) -> Result<f64> {
    let (mut referee, mut random) = (Box::new(Engine::new()), fastrand::Rng::with_seed(seed));
    let opening = loop {
        referee.new_game();
        let mut keys = String::from("p1");
        for _ in 0..4 {
            let index = random.u8(..referee.legal_moves());
            let step = referee.legal_move(index);
            referee.play(step)?;
            keys += &step.to_string();
        }
        if referee.search(Limits::nodes(5000), &mut ()).score.centipawns().abs() < 70 {
            break keys + CONTROL;
        }
    };
    let file = image.files.first().context("the machine has no files")?;
    let start = || Computer::start(description(machine.name)?, image, file, None);
    let mut sides = [start()?, start()?];
    sides[0].type_keys(&opening)?;
    sides[1].type_keys(&(opening + "p3"))?;
    let mut news = String::from("p2");
    for plies in 5..=LONGEST {
        let side = usize::from(referee.side_to_move() == Color::Black);
        let mover = &mut sides[side];
        mover.type_keys(&news)?;
        let before = mover.engine_cycles;
        mover.until("move", |it| it.probe()[PHASE] != THINKING)?;
        let (probe, took) = (mover.probe(), mover.engine_cycles - before);
        ensure!(probe[PLIES] == plies, "a flag fell, after {news}: {probe:?}");
        if side != thinker {
            let end = sides[thinker].cpu.cycles + took.saturating_sub(TYPING_CYCLES);
            sides[thinker].until("run", |it| it.cpu.cycles >= end)?;
        }
        let [from, to] = [probe[FROM] & 63, probe[TO]].map(Square::from_index);
        let role =
            [Role::Queen, Role::Rook, Role::Bishop, Role::Knight][usize::from(probe[FROM] >> 6)];
        let plain = Move::new(from, to, None);
        let step = if referee.is_legal(plain) { plain } else { Move::new(from, to, Some(role)) };
        referee.play(step)?;
        news = step.to_string();

        let mover_wins = 1.0 - side as f64;
        match referee.outcome() {
            Some(Outcome::Checkmate) => return Ok(mover_wins),
            Some(_) => break,
            None => ensure!(probe[PHASE] != OVER, "the game ended early, after {news}"),
        }
        let lead = -referee.search(Limits::nodes(REFEREE_NODES), &mut ()).score.centipawns();
        if lead.abs() >= WINNING {
            return Ok(if lead > 0 { mover_wins } else { 1.0 - mover_wins });
        } else if plies >= LONG && lead.abs() <= LEVEL {
            break;
        }
    }
    Ok(0.5)
}

impl fmt::Display for Gain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { games, elo, elo_err, .. } = self;
        writeln!(
            f,
            "Thinking on the player's time gains {elo:+.0} ± {elo_err:.0} Elo over {games} games."
        )
    }
}
