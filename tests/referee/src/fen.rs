//! A game's first position, from FEN or EPD.

use anyhow::{Result, bail, ensure};
use cozy_chess::{Board, FenParseError};
use ferric_text::fen::Fen;

/// A legal position from which a game starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Start(Board);

impl Start {
    /// Reads FEN, with or without its two counters, or EPD, whose `hmvc` and `fmvn` give them.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self::parse_noting(text)?.0)
    }

    /// The same, with a note on any castling right that was dropped.
    pub fn parse_noting(text: &str) -> Result<(Self, Option<String>)> {
        let Fen { text, note, .. } = Fen::alone(text).map_err(anyhow::Error::msg)?;
        Ok((Self::of_fields(&Vec::from_iter(text.split(' ')))?, note))
    }

    fn of_fields(position: &[&str]) -> Result<Self> {
        // cozy-chess counts no further than the fifty-move rule.
        let clock = position[4].parse::<u8>()?.min(100);
        let fen = format!("{} {clock} {}", position[..4].join(" "), position[5]);
        ensure!(position[0].split('/').count() == 8, "the position does not have eight ranks");
        match Board::from_fen(&fen, false) {
            Ok(board) => Self::with_kings_apart(board),
            Err(FenParseError::InvalidSideToMove) => bail!("the side to move must be w or b"),
            Err(FenParseError::InvalidCastlingRights) => {
                bail!("the castling rights {:?} do not fit the kings and rooks", position[2])
            }
            Err(FenParseError::InvalidEnPassant) => {
                bail!("no pawn can just have passed {:?}", position[3])
            }
            Err(_) => bail!(
                "not a legal position: it needs eight squares a rank, one king a side, \
                 no pawn on an end rank, and no check on the side that has just moved"
            ),
        }
    }

    fn with_kings_apart(board: Board) -> Result<Self> {
        use cozy_chess::{Color, get_king_moves};
        let touching = get_king_moves(board.king(Color::White)).has(board.king(Color::Black));
        ensure!(!touching, "not a legal position: the kings touch");
        Ok(Self(board))
    }

    pub fn board(&self) -> &Board {
        &self.0
    }

    /// The position as FEN, unless it is the usual one.
    pub fn fen(&self) -> Option<String> {
        (*self != Self::default()).then(|| self.0.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Referee;

    #[test]
    fn counters_may_be_missing_or_operations() {
        let start = Start::parse("4k3/8/8/3pP3/8/8/8/4K3 w - d6").unwrap();
        assert!(Referee::new(&start).read_uci("e5d6").is_some());
        for tail in
            ["7 30", "hmvc 7; fmvn 30;", "id \"a; hmvc 9;\"; fmvn 30; hmvc 7;", "7\t30; bm e4;"]
        {
            let start = Start::parse(&format!("4k3/8/8/8/8/8/4P3/4K3 w - - {tail}")).unwrap();
            assert_eq!(start.fen().unwrap(), "4k3/8/8/8/8/8/4P3/4K3 w - - 7 30");
        }
    }

    #[test]
    fn each_refusal_gives_its_cause() {
        for (fen, cause) in [
            ("8/8/8/8/8/8/4P3/4K3 w - -", "one king a side"),
            ("4k3/8/8/8/8/8/4K3 w - -", "eight ranks"),
            ("4k3/8/8/8/8/8/8/4K3 w", "four fields"),
            ("4k3/8/8/8/8/8/8/4K3 x - -", "w or b"),
            ("4k3/8/8/8/8/8/8/4K3 w X -", "castling rights"),
            ("4k3/8/8/8/8/8/8/3K3R w K -", "Chess960"),
            ("4k3/8/8/8/8/8/8/4K3 w - d6", "passed"),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "move counter"),
            ("4k3/4K3/8/8/8/8/8/8 w - -", "not a legal position"),
        ] {
            let error = Start::parse(fen).unwrap_err().to_string();
            assert!(error.contains(cause), "{fen}: {error}");
        }
    }
}
