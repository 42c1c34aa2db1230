//! Tuning the search's knobs with SPSA, in games of the engine against itself.

#[doc(hidden)]
pub mod desktop;

use anyhow::{Context, Result};
use fastrand::Rng;
use ferric_core::{Engine, KNOBS, Level, Limits, Outcome};

/// Steps that a knob moves, at first, for each game by which a pair favours its direction.
const GAIN: f64 = 0.01;
/// The games in a pair that a doubling of cycles is worth: about 150 Elo.
const GAMES_PER_DOUBLING: f64 = 0.85;
const OPENING_PLIES: usize = 6;
/// An opening that is further than this from level, in centipawns, is thrown away.
const LOPSIDED: i16 = 200;
/// A game is won once both sides have agreed on a lead of this much for `AGREED_PLIES`.
const DECIDED: i16 = 400;
const AGREED_PLIES: i32 = 4;
/// A game is drawn after this many plies without a capture or a pawn move.
const IDLE_PLIES: u8 = 30;

/// The steps above its value to which a knob may rise. Further, the search's bytes could overflow.
const MOST_STEPS: u8 = 3;

/// A value for each of the engine's knobs.
pub type Knobs = [u8; KNOBS.len()];

/// A knob of either engine.
struct Dial {
    name: &'static str,
    value: i32,
    step: i32,
    /// Its lowest and highest values.
    range: (i32, i32),
}

fn dials() -> [Dial; KNOBS.len()] {
    KNOBS.map(|(name, value, step)| {
        let range = (0, (value + MOST_STEPS * step).into());
        Dial { name, value: value.into(), step: step.into(), range }
    })
}

/// The engine's knobs, changed by a list such as `Aspiration=20,Unrest=4`.
pub fn knobs_with(changes: &str) -> Result<Knobs> {
    let values = values_with(&dials(), changes)?;
    Ok(std::array::from_fn(|knob| values[knob] as u8))
}

fn values_with(dials: &[Dial], changes: &str) -> Result<Vec<i32>> {
    let mut values = Vec::from_iter(dials.iter().map(|dial| dial.value));
    for change in changes.split(',').filter(|change| !change.is_empty()) {
        let (name, value) = change.split_once('=').unwrap_or((change, ""));
        let index = dials.iter().position(|dial| dial.name == name).with_context(|| {
            let names = Vec::from_iter(dials.iter().map(|dial| dial.name));
            format!("`{name}` is not one of {}", names.join(", "))
        })?;
        let (lowest, highest) = dials[index].range;
        values[index] = (value.parse().ok().filter(|value| (lowest..=highest).contains(value)))
            .with_context(|| format!("{name} needs a value from {lowest} to {highest}"))?;
    }
    Ok(values)
}

/// Plays a random opening with both colours, and returns the first player's wins less its losses.
///
/// A player that spent more cycles, by the engine's own prices, is charged what they are worth.
pub fn play_pair(players: [Knobs; 2], level: Level, rng: &mut Rng) -> f64 {
    let opening = random_opening(rng);
    let (mut lead, mut cycles) = (0, [0u64; 2]);
    for first in 0..2 {
        let mut engines = players.map(|knobs| {
            let mut engine = opening.clone();
            engine.set_knobs(knobs);
            engine.reset();
            engine
        });
        lead += play_game(&mut engines, first, level, &mut cycles);
    }
    f64::from(lead) - GAMES_PER_DOUBLING * (cycles[0] as f64 / cycles[1] as f64).log2()
}

fn random_opening(rng: &mut Rng) -> Engine {
    let mut engine = Engine::new();
    loop {
        engine.new_game();
        for _ in 0..OPENING_PLIES {
            let Some(index) = rng.choice(0..engine.legal_moves()) else { break };
            engine.play(engine.legal_move(index)).expect("it is on the list of legal moves");
        }
        if engine.search(Limits::nodes(500), &mut ()).score.centipawns().abs() <= LOPSIDED {
            return engine;
        }
    }
}

/// Counts the plies for which one side has been far ahead, and gives its sign once they are enough.
fn agree(agreed: &mut i32, lead: i32) -> Option<i32> {
    let leader = (lead / i32::from(DECIDED)).signum();
    *agreed = if leader == agreed.signum() { *agreed + leader } else { leader };
    (agreed.abs() >= AGREED_PLIES).then_some(leader)
}

/// Returns 1 if engine 0 wins, and -1 if it loses.
fn play_game(engines: &mut [Engine; 2], first: usize, level: Level, cycles: &mut [u64; 2]) -> i32 {
    let (mut turn, mut agreed) = (first, 0i32);
    loop {
        let sign = if turn == 0 { 1 } else { -1 };
        let engine = &mut engines[turn];
        match engine.outcome() {
            Some(Outcome::Checkmate) => return -sign,
            Some(_) => return 0,
            None if engine.setup().halfmove_clock >= IDLE_PLIES => return 0,
            None => {}
        }
        let report = engine.search(Limits::level(level), &mut ());
        cycles[turn] += engine.work_done();
        if let Some(winner) = agree(&mut agreed, sign * i32::from(report.score.centipawns())) {
            return winner;
        }
        let best = report.best.expect("the game is not over");
        engines.iter_mut().for_each(|engine| engine.play(best).expect("its moves are legal"));
        turn ^= 1;
    }
}

/// Plays `pairs` pairs, each with every knob nudged one way against the other, and follows the
/// winner. `progress` is given the pairs played and the knobs, in the form of [`knobs_with`].
pub fn spsa(start: Knobs, level: Level, pairs: u32, seed: u32, progress: impl FnMut(u32, &str)) {
    let play = |players: [Vec<i32>; 2], rng: &mut Rng| {
        play_pair(players.map(|values| std::array::from_fn(|knob| values[knob] as u8)), level, rng)
    };
    climb(&dials(), &start.map(i32::from), (pairs, seed), play, progress);
}

fn climb(
    dials: &[Dial],
    start: &[i32],
    (pairs, seed): (u32, u32),
    mut play: impl FnMut([Vec<i32>; 2], &mut Rng) -> f64,
    mut progress: impl FnMut(u32, &str),
) {
    let mut rng = Rng::with_seed(seed.into());
    let mut values = Vec::from_iter(start.iter().map(|&value| f64::from(value)));
    let within = |knob: usize, value: f64| {
        value.clamp(dials[knob].range.0.into(), dials[knob].range.1.into())
    };
    for pair in 1..=pairs {
        let nudge = |dial: &Dial| f64::from(dial.step) * if rng.bool() { 1.0 } else { -1.0 };
        let nudges = Vec::from_iter(dials.iter().map(nudge));
        // Rounding at random lets a knob feel its way between two whole values.
        let dither = Vec::from_iter(dials.iter().map(|_| rng.f64()));
        let players = [1.0, -1.0].map(|sign| {
            let nudged = |at: usize| within(at, values[at] + sign * nudges[at] + dither[at]) as i32;
            (0..dials.len()).map(nudged).collect()
        });
        let gain = GAIN * (1.0 - 0.7 * f64::from(pair) / f64::from(pairs));
        let pull = gain * play(players, &mut rng);
        for (knob, value) in values.iter_mut().enumerate() {
            *value = within(knob, *value + pull * nudges[knob]);
        }
        if pair.is_multiple_of(100) || pair == pairs {
            let named =
                dials.iter().zip(&values).map(|(it, value)| format!("{}={value:.0}", it.name));
            progress(pair, &named.collect::<Vec<_>>().join(","));
        }
    }
}
