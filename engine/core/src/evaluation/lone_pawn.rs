//! King and pawn against king, exactly, in a hundredth of a bitbase's room.
//!
//! With the pawn's side to move, a tree of questions gives the result. Each compares two measures,
//! such as the kings' distances from two squares; the first is the rule of the square. The tree was
//! grown from the tablebase, each question being the one that best parts the wins from the draws.
//! The gate proves it for every position.

use crate::board::geometry::{KING_STEPS, STEPS, distance};
use crate::board::state::State;
use crate::board::types::{Role, Side, Square};
use crate::column::Column;

/// The least worth of a lone pawn that wins.
pub(crate) const PAWN_WINS: u8 = 128;

// The pawn moves up the board, which is mirrored so that the bare king is not on its left. A king's
// place is then a square of a larger board, on which the pawn stands at `MIDDLE`.
const MIDDLE: u8 = 0x77;

// The measures. Those of a king are of the pawn's own on the left of a question, and of the bare
// king on the right.
const ZERO: u8 = 0;
/// The pawn's rank and file, from 0.
const RANK: u8 = 1;
const FILE: u8 = 2;
/// The files between the pawn and the nearer edge.
const EDGE: u8 = 3;
/// The moves in which the pawn promotes.
const TOGO: u8 = 4;
/// The king's file and rank on the larger board.
const FILES: u8 = 5;
const RANKS: u8 = 6;

/// The king's distance from the square that lies so far to the right of the pawn, and above it.
const fn near(files: i8, ranks: i8) -> u8 {
    MIDDLE.wrapping_add_signed(16 * ranks + files)
}

/// The same for a square on the fifth to eighth rank.
const fn rank(files: i8, rank: u8) -> u8 {
    (7 + rank) << 4 | 7u8.wrapping_add_signed(files)
}

const WIN: u8 = 0x80;
const DRAW: u8 = 0xFF;

/// Two measures and a margin; the next question if the first less the second is below the margin;
/// and the next if it is not.
const QUESTIONS: &[(u8, u8, i8, u8, u8)] = &[
    (TOGO, rank(0, 8), 0, 1, 4),
    (RANK, near(1, 1), 5, WIN, 2),
    (rank(1, 8), near(-2, 1), -2, 3, WIN),
    (ZERO, FILE, 0, WIN, DRAW),
    (near(0, 2), near(-3, 0), -1, 5, 55),
    (near(-2, 1), rank(-2, 5), -1, 6, 14),
    (ZERO, FILE, 0, 7, 10),
    (FILE, TOGO, 4, WIN, 8),
    (near(1, 3), near(3, 3), 1, WIN, 9),
    (near(-3, 0), ZERO, 2, WIN, DRAW),
    (rank(0, 7), rank(2, 8), 1, 11, DRAW),
    (near(2, 2), near(-1, 4), -1, WIN, 12),
    (near(3, 2), rank(-1, 7), 0, 13, DRAW),
    (near(-3, -2), near(3, 0), 3, DRAW, WIN),
    (near(-1, 2), near(0, 1), 1, 15, 30),
    (ZERO, EDGE, 0, 16, 24),
    (near(1, 2), near(-1, 1), -1, WIN, 17),
    (near(-2, 3), near(1, 4), 3, 18, DRAW),
    (near(0, -1), near(2, -1), 3, 19, 23),
    (near(-3, 1), near(-3, 1), 0, WIN, 20),
    (rank(-1, 7), rank(-2, 5), -1, WIN, 21),
    (near(3, 3), near(-3, 4), 0, 22, DRAW),
    (near(-1, -2), rank(2, 6), 2, WIN, DRAW),
    (ZERO, RANK, -1, DRAW, WIN),
    (rank(0, 8), rank(0, 7), 0, 25, 29),
    (rank(2, 5), near(-2, 4), -2, WIN, 26),
    (near(0, 0), near(0, 0), 2, 27, 28),
    (rank(1, 8), rank(0, 8), -1, WIN, DRAW),
    (RANK, rank(-2, 8), -3, WIN, DRAW),
    (ZERO, RANK, -4, WIN, DRAW),
    (near(3, 1), rank(3, 6), 2, 31, DRAW),
    (rank(3, 7), near(2, -2), 1, 32, DRAW),
    (near(3, 0), rank(-2, 5), 1, 33, DRAW),
    (near(1, 3), near(2, 4), 3, 34, 53),
    (EDGE, ZERO, 1, 35, 40),
    (TOGO, rank(2, 7), 2, 36, DRAW),
    (near(2, 0), RANKS, -3, 37, DRAW),
    (near(1, 2), rank(-1, 5), -1, WIN, 38),
    (near(1, -1), near(2, 4), 1, 39, WIN),
    (near(1, 1), near(-3, -2), -3, WIN, DRAW),
    (near(3, 3), near(3, 0), -1, WIN, 41),
    (RANKS, RANKS, -3, DRAW, 42),
    (ZERO, near(2, -1), -3, 43, 46),
    (near(0, 3), near(-2, 2), -1, 44, WIN),
    (near(2, 4), RANKS, -6, 45, WIN),
    (ZERO, RANK, -3, WIN, DRAW),
    (TOGO, rank(3, 6), 3, 47, DRAW),
    (near(-2, -1), rank(-3, 7), 0, 48, 50),
    (rank(2, 6), near(-1, 4), -1, 49, DRAW),
    (near(0, -2), near(3, -2), 4, WIN, DRAW),
    (ZERO, near(3, 4), -3, DRAW, 51),
    (near(3, 1), rank(1, 8), -1, WIN, 52),
    (ZERO, RANK, -4, WIN, DRAW),
    (rank(0, 7), rank(-3, 7), -2, 54, DRAW),
    (ZERO, FILE, 0, WIN, DRAW),
    (near(-3, 4), rank(-1, 5), 4, 56, DRAW),
    (near(2, 0), near(-3, -1), 1, 57, DRAW),
    (rank(0, 7), rank(0, 7), 2, 58, 63),
    (ZERO, EDGE, 0, 59, DRAW),
    (near(-3, 2), near(0, 2), 3, WIN, 60),
    (near(-1, 2), near(3, 4), 1, 61, WIN),
    (near(0, -2), rank(-1, 8), 1, DRAW, 62),
    (rank(0, 5), near(0, 2), 2, WIN, DRAW),
    (near(0, 1), near(2, 4), 0, 64, DRAW),
    (near(-3, 0), near(-3, -2), 0, 65, DRAW),
    (ZERO, FILE, 0, WIN, DRAW),
];

/// `QUESTIONS`, as a column for each field.
static TREE: [Column<u8, { QUESTIONS.len() }>; 5] = {
    let mut tree = [Column::of(0); 5];
    let mut at = 0;
    while at < QUESTIONS.len() {
        let (own, other, margin, below, above) = QUESTIONS[at];
        (tree[0].0[at], tree[1].0[at], tree[2].0[at]) = (own, other, margin as u8);
        (tree[3].0[at], tree[4].0[at]) = (below, above);
        at += 1;
    }
    tree
};

#[inline(never)]
fn measure(measure: u8, king: u8, pawn: Square) -> u8 {
    match measure {
        ZERO => 0,
        RANK => pawn.rank(),
        FILE => pawn.file(),
        EDGE => pawn.file().min(pawn.file() ^ 7),
        TOGO => (pawn.rank() ^ 7).min(5),
        FILES => king & 15,
        RANKS => king >> 4,
        7..0xC0 => distance(Square(king), Square(measure)),
        _ => distance(Square(king), Square(measure - 0x10 - (pawn.0 & 0x70))),
    }
}

impl State {
    /// The worth of a lone pawn to its owner. Only a win gets `PAWN_WINS` or more.
    #[inline(always)]
    pub(super) fn lone_pawn(&self, owner: Side) -> u8 {
        let pawn = self.find(owner.piece(Role::Pawn));
        let nearness = 7 - distance(self.king(owner), pawn.plus(owner.forward()));
        if !self.pawn_wins(owner, pawn) {
            return nearness;
        }
        // A pawn that may advance without giving up the win has made progress.
        PAWN_WINS + nearness + (if owner == Side::WHITE { pawn.0 } else { !pawn.0 } & 0x70)
    }

    /// Whether the men are a king and a pawn against a king.
    #[inline(never)]
    pub fn is_lone_pawn(&self) -> bool {
        self.material(Side::WHITE) + self.material(Side::BLACK) == 1
    }

    /// The score of the side to move, if they are.
    #[inline(always)]
    pub fn lone_pawn_score(&self) -> Option<i16> {
        self.is_lone_pawn().then(|| self.judge_ending(0))
    }

    #[inline(always)]
    fn pawn_wins(&self, owner: Side, pawn: Square) -> bool {
        let enemy = self.king(owner.other());
        if self.us == owner {
            return self.wins_with_the_move(pawn, enemy);
        }
        let (mut run, mut wins) = (KING_STEPS, false);
        loop {
            run = self.safe_king_step(run);
            if STEPS[run] == 0 {
                return wins;
            }
            let to = enemy.plus(STEPS[run]);
            if to == pawn || !self.wins_with_the_move(pawn, to) {
                return false;
            }
            (run, wins) = (run + 1, true);
        }
    }

    /// Whether the pawn would win with its side to move, and the bare king on `enemy`.
    #[inline(never)]
    fn wins_with_the_move(&self, pawn: Square, enemy: Square) -> bool {
        let owner = self.board[pawn].side();
        let guard = self.king(owner);
        let mut turn = if owner == Side::WHITE { 0 } else { 0x70 };
        if (if enemy.file() == pawn.file() { guard } else { enemy }).file() < pawn.file() {
            turn |= 7;
        }
        let pawn = Square(pawn.0 ^ turn);
        let place = |king: Square| (king.0 ^ turn) + (MIDDLE - pawn.0);
        let (guard, enemy) = (place(guard), place(enemy));
        let mut at = 0;
        while at < WIN {
            let other = measure(TREE[1][at], enemy, pawn).wrapping_add(TREE[2][at]);
            let is_below = (measure(TREE[0][at], guard, pawn).wrapping_sub(other) as i8) < 0;
            at = if is_below { TREE[3][at] } else { TREE[4][at] };
        }
        at == WIN
    }
}
