//! King and pawn against king, exactly: a bitbase that is computed when it is first needed.

use alloc::boxed::Box;
use alloc::vec::Vec;

use cozy_chess::{BitBoard, Board, Color, File, Piece, Rank, Square};
use cozy_chess::{get_king_moves, get_pawn_attacks};
use once_cell::race::OnceBox;

/// For each square of the pawn's king, the squares on which the bare king loses.
type Losses = [BitBoard; 64];

/// By the square of a white pawn, and then by the side to move.
static BITBASE: OnceBox<Vec<[Losses; 2]>> = OnceBox::new();

fn solve_all() -> Vec<[Losses; 2]> {
    let mut bitbase = vec![[[BitBoard::EMPTY; 64]; 2]; 56];
    for &pawn in Square::ALL[8..56].iter().rev() {
        bitbase[pawn as usize] = solve(pawn, &bitbase);
    }
    bitbase
}

/// Whether the pawn wins, on a board that holds nothing else but the kings.
pub(super) fn wins(board: &Board) -> bool {
    let pawn = board.pieces(Piece::Pawn).next_square().expect("there is a pawn");
    let owner = if board.colors(Color::White).has(pawn) { Color::White } else { Color::Black };
    let [pawn, guard, enemy] =
        [pawn, board.king(owner), board.king(!owner)].map(|square| square.relative_to(owner));
    let bitbase = BITBASE.get_or_init(|| Box::new(solve_all()));
    bitbase[pawn as usize][usize::from(board.side_to_move() != owner)][guard as usize].has(enemy)
}

/// The squares that a king on one of `squares` can step to.
fn steps(squares: BitBoard) -> BitBoard {
    let sideways = (squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1;
    let row = sideways | squares.0;
    BitBoard(sideways | row << 8 | row >> 8)
}

/// The squares on which the bare king loses to a move of the pawn.
fn lost_to_a_push(pawn: Square, guard: Square, bitbase: &[[Losses; 2]]) -> BitBoard {
    let (mut lost, mut free) = (BitBoard::EMPTY, BitBoard::FULL);
    let ranks = if pawn.rank() == Rank::Second { 2 } else { 1 };
    for to in (1..=ranks).map(|ranks| pawn.offset(0, ranks)).take_while(|&to| to != guard) {
        free -= to.bitboard();
        lost |= free
            & match to.rank() {
                Rank::Eighth if get_king_moves(guard).has(to) => BitBoard::FULL,
                Rank::Eighth => !get_king_moves(to),
                _ => bitbase[to as usize][1][guard as usize],
            };
    }
    lost
}

/// Works back from the pawn's moves, whose results `bitbase` has, until nothing changes.
fn solve(pawn: Square, bitbase: &[[Losses; 2]]) -> [Losses; 2] {
    let mut white = Square::ALL.map(|guard| lost_to_a_push(pawn, guard, bitbase));
    loop {
        let black = Square::ALL.map(|guard| {
            let apart = !(get_king_moves(guard) | guard.bitboard());
            let legal = apart - get_pawn_attacks(pawn, Color::White);
            let escapes = legal - (white[guard as usize] - pawn.bitboard());
            (steps(legal) - steps(escapes)) & apart
        });
        let before = white;
        for guard in Square::ALL {
            for to in get_king_moves(guard) - pawn.bitboard() {
                white[guard as usize] |= black[to as usize];
            }
        }
        if white == before {
            return [white, black];
        }
    }
}
