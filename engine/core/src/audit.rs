//! Checks of everything incremental or staged against a plain recount.

use core::{error::Error, fmt};

use crate::board::state::NO_PASSANT;
use crate::board::types::{Move, Origin, Piece, Role, Square};
use crate::{Engine, MAX_PERFT_DEPTH};

/// What an audit found to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The incremental key differs from a recount.
    Key,
    /// The incremental evaluation differs from a recount.
    Evaluation,
    /// The piece list or the material counts differ from the board.
    PieceList,
    /// The check found from the last move differs from the one found by asking every piece.
    Check,
    /// The picker, or the capture generator alone, misses this move, repeats it or invents it.
    Generation(Move),
    /// The test of legality differs, for this move, from making it and looking at the king.
    Legality(Move),
    /// Unmaking this move did not restore the board.
    Unmake(Move),
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key => write!(formatter, "the incremental key differs from a recount"),
            Self::Evaluation => write!(formatter, "the evaluation differs from a recount"),
            Self::PieceList => write!(formatter, "the piece list differs from the board"),
            Self::Check => write!(formatter, "the checker differs from a full scan"),
            Self::Generation(at) => write!(formatter, "{at} is generated wrongly"),
            Self::Legality(at) => write!(formatter, "the legality of {at} is judged wrongly"),
            Self::Unmake(at) => write!(formatter, "unmaking {at} does not restore the board"),
        }
    }
}

impl Error for Fault {}

fn squares() -> impl Iterator<Item = Square> {
    (0..64).map(Square::from_index)
}

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

impl Engine {
    /// Checks this position, and all within `depth` plies of it. The engine is left as it was.
    pub fn audit(&mut self, depth: u8) -> Result<(), Fault> {
        let mut copy = self.clone();
        copy.recount_evaluation();
        copy.audit_node(depth.min(MAX_PERFT_DEPTH))
    }

    fn audit_node(&mut self, depth: u8) -> Result<(), Fault> {
        self.audit_state()?;
        // How often the picker gives each move, by origin byte and square reached.
        let mut given = [[0u8; 64]; 256];
        let forcing = self.tally_forcing_moves();
        self.picker.forget_hash_move(self.position.ply);
        self.start_moves();
        while self.next_move(true) {
            given[usize::from(self.position.origin.0)][usize::from(self.position.to.index())] += 1;
        }
        for origin in (0..=u8::MAX).map(Origin) {
            let own = self.position.board[origin.square()].is_of(self.position.us);
            if !own
                && [&given, &forcing].iter().all(|tally| tally[usize::from(origin.0)] == [0; 64])
            {
                continue;
            }
            for to in squares() {
                self.position.hold(origin, to);
                let possible = self.position.is_pseudo_legal();
                let times = given[usize::from(origin.0)][usize::from(to.index())];
                let position = &self.position;
                let in_passing = to == position.passant[position.ply]
                    && to != NO_PASSANT
                    && position.board[position.from].is(Role::Pawn);
                let forces =
                    possible && !origin.underpromotes() && (in_passing || !position.is_quiet());
                let times_forcing = forcing[usize::from(origin.0)][usize::from(to.index())];
                if times != u8::from(possible) || times_forcing != u8::from(forces) {
                    return Err(Fault::Generation(self.position.export(origin, to)));
                }
                if possible && depth != 0 {
                    self.audit_move(depth)?;
                }
            }
        }
        Ok(())
    }

    /// How often quiescence is offered each move, before it prunes any.
    fn tally_forcing_moves(&mut self) -> [[u8; 64]; 256] {
        let mut given = [[0; 64]; 256];
        let base = self.position.top;
        self.position.least_gain = 0;
        self.position.push_forcing_moves();
        while self.position.top != base {
            self.position.pop();
            given[usize::from(self.position.origin.0)][usize::from(self.position.to.index())] += 1;
        }
        given
    }

    fn audit_move(&mut self, depth: u8) -> Result<(), Fault> {
        let position = &mut self.position;
        let (board, name) = (position.board, position.export(position.origin, position.to));
        let safe = position.is_safe();
        position.make();
        let exposed = position.is_attacked(position.king(position.us.other()), position.us);
        let castles = position.special == crate::board::state::Special::Castling;
        require(safe != exposed || castles && !safe, Fault::Legality(name))?;
        if safe {
            position.update_key();
            self.evaluate_after_move();
            require(self.standing(0) == self.evaluate().0, Fault::Evaluation)?;
            self.audit_node(depth - 1)?;
        }
        self.position.unmake();
        require(self.position.board == board, Fault::Unmake(name))
    }

    fn audit_state(&self) -> Result<(), Fault> {
        let (position, ply) = (&self.position, self.position.ply);
        let mut recount = position.clone();
        recount.recount_key();
        require(recount.key() == position.key(), Fault::Key)?;
        recount.find_checker();
        require(recount.checker[ply] == position.checker[ply], Fault::Check)?;
        require(recount.count_pieces().is_ok(), Fault::PieceList)?;
        recount.list_pieces();
        let listed =
            squares().filter(|&square| position.board[square] != Piece::NONE).all(|square| {
                let slot = position.slots[square];
                position.squares[slot] == square
                    && position.reaches[slot] == recount.reaches[recount.slots[square]]
            });
        let counted = recount.counts.0[1..] == position.counts.0[1..];
        require(listed && counted && recount.force == position.force, Fault::PieceList)
    }
}
