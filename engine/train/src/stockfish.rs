//! Scores from the network inside Stockfish 15.1, without any search: about a million a second.
//!
//! That network has a row of 1,024 words for each piece, square and place of the viewer's king.
//! Each side's sums are multiplied in pairs, and go through one of eight stacks of three small
//! layers. A second, linear sum is added to the result. Its weights are read from the user's copy.

use std::array::from_fn;
use std::path::Path;

use anyhow::{Context, Result};
use cozy_chess::BitBoard;

/// How the network begins: its format's version, and a hash of its shape.
const HEADER: [u8; 8] = [0x20, 0x2F, 0xF3, 0x7A, 0xF2, 0x2E, 0x10, 0x1C];
/// Each side's pawns to queens in turn, and both kings together.
const PLANES: usize = 11;
const KING_PLACES: usize = 32;
const ROWS: usize = KING_PLACES * PLANES * 64;
const WIDTH: usize = 1024;
/// One for each four pieces on the board.
const STACKS: usize = 8;
/// The network's value that Stockfish prints as a pawn.
const PAWN: i32 = 361;

struct Layer<const OUTPUTS: usize, const INPUTS: usize> {
    biases: [i32; OUTPUTS],
    weights: Vec<[i16; INPUTS]>,
}

impl<const OUTPUTS: usize, const INPUTS: usize> Layer<OUTPUTS, INPUTS> {
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let biases = integers(bytes.split_off(..4 * OUTPUTS)?);
        let weights = bytes.split_off(..OUTPUTS * INPUTS)?.as_chunks().0;
        let row = |row: &[u8; INPUTS]| row.map(|byte| byte.cast_signed().into());
        Some(Self { biases, weights: weights.iter().map(row).collect() })
    }

    #[inline]
    fn apply(&self, inputs: &[i16; INPUTS]) -> [i32; OUTPUTS] {
        let product = |(&input, &weight): (&i16, &i16)| i32::from(input) * i32::from(weight);
        let sum = |row: &[i16; INPUTS]| inputs.iter().zip(row).map(product).sum::<i32>();
        from_fn(|output| self.biases[output] + sum(&self.weights[output]))
    }
}

fn integers<const N: usize>(bytes: &[u8]) -> [i32; N] {
    from_fn(|index| i32::from_le_bytes(bytes.as_chunks().0[index]))
}

/// The sums of one view of a position. The next is found from them by what has changed.
#[derive(Clone)]
struct Sums {
    planes: [u64; PLANES],
    lanes: [i16; WIDTH],
    linear: [i32; STACKS],
}

type Stack = (Layer<16, WIDTH>, Layer<32, 32>, Layer<1, 32>);

/// The network.
pub(crate) struct Stockfish {
    rows: Vec<[i16; WIDTH]>,
    linear: Vec<[i32; STACKS]>,
    stacks: Vec<Stack>,
    /// The last sums for each colour and square of the viewer's king.
    sums: Vec<Sums>,
}

impl Stockfish {
    /// Finds the network in Stockfish's program, or in its `.nnue` file.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
        (0..bytes.len())
            .find_map(|at| Self::parse(bytes[at..].strip_prefix(&HEADER)?))
            .with_context(|| format!("{name} does not hold the network of Stockfish 15.1"))
    }

    /// Reads what follows the header. Each part begins with a hash, which is skipped.
    fn parse(mut bytes: &[u8]) -> Option<Self> {
        let [description] = integers(bytes.split_off(..4)?);
        bytes.split_off(..usize::try_from(description).ok().filter(|&n| n < 1000)? + 4)?;
        let words = |row: &[u8]| from_fn(|index| i16::from_le_bytes(row.as_chunks().0[index]));
        let lanes = words(bytes.split_off(..2 * WIDTH)?);
        let rows = bytes.split_off(..2 * WIDTH * ROWS)?.chunks(2 * WIDTH).map(words).collect();
        let linear = bytes.split_off(..4 * STACKS * ROWS)?.chunks(4 * STACKS).map(integers);
        let stack = |_| {
            bytes.split_off(..4)?;
            Some((Layer::take(&mut bytes)?, Layer::take(&mut bytes)?, Layer::take(&mut bytes)?))
        };
        let stacks = (0..STACKS).map(stack).collect::<Option<_>>()?;
        let empty = Sums { planes: [0; PLANES], lanes, linear: [0; STACKS] };
        Some(Self { rows, linear: linear.collect(), stacks, sums: vec![empty; 128] })
    }

    /// The sums as the side with this number sees the board: from its own end, with its king on the
    /// king's side.
    #[inline]
    fn view(&mut self, boards: &[u64; 12], side: usize) -> &Sums {
        let king = boards[6 * side + 5].trailing_zeros() as usize;
        let turn = (56 * side) ^ if king & 4 == 0 { 7 } else { 0 };
        let place = (7 - (king ^ turn) / 8) * 4 + 7 - (king ^ turn) % 8;
        let sums = &mut self.sums[64 * side + king];
        for (plane, known) in sums.planes.iter_mut().enumerate() {
            let now = match plane / 2 {
                5 => boards[5] | boards[11],
                role => boards[6 * (side ^ (plane % 2)) + role],
            };
            for square in BitBoard(std::mem::replace(known, now) ^ now) {
                let row = (place * PLANES + plane) * 64 + (square as usize ^ turn);
                let sign = if BitBoard(now).has(square) { 1 } else { -1 };
                for (lane, weight) in sums.lanes.iter_mut().zip(&self.rows[row]) {
                    *lane = lane.wrapping_add(weight.wrapping_mul(sign));
                }
                sums.linear =
                    from_fn(|at| sums.linear[at] + i32::from(sign) * self.linear[row][at]);
            }
        }
        sums
    }

    /// The network's own value for the side with the number `mover`.
    fn value(&mut self, boards: &[u64; 12], mover: usize) -> i32 {
        let stack = (boards.iter().map(|board| board.count_ones()).sum::<u32>() as usize - 1) / 4;
        let (mut products, mut linear) = ([0; WIDTH], 0);
        for (half, products) in products.chunks_mut(WIDTH / 2).enumerate() {
            let sums = self.view(boards, mover ^ half);
            let (left, right) = sums.lanes.split_at(WIDTH / 2);
            for (product, (&left, &right)) in products.iter_mut().zip(left.iter().zip(right)) {
                *product = (left.clamp(0, 127) * right.clamp(0, 127)) >> 7;
            }
            linear += [1, -1][half] * sums.linear[stack];
        }
        let (first, second, third) = &self.stacks[stack];
        let clip = |sum: i32| (sum >> 6).clamp(0, 127) as i16;
        let hidden = first.apply(&products);
        let bent = from_fn(|index| match index {
            ..15 => (i64::from(hidden[index]).pow(2) >> 19).min(127) as i16,
            15..30 => clip(hidden[index - 15]),
            _ => 0,
        });
        let [output] = third.apply(&second.apply(&bent).map(clip));
        (output + hidden[15] * 150 / 127 + linear / 2) / 16
    }

    /// Centipawns for the mover. As in Stockfish's search, they grow with the pieces on the board.
    pub fn score(&mut self, boards: &[u64; 12], mover: usize) -> i16 {
        let worths = [0, 800, 800, 1276, 2538, 0].into_iter().cycle();
        let officers: u32 =
            boards.iter().zip(worths).map(|(it, worth)| it.count_ones() * worth).sum();
        let scaled = self.value(boards, mover) * (1076 + 96 * officers as i32 / 5120) / 1024;
        (scaled * 92 / PAWN).clamp(-8000, 8000) as i16
    }
}

#[cfg(test)]
mod tests {
    use cozy_chess::{Board, Color, Piece};

    use super::*;
    use crate::generate::random_move;

    #[test]
    fn its_values_are_those_that_stockfish_prints() {
        let mut program = ferric_command::stockfish().unwrap();
        let mut network = Stockfish::read(program.get_program().as_ref()).unwrap();
        let (mut board, mut rng) = (Board::default(), fastrand::Rng::with_seed(2));
        let (mut input, mut values) = (String::new(), Vec::new());
        while let Some(next) = random_move(&board, &mut rng).filter(|_| values.len() < 150) {
            board.play(next);
            if board.checkers().is_empty() && rng.bool() {
                input += &format!("position fen {board}\neval\n");
                let kind = |k| board.colored_pieces(Color::index(k / 6), Piece::index(k % 6)).0;
                let mover = board.side_to_move() as usize;
                values.push(network.value(&from_fn(kind), mover) * [1, -1][mover]);
            }
        }
        let answer = ferric_command::converse(&mut program, &input).unwrap();
        let printed = answer.lines().filter(|line| line.ends_with("(white side)"));
        let printed = Vec::from_iter(printed.filter_map(|it| it.strip_prefix("NNUE evaluation ")));
        assert!(printed.len() == values.len() && values.len() > 20, "{answer}");
        for (line, value) in printed.into_iter().zip(values) {
            let pawns: f64 = line.split_whitespace().next().unwrap().parse().unwrap();
            assert!((pawns - f64::from(value) / f64::from(PAWN)).abs() < 0.01, "{value}: {line}");
        }
    }
}
