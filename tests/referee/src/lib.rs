//! The rules of chess, from cozy-chess. Nothing here is shared with the engine under test.
//!
//! The arena, the rig and the gate all keep their games with it. Only [`Ending`], as the rig offers
//! it, is part of the stable interface.
#![doc(hidden)]

mod fen;

use anyhow::{Result, bail};
use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{BitBoard, Board, Color, File, Move, Piece, Rank, Square, get_pawn_attacks};
use ferric_text::moves::{self, Fault, Legal};
use serde::{Deserialize, Serialize};

pub use fen::Start;

/// How the rules end a game. Repetition and fifty moves end it at once, with no claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Checkmate,
    Stalemate,
    DeadMaterial,
    FiftyMoves,
    Repetition,
}

impl Ending {
    pub fn words(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "threefold repetition",
            Self::FiftyMoves => "the fifty-move rule",
            Self::DeadMaterial => "insufficient material",
        }
    }
}

/// Equal for positions that the repetition rule calls the same.
pub type PositionKey = (u64, Option<File>);

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Referee {
    board: Board,
    /// Every position since the last capture or pawn move, the present one included.
    keys: Vec<PositionKey>,
    /// The arguments of the UCI `position` command for this game.
    position: String,
    plies: usize,
}

impl Referee {
    pub fn new(start: &Start) -> Self {
        Self::at(start.board().clone(), start.fen().as_deref())
    }

    /// A game from `board`, which engines are given as `fen`, or without one as `startpos`.
    pub fn at(board: Board, fen: Option<&str>) -> Self {
        let position = fen.map_or("startpos".into(), |fen| format!("fen {fen}"));
        Self { keys: vec![position_key(&board)], board, position, plies: 0 }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn position(&self) -> &str {
        &self.position
    }

    /// The moves so far, in UCI notation.
    pub fn moves(&self) -> &str {
        self.position.split_once(" moves ").map_or("", |(_, moves)| moves)
    }

    pub fn plies(&self) -> usize {
        self.plies
    }

    pub fn key(&self) -> PositionKey {
        position_key(&self.board)
    }

    /// The legal move that `text` names in UCI notation. Castling may be `e1g1` or `e1h1`.
    pub fn read_uci(&self, text: &str) -> Option<Move> {
        let shaped =
            matches!(text.as_bytes(), [_, _, _, _] | [_, _, _, _, b'n' | b'b' | b'r' | b'q']);
        parse_uci_move(&self.board, text).ok().filter(|&mv| shaped && self.board.is_legal(mv))
    }

    /// The legal move that `text` names as people write it: SAN, long algebraic or UCI.
    pub fn read_written(&self, text: &str) -> Result<Move, Fault> {
        let (mut legal, mut described) = (Vec::new(), Vec::new());
        let letter = |role: Piece| char::from(role).to_ascii_uppercase() as u8;
        self.board.generate_moves(|set| {
            legal.extend(set);
            described.extend(set.into_iter().map(|mv| Legal {
                role: letter(set.piece),
                from: mv.from as u8,
                to: target_of(&self.board, mv) as u8,
                promotion: mv.promotion.map(letter),
            }));
            false
        });
        moves::find(text, &described).map(|index| legal[index])
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        self.position += if self.plies == 0 { " moves " } else { " " };
        self.position += &display_uci_move(&self.board, mv).to_string();
        self.plies += 1;
        self.board.play_unchecked(mv);
        if self.board.halfmove_clock() == 0 {
            self.keys.clear();
        }
        self.keys.push(self.key());
    }

    /// Plays a move in UCI notation, and returns it.
    pub fn play_uci(&mut self, text: &str) -> Result<Move> {
        let Some(mv) = self.read_uci(text) else {
            bail!("the move {text:?} is not legal in {}", self.board)
        };
        self.play(mv);
        Ok(mv)
    }

    /// The rule that has ended the game, if any. Mate comes before every draw.
    pub fn ending(&self) -> Option<Ending> {
        let key = self.key();
        if !self.board.generate_moves(|_| true) {
            Some(if self.board.checkers().is_empty() {
                Ending::Stalemate
            } else {
                Ending::Checkmate
            })
        } else if !self.can_mate(Color::White) && !self.can_mate(Color::Black) {
            Some(Ending::DeadMaterial)
        } else if self.board.halfmove_clock() >= 100 {
            Some(Ending::FiftyMoves)
        } else if self.keys.iter().filter(|&&other| other == key).count() >= 3 {
            Some(Ending::Repetition)
        } else {
            None
        }
    }

    /// Whether `side` has the material to mate, given the worst defence.
    pub fn can_mate(&self, side: Color) -> bool {
        let pieces = |piece| self.board.pieces(piece);
        let own = self.board.colors(side) - pieces(Piece::King);
        let other = self.board.colors(!side) - pieces(Piece::King);
        let bishops = pieces(Piece::Bishop);
        if own.is_empty() {
            false
        } else if own.len() == 1 && own.is_subset(pieces(Piece::Knight)) {
            // The mated king must be hemmed in by a man that cannot take the knight.
            !other.is_subset(pieces(Piece::Queen))
        } else if own.is_subset(bishops) {
            let one_shade = bishops.is_subset(BitBoard::DARK_SQUARES)
                || bishops.is_subset(BitBoard::LIGHT_SQUARES);
            !one_shade || !other.is_disjoint(pieces(Piece::Pawn) | pieces(Piece::Knight))
        } else {
            true
        }
    }
}

/// Where a move's piece ends. cozy-chess castles by taking the rook.
fn target_of(board: &Board, mv: Move) -> Square {
    let castles = board.colors(board.side_to_move()).has(mv.to);
    let file = if mv.to > mv.from { File::G } else { File::C };
    if castles { Square::new(file, mv.to.rank()) } else { mv.to }
}

/// An en passant right tells positions apart only when the capture is legal.
pub fn position_key(board: &Board) -> PositionKey {
    let side = board.side_to_move();
    let capturable = |&file: &File| {
        let to = Square::new(file, Rank::Sixth.relative_to(side));
        let takers = get_pawn_attacks(to, !side) & board.colored_pieces(side, Piece::Pawn);
        takers.into_iter().any(|from| board.is_legal(Move { from, to, promotion: None }))
    };
    (board.hash_without_ep(), board.en_passant().filter(capturable))
}

/// A piece's customary worth, in pawns.
pub fn worth(piece: Piece) -> i32 {
    match piece {
        Piece::King => 0,
        Piece::Pawn => 1,
        Piece::Knight | Piece::Bishop => 3,
        Piece::Rook => 5,
        Piece::Queen => 9,
    }
}

/// How many pawns' worth of material `side` is ahead.
pub fn material_lead(board: &Board, side: Color) -> i32 {
    let count = |side, piece| board.colored_pieces(side, piece).len().cast_signed();
    Piece::ALL.iter().map(|&piece| worth(piece) * (count(side, piece) - count(!side, piece))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ending after the last move; there must be none before it.
    fn ending(fen: &str, moves: &str) -> Option<Ending> {
        let mut referee = Referee::new(&Start::parse(fen).unwrap());
        for text in moves.split_whitespace() {
            assert_eq!(referee.ending(), None, "before {text}");
            referee.play_uci(text).unwrap();
        }
        referee.ending()
    }

    #[test]
    fn an_en_passant_right_counts_only_when_the_capture_is_legal() {
        let moves = "d7d5 h1g3 g8h8 g3h1 h8g8 h1g3 g8h8 g3h1 h8g8";
        assert_eq!(ending("4r1k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1", moves), Some(Ending::Repetition));
        assert_eq!(ending("r5k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1", moves), None);
        assert_eq!(ending("r5k1/3p4/8/2B5/8/8/8/4K2N b - - 0 1", moves), Some(Ending::Repetition));
    }

    #[test]
    fn a_lost_castling_right_makes_a_new_position() {
        let shuffle = "h1h2 e8e7 h2h1 e7e8 h1h2 e8e7 h2h1 e7e8";
        assert_eq!(ending("4k3/8/8/8/8/8/8/4K2R w K - 0 1", shuffle), None);
        assert_eq!(ending("4k3/8/8/8/8/8/8/4K2R w - - 0 1", shuffle), Some(Ending::Repetition));
    }

    #[test]
    fn mate_comes_before_the_fifty_move_rule() {
        let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80";
        assert_eq!(ending(fen, "a1a8"), Some(Ending::Checkmate));
        assert_eq!(ending(fen, "a1a7"), Some(Ending::FiftyMoves));
    }

    #[test]
    fn stalemate_and_dead_material_are_draws() {
        assert_eq!(ending("7k/8/6Q1/8/8/8/8/K7 b - -", ""), Some(Ending::Stalemate));
        for (rank, dead) in [
            ("8", true),
            ("N7", true),
            ("B1b5", true),
            ("Bb6", false),
            ("Nn6", false),
            ("NN6", false),
            ("P7", false),
        ] {
            let fen = format!("7k/8/8/8/8/{rank}/8/7K w - -");
            assert_eq!(ending(&fen, "") == Some(Ending::DeadMaterial), dead, "{fen}");
        }
    }

    #[test]
    fn engines_must_name_moves_exactly() {
        let mut referee = Referee::new(&Start::parse("4k3/P7/8/8/8/8/8/4K2R w K -").unwrap());
        for text in ["", "0000", "(none)", "a7a8", "a7a8k", "h1h2q", "h1h2k", "h1h2??", "é1é2"] {
            assert_eq!(referee.read_uci(text), None, "{text}");
        }
        referee.play_uci("e1h1").unwrap();
        assert_eq!(referee.moves(), "e1g1");
    }
}
