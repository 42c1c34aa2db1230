//! Perfect play with up to four men, of which one may be a pawn, by retrograde analysis.
//!
//! A table holds every placing of the kings and pieces, with the pawn on one square. A capture or a
//! pawn move leads into another table, which is computed when it is first needed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Rank, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_pawn_quiets, get_rook_moves,
};

/// The result for the side to move, with the plies to the next mate, capture or pawn move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Loss(u8),
    Draw,
    Win(Reverse<u8>),
}

impl Value {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub(crate) fn sign(self) -> i8 {
        self.cmp(&Self::Draw) as i8
    }

    /// The value of a move that leads to a position of this value.
    fn earlier(self, converts: bool) -> Self {
        let more = |plies| if converts { 1 } else { plies + 1 };
        match self {
            Self::Loss(plies) => Self::Win(Reverse(more(plies))),
            Self::Draw => Self::Draw,
            Self::Win(Reverse(plies)) => Self::Loss(more(plies)),
        }
    }
}

#[derive(Clone, Copy)]
struct Man {
    piece: Piece,
    color: Color,
    square: Square,
}

impl Man {
    /// A number that is not 0, and is greater for a stronger piece.
    fn code(&self) -> u64 {
        1 << 10 | (self.piece as u64) << 7 | (self.color as u64) << 6 | self.square as u64
    }

    fn attacks(self, occupied: BitBoard) -> BitBoard {
        let square = self.square;
        match self.piece {
            Piece::Pawn => get_pawn_attacks(square, self.color),
            Piece::Knight => get_knight_moves(square),
            Piece::Bishop => get_bishop_moves(square, occupied),
            Piece::Rook => get_rook_moves(square, occupied),
            Piece::Queen => get_bishop_moves(square, occupied) | get_rook_moves(square, occupied),
            Piece::King => get_king_moves(square),
        }
    }
}

#[derive(Clone, Copy)]
struct Placing {
    men: [Option<Man>; 4],
    side: Color,
}

impl Placing {
    fn men(&self) -> impl Iterator<Item = &Man> {
        self.men.iter().flatten()
    }

    fn occupied(&self) -> BitBoard {
        self.men().fold(BitBoard::EMPTY, |all, man| all | man.square.bitboard())
    }

    fn pawn(&self) -> Option<Square> {
        self.men().find(|man| man.piece == Piece::Pawn).map(|man| man.square)
    }

    fn is_in_check(&self, color: Color) -> bool {
        let king = self.men().find(|man| man.piece == Piece::King && man.color == color);
        let (king, occupied) = (king.expect("no king is taken").square, self.occupied());
        self.men().any(|man| man.color != color && man.attacks(occupied).has(king))
    }

    /// The same position with the kings first, the strongest piece White's, and the pawn last and
    /// on the queen's side.
    fn normal(mut self) -> Self {
        let strongest =
            self.men().filter(|man| man.piece != Piece::King).max_by_key(|it| it.code());
        let turns = strongest.is_some_and(|man| man.color == Color::Black);
        let mirrors = self.pawn().is_some_and(|pawn| pawn.file() as u8 >= 4);
        for man in self.men.iter_mut().flatten() {
            if turns {
                (man.color, man.square) = (!man.color, man.square.flip_rank());
            }
            if mirrors {
                man.square = man.square.flip_file();
            }
        }
        self.side = if turns { !self.side } else { self.side };
        self.men.sort_by_key(|man| Reverse(man.map(|man| man.code())));
        self
    }

    /// What all the placings of a table share.
    fn table(&self) -> u64 {
        let shared = |man: &Man| man.code() | if man.piece == Piece::Pawn { 0 } else { 63 };
        self.men().fold(0, |key, man| key << 11 | shared(man))
    }
}

/// How a table's placings are numbered: six bits for each man but the pawn, and one for the side.
#[derive(Clone, Copy)]
struct Numbering {
    /// Any placing of the table.
    material: Placing,
    mobile: usize,
    is_pawnless: bool,
}

impl Numbering {
    fn new(material: Placing) -> Self {
        let mobile = material.men().filter(|man| man.piece != Piece::Pawn).count();
        Self { material, mobile, is_pawnless: material.pawn().is_none() }
    }

    fn shift(&self, man: usize) -> usize {
        1 + 6 * (self.mobile - 1 - man)
    }

    /// Without a pawn, the board is mirrored until the first king is in a1's quarter.
    fn folded(&self, number: usize) -> usize {
        let king = if self.is_pawnless { number >> self.shift(0) } else { 0 };
        let mirror = 7 * (king >> 2 & 0o11);
        number ^ (mirror * (0o1010101 >> (6 * (4 - self.mobile)))) << 1
    }

    fn number(&self, placing: &Placing) -> usize {
        let squares =
            placing.men().take(self.mobile).fold(0, |n, man| n << 6 | man.square as usize);
        self.folded(squares << 1 | placing.side as usize)
    }

    fn placing(&self, number: usize) -> Placing {
        let mut placing = Placing { side: Color::index(number & 1), ..self.material };
        for (index, man) in placing.men.iter_mut().flatten().take(self.mobile).enumerate() {
            man.square = Square::index(number >> self.shift(index) & 63);
        }
        placing
    }

    /// Visits what `color`'s moves that neither capture nor move a pawn lead to, or come from.
    fn neighbours(&self, number: usize, color: Color, mut visit: impl FnMut(usize)) {
        let placing = self.placing(number);
        let occupied = placing.occupied();
        for (index, man) in placing.men().take(self.mobile).enumerate() {
            if man.color == color {
                let shift = self.shift(index);
                for to in man.attacks(occupied) - occupied {
                    visit(self.folded(number & !(63 << shift) ^ 1 | (to as usize) << shift));
                }
            }
        }
    }
}

/// The tables that have been computed. An impossible placing has no value.
#[derive(Default)]
pub(crate) struct Tablebase(BTreeMap<u64, (Numbering, Vec<Option<Value>>)>);

impl Tablebase {
    /// The value of a position, with no regard to castling or to the fifty moves.
    pub(crate) fn value(&mut self, board: &Board) -> Value {
        assert!(board.occupied().len() <= 4 && board.pieces(Piece::Pawn).len() <= 1, "{board}");
        let man = |square| {
            Some(Man { piece: board.piece_on(square)?, color: board.color_on(square)?, square })
        };
        let mut squares = board.occupied().into_iter();
        let men = [(); 4].map(|()| squares.next().and_then(man));
        self.probe(Placing { men, side: board.side_to_move() }).expect("a board is legal")
    }

    /// The quickest way to win, a way to draw, or the slowest way to lose.
    pub(crate) fn best_move(&mut self, board: &Board, random: &mut fastrand::Rng) -> Option<Move> {
        let mut moves = Vec::new();
        board.generate_moves(|set| {
            moves.extend(set);
            false
        });
        random.shuffle(&mut moves);
        moves.into_iter().max_by_key(|&chosen| {
            let mut next = board.clone();
            next.play_unchecked(chosen);
            self.value(&next).earlier(next.halfmove_clock() == 0)
        })
    }

    fn probe(&mut self, placing: Placing) -> Option<Value> {
        let placing = placing.normal();
        if let Some((numbering, values)) = self.0.get(&placing.table()) {
            return values[numbering.number(&placing)];
        }
        let numbering = Numbering::new(placing);
        let values = self.compute(&numbering);
        let value = values[numbering.number(&placing)];
        self.0.insert(placing.table(), (numbering, values));
        value
    }

    /// The value of the best legal capture or pawn move.
    fn best_conversion(&mut self, placing: &Placing) -> Option<Value> {
        let (occupied, mut best) = (placing.occupied(), None);
        for (index, man) in placing.men().enumerate().filter(|(_, it)| it.color == placing.side) {
            let mut targets = man.attacks(occupied) & occupied;
            if man.piece == Piece::Pawn {
                targets |= get_pawn_quiets(man.square, man.color, occupied);
            }
            for square in targets {
                if placing.men().any(|it| it.square == square && it.color == man.color) {
                    continue;
                }
                let last = Rank::Eighth.relative_to(man.color);
                let promotes = man.piece == Piece::Pawn && square.rank() == last;
                let own = man.piece as usize;
                for &piece in &Piece::ALL[if promotes { 1..5 } else { own..own + 1 }] {
                    let mut men = placing.men.map(|it| it.filter(|it| it.square != square));
                    men[index] = Some(Man { piece, square, ..*man });
                    let value = self.probe(Placing { men, side: !placing.side });
                    best = best.max(value.map(|value| value.earlier(true)));
                }
            }
        }
        best
    }

    fn compute(&mut self, numbering: &Numbering) -> Vec<Option<Value>> {
        let is_possible = |number| {
            numbering.folded(number) == number && {
                let placing = numbering.placing(number);
                placing.occupied().len() as usize == placing.men().count()
                    && !placing.is_in_check(!placing.side)
            }
        };
        let size = (if numbering.is_pawnless { 32 } else { 64 }) << numbering.shift(0);
        let mut values = Vec::from_iter((0..size).map(|it| is_possible(it).then_some(Value::Draw)));

        // Each placing's moves that are not yet known to lose, and the placings decided at each ply.
        let mut hopes = vec![0u8; size];
        let mut decided = [Vec::new(), Vec::new()];
        for number in 0..size {
            if values[number].is_none() {
                continue;
            }
            let placing = numbering.placing(number);
            let conversion = self.best_conversion(&placing);
            let mut count = u8::from(conversion == Some(Value::Draw));
            numbering
                .neighbours(number, placing.side, |it| count += u8::from(values[it].is_some()));
            hopes[number] = count;
            if conversion > Some(Value::Draw) || count == 0 && conversion.is_some() {
                values[number] = conversion;
                decided[1].push(number);
            } else if count == 0 && placing.is_in_check(placing.side) {
                values[number] = Some(Value::Loss(0));
                decided[0].push(number);
            }
        }

        while decided.iter().any(|numbers| !numbers.is_empty()) {
            for number in std::mem::take(&mut decided[0]) {
                let value = values[number].expect("it is possible").earlier(false);
                numbering.neighbours(number, !Color::index(number & 1), |earlier| {
                    if values[earlier] == Some(Value::Draw) {
                        hopes[earlier] -= 1;
                        if value > Value::Draw || hopes[earlier] == 0 {
                            values[earlier] = Some(value);
                            decided[1].push(earlier);
                        }
                    }
                });
            }
            decided.swap(0, 1);
        }
        values
    }
}
