//! The rules for endings that both evaluations obey. Training games end before the mate, so neither
//! has learned how to force one, nor when a lead cannot win.

mod lone_pawn;

use cozy_chess::{BitBoard, Board, Color, File, Piece, Rank, Square};

use crate::exchange::WORTH;

const MINOR: i32 = WORTH[Piece::Knight as usize];
const ROOK: i32 = WORTH[Piece::Rook as usize];
const QUEEN: i32 = WORTH[Piece::Queen as usize];

/// Whether the game is drawn whatever a search might find: no mate is possible, or a lone pawn
/// cannot win.
#[inline]
pub(crate) fn is_drawn(board: &Board) -> bool {
    let men = board.occupied() - board.pieces(Piece::King);
    if men.len() == 1 && men == board.pieces(Piece::Pawn) {
        return !lone_pawn::wins(board);
    }
    men.len() == 1 && men == board.pieces(Piece::Knight)
        || men == board.pieces(Piece::Bishop) && is_of_one_shade(men)
}

/// Whether this `evaluation` is a rule's verdict of a draw. Nothing may be added to it: like positions
/// in which the defender has left its post are won, and would teach a search that this one is too.
#[inline]
pub(crate) fn is_book_draw(board: &Board, evaluation: i32) -> bool {
    let pawnless = |side| board.colored_pieces(side, Piece::Pawn).is_empty();
    board.occupied().len() <= 7 && evaluation.abs() <= 48 && Color::ALL.into_iter().any(pawnless)
}

fn is_of_one_shade(squares: BitBoard) -> bool {
    squares.is_subset(BitBoard::LIGHT_SQUARES) || squares.is_subset(BitBoard::DARK_SQUARES)
}

fn distance(a: Square, b: Square) -> i32 {
    (a.file() as i32 - b.file() as i32).abs().max((a.rank() as i32 - b.rank() as i32).abs())
}

/// What one side has.
struct Army {
    color: Color,
    king: Square,
    pawns: BitBoard,
    officers: BitBoard,
    /// The officers' worth.
    force: i32,
}

impl Army {
    fn of(board: &Board, color: Color) -> Self {
        let worth =
            |role| WORTH[role] * board.colored_pieces(color, Piece::index(role)).len() as i32;
        let (king, pawns) = (board.king(color), board.colored_pieces(color, Piece::Pawn));
        let officers = board.colors(color) - pawns - king.bitboard();
        Self { color, king, pawns, officers, force: (1..5).map(worth).sum() }
    }

    fn is_bare(&self) -> bool {
        (self.pawns | self.officers).is_empty()
    }

    fn goal(&self, pawn: Square) -> Square {
        Square::new(pawn.file(), Rank::Eighth.relative_to(self.color))
    }

    fn only_pawn(&self) -> Option<Square> {
        self.pawns.next_square().filter(|_| self.pawns.len() == 1)
    }
}

/// Corrects the side to move's `score` where a side has no pawns.
pub(crate) fn judge_ending(board: &Board, score: i32) -> i32 {
    let us = board.side_to_move();
    let (ours, theirs) = (Army::of(board, us), Army::of(board, !us));
    let we_lead = theirs.is_bare() || score >= 0 && !ours.is_bare();
    let (leader, trailer) = if we_lead { (&ours, &theirs) } else { (&theirs, &ours) };
    let won = if is_drawn(board) {
        0
    } else if let Some(pawn) = leader.only_pawn().filter(|_| board.occupied().len() == 3) {
        500 + 60 * pawn.rank().relative_to(leader.color) as i32 - 4 * distance(leader.king, pawn)
    } else if cannot_win(board, leader, trailer) {
        return score / 64;
    } else if is_likely_draw(leader, trailer) {
        return score / 8;
    } else if trailer.is_bare() && leader.force > MINOR {
        let material = leader.force + 150 * leader.pawns.len() as i32;
        1500 + material + mating_progress(board, leader, trailer)
    } else if board.occupied().len() == 4 && (leader.force, trailer.force) == (QUEEN, ROOK) {
        let rook = trailer.officers.next_square().unwrap_or(trailer.king);
        600 + mating_progress(board, leader, trailer) + 10 * distance(rook, trailer.king).min(3)
    } else {
        return score;
    };
    if we_lead { won } else { -won }
}

/// Whether the leader's men can force nothing.
fn cannot_win(board: &Board, leader: &Army, trailer: &Army) -> bool {
    let only = |role| leader.officers.is_subset(board.pieces(role));
    if let Some(pawn) = leader.pawns.next_square() {
        // No bishop can drive the king from a corner of the other shade.
        let corner = leader.goal(pawn);
        return matches!(pawn.file(), File::A | File::H)
            && leader.pawns.is_subset(pawn.file().bitboard())
            && only(Piece::Bishop)
            && leader
                .officers
                .iter()
                .all(|it| !is_of_one_shade(it.bitboard() | corner.bitboard()))
            && (distance(trailer.king, corner) <= 1
                || leader.pawns.iter().all(|pawn| is_blocked(pawn, leader, trailer)));
    }
    if let Some(pawn) = trailer.only_pawn().filter(|_| (leader.force, trailer.force) == (QUEEN, 0))
    {
        // A rook's or bishop's pawn that is about to promote is saved by stalemate.
        return matches!(pawn.file(), File::A | File::C | File::F | File::H)
            && distance(pawn, trailer.goal(pawn)) == 1
            && distance(trailer.king, pawn) <= 2
            && distance(leader.king, pawn) > 3;
    }
    only(Piece::Knight) && leader.officers.len() <= 2
        || only(Piece::Bishop) && is_of_one_shade(leader.officers)
}

/// Whether the trailer's king stands in the way of the leader's pawn.
fn is_blocked(pawn: Square, leader: &Army, trailer: &Army) -> bool {
    let to_go = |square| distance(square, leader.goal(pawn));
    trailer.king.file() == pawn.file() && to_go(trailer.king) < to_go(pawn)
}

/// Whether the books hold such an ending drawn, unless the search finds something.
fn is_likely_draw(leader: &Army, trailer: &Army) -> bool {
    let is_blocked = |pawn| is_blocked(pawn, leader, trailer);
    leader.pawns.is_empty() && leader.force - trailer.force <= MINOR
        || leader.force <= trailer.force && leader.only_pawn().is_some_and(is_blocked)
}

/// Grows as the losing king nears a corner in which it can be mated, and the other king nears it.
fn mating_progress(board: &Board, leader: &Army, trailer: &Army) -> i32 {
    let place = |square: Square| (square.file() as i32, square.rank() as i32);
    let ((file, rank), hunter) = (place(trailer.king), place(leader.king));
    let near = 14 - (file - hunter.0).abs() - (rank - hunter.1).abs();
    let bishops = board.pieces(Piece::Bishop);
    if leader.force == 2 * MINOR && bishops.len() == 1 {
        // A bishop mates only in the corners of its own shade.
        let file = if bishops.is_subset(BitBoard::LIGHT_SQUARES) { 7 - file } else { file };
        return 16 * near + 220 * (file + rank - 7).abs();
    }
    12 * near + 15 * ((2 * file - 7).abs() + (2 * rank - 7).abs())
}
