//! The checks. Each returns what it covered, or the first fault that it found.

mod book;
mod endings;
mod machine;
mod perft;
mod player;
mod problems;
mod random_games;
mod rules;
mod search;
mod stalemates;
mod tables;
mod tactics;

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use ferric_build::{Image, Machine, Variant, Workspace};
use ferric_core::Engine;
use ferric_rig::{Dialogue, HostEngine};

/// No position has more legal moves than this one's 218.
const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
/// The only move leads there, so the search meets those 218 below its root.
const BEFORE_MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Qp3Q2/p2Q4/kBNN1KB1 b - - 0 1";
/// Captures without end: it fills the move arena and the ply stack.
const QUEENS: &str = "rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w KQkq - 0 1";

type Run = dyn Fn(&Setting) -> Result<String> + Send;

pub(crate) struct Check {
    pub(crate) name: String,
    pub(crate) run: Box<Run>,
}

impl Check {
    pub(crate) fn new(
        name: &str,
        run: impl Fn(&Setting) -> Result<String> + Send + 'static,
    ) -> Self {
        Self { name: name.to_owned(), run: Box::new(run) }
    }
}

/// Every check. The quick ones come first, so that a fault shows early.
pub(crate) fn all_checks() -> Vec<Check> {
    let mut checks = vec![
        Check::new("castling", |_| rules::castling()),
        Check::new("en-passant", |_| rules::en_passant()),
        Check::new("repetition", |_| rules::repetition()),
        Check::new("draws", |_| rules::other_draws()),
        Check::new("random-games", random_games::against_cozy_chess),
        Check::new("any-budget", search::any_budget),
        Check::new("reset", search::reset),
        Check::new("mate-in-one", tactics::mate_in_one),
        Check::new("mate-in-two", tactics::mate_in_two),
        Check::new("mate-solver", problems::are_solved),
        Check::new("stalemates", stalemates::are_refused),
        Check::new("tactics", |_| tactics::motifs()),
        Check::new("book", book::is_sound),
        Check::new("endings-itself", endings::against_itself),
        Check::new("endings-stockfish", endings::against_stockfish),
        Check::new("endings-tablebase", tables::published_figures),
        Check::new("endings-pawn", tables::lone_pawn),
        Check::new("endings-draws", tables::book_draws),
        Check::new("endings-queen", tables::queen_against_rook),
        Check::new("endings-level-1", tables::weakest_level),
        Check::new("mates", endings::at_low_levels),
        Check::new("6502-perft", machine::perft),
        Check::new("6502-positions", machine::positions),
        Check::new("6502-games", machine::games),
        Check::new("6502-dialogue", machine::dialogue),
        Check::new("6502-extremes", machine::extremes),
        Check::new("6502-problems", problems::on_the_6502),
        Check::new("6502-checked", machine::checked),
    ];
    checks.extend((1..=8).rev().map(|level| {
        let run = move |setting: &Setting| search::self_play(setting, level);
        Check::new(&format!("self-play-{level}"), run)
    }));
    checks.extend(perft::STANDARD.iter().map(|position| {
        Check::new(&format!("perft-{}", position.name), |setting| position.check(setting.deep))
    }));
    checks
}

/// What the checks share.
pub(crate) struct Setting {
    workspace: Workspace,
    seed: u64,
    deep: bool,
    image: OnceLock<Result<Image>>,
}

impl Setting {
    pub(crate) fn new(workspace: Workspace, seed: u64, deep: bool) -> Self {
        Self { workspace, seed, deep, image: OnceLock::new() }
    }

    /// Random numbers for one check, which no other check can disturb.
    fn random(&self, check: &str) -> fastrand::Rng {
        let mix = |seed: u64, byte| fastrand::Rng::with_seed(seed).u64(..) ^ u64::from(byte);
        fastrand::Rng::with_seed(check.bytes().fold(self.seed, mix))
    }

    /// How many of `count` positions are tried: all with `--deep`, and else fewer at a slow level.
    fn share(&self, count: usize, strength: player::Strength) -> usize {
        match strength {
            player::Strength::Level(level @ 5..) if !self.deep => (count >> (level - 3)).max(4),
            _ => count,
        }
    }

    /// The simulator image as it ships, built when it is first asked for.
    fn image(&self) -> Result<&Image> {
        let image = self.image.get_or_init(|| self.build(Variant::Shipped));
        image.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    fn build(&self, variant: Variant) -> Result<Image> {
        self.workspace.image(Machine::named("sim")?, variant)
    }
}

/// An engine at `fen`, after `moves` in UCI's notation.
fn engine_at(fen: &str, moves: &str) -> Result<Box<Engine>> {
    let mut engine = Box::new(Engine::new());
    engine.new_game();
    engine.set_fen(fen.as_bytes()).with_context(|| fen.to_owned())?;
    moves.split_whitespace().try_for_each(|text| play(&mut engine, text))?;
    Ok(engine)
}

fn play(engine: &mut Engine, text: &str) -> Result<()> {
    let played = engine.parse_move(text.as_bytes()).and_then(|parsed| engine.play(parsed));
    played.with_context(|| format!("{text} is refused in {}", fen_of(engine)))
}

fn fen_of(engine: &Engine) -> String {
    let mut fen = String::new();
    engine.write_fen(|byte| fen.push(byte.into()));
    fen
}

/// In UCI's notation, sorted.
fn legal_moves(engine: &mut Engine) -> Vec<String> {
    let count = engine.legal_moves();
    let mut moves: Vec<_> = (0..count).map(|index| engine.legal_move(index).to_string()).collect();
    moves.sort();
    moves
}

pub(crate) fn set_level(level: u8, seed: u16) -> String {
    format!("setoption name Level value {level}\nsetoption name Seed value {seed}")
}

fn player(level: u8, seed: u16) -> Result<HostEngine> {
    let mut player = HostEngine::default();
    player.tell(&set_level(level, seed))?;
    Ok(player)
}
