//! Either profile, playing on from a position that cozy-chess keeps, and random endings to start from.

use std::fmt;

use anyhow::{Context, Result};
use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{Board, BoardBuilder, Color, GameStatus, Move, Piece, Square};
use ferric_core::{Level, Limits};

/// A level of the disks' engine, or the desktop profile with this many nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strength {
    Level(u8),
    Desktop(u64),
    /// The desktop profile at its lowest `UCI_Elo`.
    Handicapped,
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Level(level) => write!(f, "level {level}"),
            Self::Desktop(nodes) => write!(f, "desktop at {nodes} nodes"),
            Self::Handicapped => write!(f, "desktop at its lowest rating"),
        }
    }
}

pub(super) struct Player {
    pub(super) retro: Box<ferric_core::Engine>,
    pub(super) desktop: ferric_desktop::Engine,
    pub(super) game: ferric_desktop::Game,
    /// The key of each position of the game.
    keys: Vec<u64>,
    seed: u16,
}

impl Player {
    pub(super) fn new() -> Result<Self> {
        let mut desktop = ferric_desktop::Engine::new();
        desktop.set_hash(1)?;
        let game = ferric_desktop::Game::new(Board::default());
        Ok(Self { retro: Box::default(), desktop, game, keys: Vec::new(), seed: 0 })
    }

    pub(super) fn board(&self) -> &Board {
        self.game.board()
    }

    /// Starts a game with another seed. The desktop profile keeps its tables, which are slow to clear.
    pub(super) fn start(&mut self, board: &Board) -> Result<()> {
        self.seed = self.seed.wrapping_add(257);
        self.retro.new_game();
        self.retro.set_seed(self.seed);
        (self.game, self.keys) = (ferric_desktop::Game::new(board.clone()), vec![board.hash()]);
        Ok(self.retro.set_fen(board.to_string().as_bytes())?)
    }

    /// A move, and its score in centipawns.
    pub(super) fn choose(&mut self, strength: Strength) -> Result<(Move, i32)> {
        let mut limits = ferric_desktop::Limits::default();
        match strength {
            Strength::Level(level) => {
                let limits = Limits::level(Level::new(level).context("no such level")?);
                let report = self.retro.search(limits, &mut ());
                let best = report.best.context("no move")?.to_string();
                return Ok((
                    parse_uci_move(self.board(), &best)?,
                    report.score.centipawns().into(),
                ));
            }
            Strength::Desktop(nodes) => limits.nodes = Some(nodes),
            Strength::Handicapped => {
                (limits.elo, limits.seed) =
                    (Some(*ferric_desktop::ELO_RANGE.start()), self.seed.into());
            }
        }
        let report = self.desktop.search(&self.game, &limits, &mut ());
        Ok((report.best().context("no move")?, report.score.centipawns()))
    }

    pub(super) fn play(&mut self, chosen: Move) -> Result<()> {
        let text = display_uci_move(self.board(), chosen).to_string();
        let parsed = self.retro.parse_move(text.as_bytes())?;
        self.retro.play(parsed)?;
        self.game.play(chosen)?;
        self.keys.push(self.board().hash());
        Ok(())
    }

    /// Plays a game from `board`, and says whether the side that moves first gives mate.
    pub(super) fn wins(
        &mut self,
        board: &Board,
        strength: Strength,
        mut opponent: impl FnMut(&Board) -> Result<Move>,
    ) -> Result<bool> {
        self.start(board)?;
        loop {
            let (now, is_own) = (self.board(), self.board().side_to_move() == board.side_to_move());
            if now.generate_moves(|_| true) {
                let times = self.keys.iter().filter(|&&key| key == now.hash()).count();
                if times == 3 || now.status() == GameStatus::Drawn {
                    return Ok(false);
                }
            } else {
                return Ok(!is_own && !now.checkers().is_empty());
            }
            let chosen = if is_own { self.choose(strength)?.0 } else { opponent(now)? };
            self.play(chosen)?;
        }
    }
}

/// Random squares for men written as in a FEN, such as `KQkr`. White is to move, or else the colours
/// are swapped. There is a legal move.
pub(super) fn scatter(men: &str, random: &mut fastrand::Rng) -> Board {
    loop {
        let side_to_move = Color::index(random.usize(..2));
        let mut builder = BoardBuilder { side_to_move, ..BoardBuilder::empty() };
        for letter in men.chars() {
            let piece = Piece::try_from(letter.to_ascii_lowercase()).expect("it is a man's letter");
            let color = if letter.is_ascii_uppercase() { side_to_move } else { !side_to_move };
            *builder.square_mut(Square::index(random.usize(..64))) = Some((piece, color));
        }
        if let Ok(board) = builder.build()
            && board.occupied().len() as usize == men.len()
            && !cozy_chess::get_king_moves(board.king(Color::White)).has(board.king(Color::Black))
            && board.generate_moves(|_| true)
        {
            return board;
        }
    }
}

pub(super) fn after(board: &Board, chosen: Move) -> Board {
    let mut next = board.clone();
    next.play_unchecked(chosen);
    next
}

/// Whether some legal move leads to a position that passes `test`.
pub(super) fn any_move(board: &Board, mut test: impl FnMut(&Board) -> bool) -> bool {
    board.generate_moves(|set| set.into_iter().any(|chosen| test(&after(board, chosen))))
}
