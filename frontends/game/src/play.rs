//! Moves: making them, recording them, and replaying the record.

use ferric_core::{Color, Outcome, Piece, PositionError, Setup, Square};

use crate::board::NOWHERE;
use crate::notation::LIST_ROWS;
use crate::record::{BOARD_AT, MAX_PLIES, Ply, field, ply_offset, role_of};
use crate::text::Text;
use crate::{Game, Look, Platform, Sound};

/// Puts a piece, coded as in the record, on the engine's board.
pub(crate) fn put_piece(engine: &mut ferric_core::Engine, square: u8, piece: u8) {
    let color = color_of(piece & Look::BLACK);
    engine.put(Square::from_index(square), role_of(piece).map(|role| Piece::new(color, role)));
}

pub(crate) fn color_of(side: u8) -> Color {
    if side == 0 { Color::White } else { Color::Black }
}

/// The rest of a record's first position, besides its pieces.
#[inline(always)]
pub(crate) fn first_setup(record: &[u8]) -> Setup {
    let en_passant = record[field::EN_PASSANT];
    Setup {
        side: color_of(record[field::SIDE] & 1),
        castling: record[field::CASTLING],
        en_passant: (en_passant != 0).then(|| Square::from_index(en_passant)),
        halfmove_clock: record[field::HALFMOVE_CLOCK],
        fullmove: u16::from_le_bytes([record[field::FULLMOVE], record[field::FULLMOVE + 1]]),
    }
}

impl<P: Platform> Game<P> {
    #[inline(never)]
    fn piece_at(&self, square: u8) -> u8 {
        match self.engine.piece_at(Square::from_index(square & Ply::SQUARE)) {
            None => 0,
            Some(piece) if piece.color() == Color::White => piece.role() as u8,
            Some(piece) => piece.role() as u8 | Look::BLACK,
        }
    }

    #[inline(never)]
    pub(crate) fn read_board(&mut self) {
        for square in 0..64_u8 {
            self.table.board[usize::from(square)] = self.piece_at(square);
        }
    }

    /// Gives the engine the pieces on show.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    pub(crate) fn write_board(&mut self) {
        self.engine.clear_board();
        for square in 0..64_u8 {
            put_piece(&mut self.engine, square, self.table.board[usize::from(square)]);
        }
    }

    /// Starts a game from the engine's pieces, and the other fields of a record in the buffer.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    pub(crate) fn accept(&mut self) -> Result<(), PositionError> {
        let setup = first_setup(self.engine.scratch());
        self.engine.finish_setup(setup)
    }

    /// The same from that record's pieces, which are also put on show.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    pub(crate) fn accept_buffer(&mut self) -> bool {
        for square in 0..64_u8 {
            let piece = self.engine.scratch()[BOARD_AT + usize::from(square)];
            self.table.board[usize::from(square)] = piece;
        }
        self.write_board();
        self.accept().is_ok()
    }

    /// Makes the engine's position the record's first.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    fn record_position(&mut self) {
        for square in 0..64_u8 {
            self.table.record.set_piece(square, self.piece_at(square));
        }
        let (setup, record) = (self.engine.setup(), &mut self.table.record);
        record.0[field::SIDE] = u8::from(setup.side == Color::Black);
        record.0[field::CASTLING] = setup.castling;
        record.0[field::EN_PASSANT] = setup.en_passant.map_or(0, Square::index);
        record.0[field::HALFMOVE_CLOCK] = setup.halfmove_clock;
        record.set_word(field::FULLMOVE, setup.fullmove);
    }

    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    pub(crate) fn new_game(&mut self) {
        self.engine.set_start_position();
        self.begin_here();
    }

    /// Starts a game from the engine's position, with the players and the level as they are.
    #[inline(never)]
    pub(crate) fn begin_here(&mut self) {
        #[cfg(feature = "host")]
        self.table.events.note_new_game();
        for at in field::PLAYED as u8..field::CLOCKS as u8 {
            self.table.record.0[usize::from(at)] = 0;
        }
        self.table.trial.is_open = false;
        self.table.set_clocks();
        self.record_position();
        self.replay(0);
    }

    /// Plays the record's first `plies` on an engine that has forgotten everything.
    #[inline(never)]
    pub(crate) fn replay(&mut self, plies: u16) {
        #[cfg(feature = "host")]
        self.table.events.note_replay();
        self.table.close_trial(plies);
        self.rewind();
        self.advance_by(plies);
    }

    /// Goes back to the record's first position.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    fn rewind(&mut self) {
        let table = &mut self.table;
        for at in 0..BOARD_AT as u8 + 64 {
            self.engine.scratch()[usize::from(at)] = table.record.0[usize::from(at)];
        }
        table.side = table.record.0[field::SIDE];
        table.move_number = table.record.word(field::FULLMOVE);
        table.record.set_word(field::PLAYED, 0);
        table.list.clear();
        (table.setting_up, table.opening) = (false, 0);
        (table.search.depth, table.lost_moves, table.level_moves) = (0, 0, 0);
        // The engine accepted this position when it was recorded.
        self.accept_buffer();
        self.engine.reset();
    }

    /// Has the engine forget its searches.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    pub(crate) fn forget(&mut self) {
        self.engine.reset();
    }

    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.moves"), inline(never))]
    fn advance_by(&mut self, mut left: u16) {
        while left != 0 {
            self.advance(left <= 2 * u16::from(LIST_ROWS));
            left -= 1;
        }
        self.take_stock();
    }

    /// Plays the record's next ply, and adds it to the move list if it is `listed`.
    #[inline(never)]
    fn advance(&mut self, listed: bool) {
        let played = self.table.played();
        self.table.record.set_word(field::PLAYED, played + 1);
        let ply = self.table.record.ply(played);
        let role = self.piece_at(ply.from) & 7;
        let captures = self.piece_at(ply.to) != 0;
        let promotion = ply.promotion(role);
        // The record holds only legal moves.
        self.try_ply(ply);
        let table = &mut self.table;
        if P::NAMES_OPENINGS && played < crate::openings::PLIES {
            table.note_opening(self.engine.key());
        }
        if listed {
            if table.side == 0 || table.list.is_empty() {
                table.list.add_number(&mut table.word, table.move_number);
            }
            table.word.push_move(ply, role, captures, promotion);
            if self.engine.in_check() {
                table.word.push(b'+');
            }
            table.list.add_move(&mut table.word, table.side);
            table.list.last = ply;
        }
        table.move_number = table.move_number.wrapping_add(u16::from(table.side));
        table.side ^= 1;
    }

    /// Plays the first plies of the save in the buffer, on the engine alone.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.moves"), inline(never))]
    pub(crate) fn buffer_has_legal_plies(&mut self, plies: u16) -> bool {
        (0..plies).all(|number| {
            let (buffer, at) = (self.engine.scratch(), ply_offset(number));
            let ply = Ply { from: buffer[at], to: buffer[at + 1] };
            self.try_ply(ply)
        })
    }

    /// Plays a ply on the engine alone, if it is legal.
    #[inline(never)]
    fn try_ply(&mut self, ply: Ply) -> bool {
        let role = self.piece_at(ply.from) & 7;
        self.engine.play(ply.to_move(ply.promotion(role))).is_ok()
    }

    /// After the position has changed: finds whether the game is over, and marks the board.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.moves"), inline(never))]
    pub(crate) fn take_stock(&mut self) {
        self.read_board();
        let table = &mut self.table;
        table.result = match self.engine.outcome() {
            Some(Outcome::Checkmate) => {
                table.list.mark_mate();
                Text::WHITE_MATED.plus(table.side)
            }
            Some(Outcome::Stalemate) => Text::STALEMATE,
            Some(Outcome::Repetition) => Text::REPETITION,
            Some(Outcome::FiftyMoves) => Text::FIFTY_MOVES,
            Some(Outcome::DeadMaterial) => Text::DEAD_MATERIAL,
            None => match table.record.0[field::VERDICT] {
                0 => Text::NONE,
                verdict => Text::BLACK_MATED.plus(verdict),
            },
        };
        table.message = table.result;
        table.musing.forget();
        if table.result == Text::NONE && self.engine.in_check() {
            table.message = Text::CHECK;
        }
        table.panel_is_stale = true;
        self.count_attacks();
        self.choose(NOWHERE);
    }

    /// Records and plays a legal move. A pawn on its last rank becomes `promotion`, coded as in a
    /// [`Ply`].
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.moves"), inline(never))]
    pub(crate) fn make_move(&mut self, from: u8, to: u8, promotion: u8) {
        #[cfg(feature = "host")]
        self.table.events.note_move();
        let ply = Ply { from: from | promotion << 6, to: to | self.ambiguity(from, to) };
        self.table.open_trial();
        if self.table.played() == MAX_PLIES {
            self.forget_first_ply();
        }
        let played = self.table.played();
        self.table.record.set_ply(played, ply);
        self.table.record.set_word(field::KEPT, played + 1);
        let table = &mut self.table;
        table.press_clock();
        let was_expected = table.musing.is_ripe && table.musing.expects(ply.from, to);
        let captures = table.board[usize::from(to)] != 0;
        self.advance(true);
        self.take_stock();
        let table = &mut self.table;
        table.musing.is_ripe = was_expected;
        if table.is_analysing {
            table.search.depth = 0;
        }
        if table.message != Text::NONE {
            table.sound(Sound::Alert);
        } else if captures && !table.is_mute {
            table.platform.sound_capture();
        } else {
            table.sound(Sound::Move);
        }
        // The time that this took is nobody's.
        table.platform.tenths(false);
    }

    /// What the notation needs, to tell this move from those of like pieces to the same square.
    fn ambiguity(&mut self, from: u8, to: u8) -> u8 {
        let piece = self.table.board[usize::from(from)];
        if piece & 7 == 1 {
            return 0;
        }
        let (mut rivals, mut on_file, mut on_rank) = (0, false, 0);
        for other in 0..64_u8 {
            if other != from
                && self.table.board[usize::from(other)] == piece
                && self.engine.is_legal(Ply { from: other, to }.to_move(0))
            {
                rivals = Ply::NEEDS_FILE;
                if (other ^ from) & 7 == 0 {
                    on_file = true;
                } else if other ^ from < 8 {
                    on_rank = Ply::NEEDS_FILE;
                }
            }
        }
        if on_file { Ply::NEEDS_RANK | on_rank } else { rivals }
    }

    /// Makes room in a full record, so that a game may be of any length.
    fn forget_first_ply(&mut self) {
        self.replay(1);
        self.record_position();
        self.table.record.drop_first_ply();
        self.replay(MAX_PLIES - 1);
    }
}
