//! A game's first position, from FEN or EPD.

use anyhow::{Context, Result, bail, ensure};
use cozy_chess::{Board, FenParseError};

/// A legal position from which a game starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Start(Board);

impl Start {
    /// Reads FEN, with or without its two counters, or EPD, whose `hmvc` and `fmvn` give them.
    pub fn parse(text: &str) -> Result<Self> {
        let (fields, operations) = text.split_once(';').unwrap_or((text, ""));
        let mut words = fields.split_whitespace().peekable();
        let position: Vec<_> = words.by_ref().take(4).collect();
        ensure!(
            position.len() == 4,
            "a position needs four fields: pieces, side to move, castling and en passant"
        );
        let numeric = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let mut clock = words.next_if(numeric).unwrap_or("0");
        let mut number = words.next_if(numeric).unwrap_or("1");
        let operations = format!("{};{operations}", words.collect::<Vec<_>>().join(" "));
        // Quoted operands are text, whatever they hold.
        for operation in operations.split('"').step_by(2).flat_map(|part| part.split(';')) {
            match operation.split_whitespace().collect::<Vec<_>>()[..] {
                ["hmvc", value] => clock = value,
                ["fmvn", value] => number = value,
                ["moves", ..] => bail!("moves follow the position; write such an opening as PGN"),
                _ => {}
            }
        }
        let counter = |word: &str| {
            word.parse::<u16>().ok().with_context(|| format!("{word:?} is not a move counter"))
        };
        let fen = format!(
            "{} {} {}",
            position.join(" "),
            counter(clock)?.min(100),
            counter(number)?.max(1)
        );
        ensure!(position[0].split('/').count() == 8, "the position does not have eight ranks");
        match Board::from_fen(&fen, false) {
            Ok(board) => Self::standard_chess(board),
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

    fn standard_chess(board: Board) -> Result<Self> {
        use cozy_chess::{Color, File, get_king_moves};
        for side in Color::ALL {
            let rights = board.castle_rights(side);
            let castles = rights.short.is_some() || rights.long.is_some();
            ensure!(
                !castles || board.king(side).file() == File::E,
                "a king that may castle must stand on the e-file; Chess960 is not supported"
            );
        }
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
            ("4k3/8/8/8/8/8/8/4K3 w K -", "castling rights"),
            ("4k3/8/8/8/8/8/8/3K3R w K -", "e-file"),
            ("4k3/8/8/8/8/8/8/4K3 w - d6", "passed"),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "move counter"),
            ("4k3/4K3/8/8/8/8/8/8 w - -", "not a legal position"),
        ] {
            let error = Start::parse(fen).unwrap_err().to_string();
            assert!(error.contains(cause), "{fen}: {error}");
        }
    }
}
