//! Training data from the leaves of the disks' own searches, in games against itself.
//!
//! Those are the positions that a network must judge, and they are far odder than a game's.

use std::array::from_fn;
use std::path::Path;

use anyhow::Result;
use cozy_chess::{
    BitBoard, Square, get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_rook_moves,
};
use fastrand::Rng;
use ferric_core::{Color, Engine, Limits, Observer, Piece, Role, Setup};

use crate::data::{Appender, Sample};
use crate::retro::FAMILY;
use crate::stockfish::Stockfish;

/// A leaf within this of alpha, in the engine's unit, is one whose score may decide the search.
const CLOSE: i16 = 100;
/// Of other leaves, one in this many is kept.
const FAR_LEAVES: u8 = 6;
/// One move in this many is random.
const RANDOM_MOVES: u8 = 60;
/// One game in this many loses pieces after its opening, so that level endings are common.
const THINNED_GAMES: u8 = 4;
/// Most games end once a side has led by this many centipawns for `DECIDED_PLIES`.
const DECIDED: i16 = 600;
const DECIDED_PLIES: u8 = 6;
/// One game in this many goes on from there.
const PLAYED_OUT: u8 = 8;
/// A game ends after this many plies without a capture or a pawn move.
const IDLE_PLIES: u8 = 24;
/// A search gives a family for each so many of its nodes.
const NODES_A_FAMILY: u32 = 160;
/// The data file counts a game's samples in 16 bits.
const MOST_SAMPLES: usize = 40_000;

/// Adds games of `nodes` a move to `path` until it holds `positions` samples, and returns how many
/// it holds. The scores are from the network in the file `stockfish`.
///
/// Each game follows from the seed and its number, so a run that is resumed writes the same file.
pub fn generate(
    stockfish: &Path,
    nodes: u16,
    seed: u32,
    positions: usize,
    path: &Path,
) -> Result<usize> {
    let mut teacher = Stockfish::read(stockfish)?;
    let recipe = format!(
        "the leaves of engine {:08x} at {nodes} nodes, seed {seed}, scored by the network of \
         Stockfish 15.1",
        fingerprint()
    );
    let mut file = Appender::open(path, &recipe)?;
    while file.samples < positions {
        let game = file.next_game;
        let leaves = play(nodes.into(), Rng::with_seed(u64::from(seed) << 32 | u64::from(game)));
        let label = |leaf: &Leaf| {
            let mut sample = Sample::of_boards(&leaf.as_the_mover_sees(), game);
            sample.score = teacher.score(&leaf.boards, leaf.mover);
            sample
        };
        file.add_game(&Vec::from_iter(leaves.iter().map(label)))?;
    }
    Ok(file.samples)
}

/// A number that changes with the engine's play.
fn fingerprint() -> u32 {
    let mut engine = Engine::new();
    engine.new_game();
    (1..=8).fold(0, |print: u32, depth| {
        let report = engine.search(Limits::NONE.with_depth(depth), &mut ());
        print.wrapping_mul(65_599).wrapping_add(report.nodes) ^ report.score.centipawns() as u32
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Leaf {
    /// White's roles, and then Black's.
    boards: [u64; 12],
    /// 0 for White.
    mover: usize,
}

impl Leaf {
    fn of(engine: &Engine) -> Self {
        let mut boards = [0; 12];
        for square in 0..64 {
            if let Some(piece) = engine.piece_at(ferric_core::Square::from_index(square)) {
                let role = piece.role() as usize - Role::Pawn as usize;
                boards[6 * usize::from(piece.color() == Color::Black) + role] |= 1 << square;
            }
        }
        Self { boards, mover: usize::from(engine.side_to_move() == Color::Black) }
    }

    fn as_the_mover_sees(&self) -> [u64; 12] {
        match self.mover {
            0 => self.boards,
            _ => from_fn(|kind| self.boards[(kind + 6) % 12].swap_bytes()),
        }
    }

    /// Whether the mover has nothing to win at once, and the engine has no rule for the position.
    fn is_for_the_network(&self) -> bool {
        let boards = self.as_the_mover_sees();
        let union = |boards: &[u64]| boards.iter().fold(0, |all, board| all | board);
        let occupied = BitBoard(union(&boards));
        let attacks = |kind: usize| {
            let from = |square: Square| match kind % 6 {
                0 => get_pawn_attacks(square, cozy_chess::Color::index(kind / 6)),
                1 => get_knight_moves(square),
                2 => get_bishop_moves(square, occupied),
                3 => get_rook_moves(square, occupied),
                4 => get_bishop_moves(square, occupied) | get_rook_moves(square, occupied),
                _ => get_king_moves(square),
            };
            BitBoard(boards[kind]).into_iter().fold(0, |all, square| all | from(square).0)
        };
        let attacks: [u64; 12] = from_fn(attacks);
        let free_promotions = boards[0] << 8 & 0xFF << 56 & !occupied.0;
        let prey = (union(&attacks[..6]) & union(&boards[6..11]) | free_promotions)
            & !union(&attacks[6..])
            | attacks[0] & (boards[7] | boards[8])
            | union(&attacks[..3]) & boards[9]
            | union(&attacks[..4]) & boards[10];
        prey == 0 && occupied.len() > 3
    }
}

struct Collector {
    rng: Rng,
    leaves: Vec<Leaf>,
}

impl Observer for Collector {
    fn leaf(&mut self, lead: i16, mover: Color, boards: impl FnOnce() -> [u64; 12]) {
        if (-CLOSE..CLOSE).contains(&lead) || self.rng.u8(..FAR_LEAVES) == 0 {
            self.leaves.push(Leaf { boards: boards(), mover: usize::from(mover == Color::Black) });
        }
    }
}

/// Moves up to `most` whole families of different positions from `found` to `kept`.
fn keep(found: &mut Vec<Leaf>, most: usize, kept: &mut Vec<Leaf>, rng: &mut Rng) {
    let start = kept.len();
    while !found.is_empty() && kept.len() - start < most * FAMILY {
        let leaf = found.swap_remove(rng.usize(..found.len()));
        if leaf.is_for_the_network() && !kept[start..].contains(&leaf) {
            kept.push(leaf);
        }
    }
    kept.truncate(kept.len() / FAMILY * FAMILY);
    found.clear();
}

/// Takes like pieces from both sides, and now and then from one.
fn thin(engine: &mut Engine, rng: &mut Rng) {
    let mut trial = engine.clone();
    let mut squares = Vec::from_iter((0..64).map(ferric_core::Square::from_index));
    rng.shuffle(&mut squares);
    let roles = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
    for (role, most) in roles.into_iter().zip([2, 2, 2, 2, 7]) {
        let taken = rng.usize(..=most);
        for piece in [Color::White, Color::Black].map(|color| Some(Piece::new(color, role))) {
            let taken = taken + usize::from(role != Role::Queen && rng.u8(..12) == 0);
            let homes = squares.iter().filter(|&&square| engine.piece_at(square) == piece);
            homes.take(taken).for_each(|&square| trial.put(square, None));
        }
    }
    if trial.finish_setup(Setup { castling: 0, en_passant: None, ..engine.setup() }).is_ok() {
        *engine = trial;
    }
}

/// Families from each search of a game, and then families of the game's own positions.
fn play(nodes: u32, mut rng: Rng) -> Vec<Leaf> {
    let mut engine = Engine::new();
    engine.new_game();
    let random_plies = rng.u32(2..=8);
    let thinned_at = (rng.u8(..THINNED_GAMES) == 0).then(|| rng.u32(10..30));
    let is_played_out = rng.u8(..PLAYED_OUT) == 0;
    let mut collector = Collector { rng: rng.fork(), leaves: Vec::new() };
    let (mut kept, mut played, mut decided) = (Vec::new(), Vec::new(), 0);
    let families = nodes.div_ceil(NODES_A_FAMILY) as usize;
    for ply in 0.. {
        if thinned_at == Some(ply) {
            thin(&mut engine, &mut rng);
            played.clear();
        }
        let is_over = engine.outcome().is_some();
        let is_idle = engine.setup().halfmove_clock >= IDLE_PLIES || kept.len() > MOST_SAMPLES;
        if is_over || is_idle || decided >= DECIDED_PLIES && !is_played_out {
            break;
        }
        let chosen = if ply < random_plies || rng.u8(..RANDOM_MOVES) == 0 {
            let index = rng.u8(..engine.legal_moves());
            engine.legal_move(index)
        } else {
            let report = engine.search(Limits::nodes(nodes), &mut collector);
            keep(&mut collector.leaves, families, &mut kept, &mut rng);
            played.extend((!engine.in_check()).then(|| Leaf::of(&engine)));
            let is_decided = report.score.centipawns().abs() >= DECIDED;
            decided = if is_decided { decided.saturating_add(1) } else { 0 };
            report.best.expect("the game is not over")
        };
        engine.play(chosen).expect("its moves are legal");
    }
    let all = played.len();
    keep(&mut played, all, &mut kept, &mut rng);
    kept
}
