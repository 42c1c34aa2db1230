//! The network's weights, unpacked at compile time from the file that `ferric-train` writes.

use crate::column::Column;

/// Accumulator bytes for each side.
pub(crate) const LANES: usize = 16;

const FILE: &[u8] = include_bytes!("../../network.bin");
const MAGIC: &[u8] = b"ferric-network 2";
const CONSTANT_AT: usize = MAGIC.len();
const BIAS_AT: usize = CONSTANT_AT + 12;
const CURVES_AT: usize = BIAS_AT + LANES;
const ROWS_AT: usize = CURVES_AT + 4 * 256;
const ROW_BYTES: usize = (768 - 32) * LANES;

const _: () = {
    assert!(FILE.len() == ROWS_AT + ROW_BYTES, "network.bin has the wrong length");
    assert!(FILE[MAGIC.len() - 1] == MAGIC[MAGIC.len() - 1], "network.bin is not version 2");
};

const fn bytes<const N: usize>(at: usize) -> [u8; N] {
    *FILE.split_at(at).1.first_chunk().expect("the length has been checked")
}

/// One byte of the material value of each role, from pawn at 1.
const fn value_bytes(byte: usize) -> Column<u8, 7> {
    let mut column = [0; 7];
    let mut role = 1;
    while role <= 5 {
        column[role] = FILE[CONSTANT_AT + 2 * role + byte];
        role += 1;
    }
    Column(column)
}

/// Added to every score: the worth of the move.
pub(crate) const CONSTANT: i16 = i16::from_le_bytes(bytes(CONSTANT_AT));
/// The lanes of an empty board.
pub(crate) const BIAS: [u8; LANES] = bytes(BIAS_AT);
pub(crate) static VALUE_LOW: Column<u8, 7> = value_bytes(0);
pub(crate) static VALUE_HIGH: Column<u8, 7> = value_bytes(1);

/// Aligned, so that no look-up crosses a page and a row's address needs no carry.
#[repr(C, align(256))]
pub(crate) struct Weights {
    /// What a piece adds to the lanes: from the enemy's pawn to its king, then the viewer's; by
    /// file, then by rank. The viewer's king has only the king's side.
    pub rows: [u8; ROW_BYTES],
    /// What a lane is worth: for each half of the mover's lanes, then of the other side's. The
    /// first and the last are added to the score, and the others taken from it.
    pub curves: [Column<u8, 256>; 4],
}

pub(crate) static WEIGHTS: Weights = Weights {
    rows: bytes(ROWS_AT),
    curves: [
        Column(bytes(CURVES_AT)),
        Column(bytes(CURVES_AT + 256)),
        Column(bytes(CURVES_AT + 512)),
        Column(bytes(CURVES_AT + 768)),
    ],
};
