//! Plays a pair of games.

use std::time::{Duration, Instant};

use anyhow::Result;
use cozy_chess::Color;
use ferric_referee::Referee;

use super::pair::End;
use super::verdict::Verdict;
use super::{FaultKind, Game, Limit, Note, Pair, Player};
use crate::book::Opening;
use crate::files::excerpt;
use crate::uci::{Engine, Failure};

/// How far past its clock an engine may go: the pipes and the scheduler take time too.
const CLOCK_MARGIN: Duration = Duration::from_millis(100);
/// The same for a fixed move time, which engines take as an aim and not as a deadline.
const MOVE_TIME_MARGIN: Duration = Duration::from_secs(1);

/// Two players, `a` and `b`, and the terms on which they meet.
#[derive(Clone, Debug)]
pub(crate) struct Pairing {
    pub players: [Player; 2],
    /// How long a search that is not timed may take before it counts as a hang.
    pub timeout: Option<Duration>,
    /// Whether each game gets new processes, for engines that `ucinewgame` does not reset.
    pub restart: bool,
    /// Whether a game ends once the engines agree on its result.
    pub adjudicate: bool,
}

/// One worker's engines. An empty seat is filled before the next game.
pub(crate) type Seats = [Option<Engine>; 2];

type Offence = (FaultKind, String);

fn offence(failure: Failure) -> Offence {
    let kind = if matches!(failure, Failure::Hung) { FaultKind::Hang } else { FaultKind::Crash };
    (kind, failure.to_string())
}

impl Pairing {
    pub fn new(a: Player, b: Player) -> Self {
        Self { players: [a, b], timeout: None, restart: false, adjudicate: false }
    }

    pub fn play(&self, seats: &mut Seats, index: usize, opening: &Opening) -> Result<Pair> {
        let mut play = |colour| anyhow::Ok(self.game(seats, index, opening.referee()?, colour));
        let games = [play(Color::White)?, play(Color::Black)?];
        Ok(Pair { opening: opening.clone(), games, costs: Vec::new() })
    }

    fn game(
        &self,
        seats: &mut Seats,
        pair: usize,
        mut referee: Referee,
        colour_of_a: Color,
    ) -> Game {
        let opening = referee.moves().len();
        let mut notes = Vec::new();
        let to_move =
            |referee: &Referee| usize::from(referee.board().side_to_move() != colour_of_a);
        let mut clocks = self.players.each_ref().map(|player| match player.limit {
            Limit::Clock { base_ms, .. } => Duration::from_millis(base_ms),
            _ => Duration::ZERO,
        });
        let mut play_out = || {
            for (player, seat) in seats.iter_mut().enumerate() {
                self.prepare(seat, player, pair).map_err(|offence| (player, offence))?;
            }
            loop {
                if let Some(rule) = referee.ending() {
                    return Ok(End::Rule(rule));
                }
                if let Some(verdict) = Verdict::of(&notes).filter(|_| self.adjudicate) {
                    return Ok(End::Agreed(verdict));
                }
                let player = to_move(&referee);
                let engine = seats[player].as_mut().expect("both seats were prepared");
                let note = self.turn(engine, player, &mut referee, &mut clocks);
                notes.push(note.map_err(|offence| (player, offence))?);
            }
        };
        let end = match play_out() {
            Ok(end) => end,
            Err((player, (kind, detail))) => {
                seats[player] = None;
                End::Fault { player, kind, detail }
            }
        };
        if self.restart {
            *seats = Seats::default();
        }
        let moves = referee.moves()[opening..].trim_start().to_owned();
        Game { moves, notes, half_points: end.half_points(&referee, colour_of_a), end }
    }

    fn prepare(
        &self,
        seat: &mut Option<Engine>,
        player: usize,
        pair: usize,
    ) -> Result<(), Offence> {
        let player = &self.players[player];
        let engine = match seat {
            Some(engine) => engine,
            None => seat.insert(
                Engine::start(&player.command)
                    .map_err(|_| (FaultKind::Crash, "did not start again".into()))?,
            ),
        };
        if let Some(seed) = player.seed(pair) {
            engine.set_option("Seed", &seed.to_string()).map_err(offence)?;
        }
        engine.new_game().map_err(offence)
    }

    /// Asks for one move and plays it.
    fn turn(
        &self,
        engine: &mut Engine,
        player: usize,
        referee: &mut Referee,
        clocks: &mut [Duration; 2],
    ) -> Result<Note, Offence> {
        let limit = self.players[player].limit;
        let untimed = |nodes: u64| {
            self.timeout.unwrap_or(Duration::from_secs(10 + (nodes / 10_000).min(1 << 30)))
        };
        let (limits, patience) = match limit {
            Limit::Nodes(nodes) => (format!("nodes {nodes}"), untimed(nodes)),
            Limit::Level(_) => (String::new(), untimed(1_000_000)),
            Limit::MoveTimeMs(ms) => {
                (format!("movetime {ms}"), Duration::from_millis(ms) + MOVE_TIME_MARGIN)
            }
            Limit::Clock { .. } => {
                let white = player ^ usize::from(referee.board().side_to_move() == Color::Black);
                (self.clock_limits(clocks, white, player), clocks[player] + CLOCK_MARGIN)
            }
        };
        let began = Instant::now();
        let answer = engine.search(referee.position(), &limits, patience);
        let used = began.elapsed();
        if !limit.repeats() && (used > patience || matches!(answer, Err(Failure::Hung))) {
            return Err((FaultKind::Flag, "ran out of time".into()));
        }
        let answer = answer.map_err(offence)?;
        if let Limit::Clock { increment_ms, .. } = limit {
            clocks[player] =
                clocks[player].saturating_sub(used) + Duration::from_millis(increment_ms);
        }
        // An xboard engine may write its move in any notation.
        let xboard = self.players[player].command.is_xboard();
        let text = &answer.best_move;
        let mv = if xboard { referee.read_written(text).ok() } else { referee.read_uci(text) };
        let mv = mv.ok_or_else(|| {
            (FaultKind::Illegal, format!("played the illegal move {}", excerpt(&answer.best_move)))
        })?;
        referee.play(mv);
        Ok(Note(answer.score, answer.depth, answer.nodes))
    }

    /// An opponent that has no clock is shown with the mover's.
    fn clock_limits(&self, clocks: &[Duration; 2], white: usize, mover: usize) -> String {
        let read = |player: usize| match self.players[player].limit {
            Limit::Clock { increment_ms, .. } => {
                Some((clocks[player].as_millis().max(1), increment_ms))
            }
            _ => None,
        };
        let [(wtime, winc), (btime, binc)] =
            [white, 1 - white].map(|player| read(player).or(read(mover)).unwrap_or_default());
        format!("wtime {wtime} btime {btime} winc {winc} binc {binc}")
    }
}
