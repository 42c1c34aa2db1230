//! Reading and writing FEN.

use super::error::PositionError;
use super::state::{LONGEST_CLOCK, State};
use super::types::{Color, Piece, Setup, Square};

static RIGHT_LETTERS: [u8; 4] = *b"KQkq";
static RIGHTS: [u8; 4] =
    [Setup::WHITE_SHORT, Setup::WHITE_LONG, Setup::BLACK_SHORT, Setup::BLACK_LONG];

/// Text as fields between white space.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    /// The next byte of this field, or 0 at its end.
    #[inline(never)]
    fn byte(&mut self) -> u8 {
        match *self.0 {
            [byte, ref rest @ ..] if byte > b' ' => {
                self.0 = rest;
                byte
            }
            _ => 0,
        }
    }

    /// The first byte of the next field, or 0 if there is none.
    #[inline(never)]
    fn start(&mut self) -> u8 {
        while let [..=b' ', rest @ ..] = self.0 {
            self.0 = rest;
        }
        self.byte()
    }

    /// The next field as a number, which is 0 if there is no field and 65,535 from 65,530 up.
    #[inline(never)]
    fn number(&mut self) -> Result<u16, PositionError> {
        let mut number = 0u16;
        let mut byte = self.start();
        while byte != 0 {
            if !byte.is_ascii_digit() {
                return Err(PositionError::Counters);
            }
            number = if number < 6553 { number * 10 + u16::from(byte & 15) } else { u16::MAX };
            byte = self.byte();
        }
        Ok(number)
    }

    fn castling(&mut self) -> Result<u8, PositionError> {
        let mut byte = self.start();
        if byte == b'-' && self.byte() == 0 {
            return Ok(0);
        }
        let mut rights = 0;
        loop {
            let mut index = 0u8;
            while RIGHT_LETTERS[usize::from(index)] != byte {
                index += 1;
                if index == 4 {
                    return Err(PositionError::Castling);
                }
            }
            rights |= RIGHTS[usize::from(index)];
            byte = self.byte();
            if byte == 0 {
                return Ok(rights);
            }
        }
    }

    fn en_passant(&mut self) -> Result<Option<Square>, PositionError> {
        let square = match self.start() {
            b'-' => None,
            file => Some(Square::parse(file, self.byte()).ok_or(PositionError::EnPassant)?),
        };
        if self.byte() == 0 { Ok(square) } else { Err(PositionError::EnPassant) }
    }
}

impl State {
    /// Lays out a FEN, whose last two fields may be missing, for `begin`.
    pub fn lay_out_fen(&mut self, fen: &[u8]) -> Result<(), PositionError> {
        let fields = &mut Fields(fen);
        self.read_board(fields)?;
        let side = match (fields.start(), fields.byte()) {
            (b'w', 0) => Color::White,
            (b'b', 0) => Color::Black,
            _ => return Err(PositionError::Side),
        };
        let castling = fields.castling()?;
        let en_passant = fields.en_passant()?;
        let halfmove_clock = fields.number()?.min(LONGEST_CLOCK.into()) as u8;
        let fullmove = fields.number()?.max(1);
        if fields.start() != 0 {
            return Err(PositionError::Counters);
        }
        self.lay_out(Setup { side, castling, en_passant, halfmove_clock, fullmove });
        Ok(())
    }

    fn read_board(&mut self, fields: &mut Fields<'_>) -> Result<(), PositionError> {
        self.board.clear();
        let (mut rank, mut file) = (0x70u8, 0u8);
        let mut byte = fields.start();
        while byte != 0 {
            match (byte, Piece::from_letter(byte)) {
                (b'/', _) if file == 8 && rank != 0 => (rank, file) = (rank - 0x10, 0),
                (b'1'..=b'8', _) if file < 8 => file += byte & 15,
                (_, Some(piece)) if file < 8 => {
                    self.board[rank | file] = piece;
                    file += 1;
                }
                _ => return Err(PositionError::Board),
            }
            byte = fields.byte();
        }
        if rank == 0 && file == 8 { Ok(()) } else { Err(PositionError::Board) }
    }

    /// Writes the position as a FEN, a byte at a time.
    pub fn write_fen(&self, mut write: impl FnMut(u8)) {
        for rank in (0..8).rev() {
            let mut gap = 0;
            for file in 0..8 {
                let piece = self.piece_at(Square::new(file, rank));
                gap += u8::from(piece.is_none());
                if gap != 0 && (piece.is_some() || file == 7) {
                    write(b'0' + gap);
                    gap = 0;
                }
                if let Some(piece) = piece {
                    write(piece.letter());
                }
            }
            write(if rank == 0 { b' ' } else { b'/' });
        }
        let setup = self.setup();
        write(if setup.side == Color::White { b'w' } else { b'b' });
        write(b' ');
        for (letter, right) in RIGHT_LETTERS.into_iter().zip(RIGHTS) {
            if setup.castling & right != 0 {
                write(letter);
            }
        }
        if setup.castling == 0 {
            write(b'-');
        }
        write(b' ');
        if let Some(square) = setup.en_passant {
            write(b'a' + square.file());
            write(b'1' + square.rank());
        } else {
            write(b'-');
        }
        for number in [setup.halfmove_clock.into(), setup.fullmove] {
            write(b' ');
            for unit in [10_000, 1000, 100, 10, 1] {
                if number >= unit || unit == 1 {
                    write(b'0' + (number / unit % 10) as u8);
                }
            }
        }
    }
}
