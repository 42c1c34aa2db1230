//! The network's sizes and scales.

/// The places of the viewer's king that have rows of their own.
pub const PLACES: usize = 4;
/// The rows of one place: the viewer's roles and then the enemy's, on each square.
pub const PLACE_ROWS: usize = 768;
/// All rows.
pub const ROWS: usize = PLACES * PLACE_ROWS;
/// The width of each side's accumulator.
pub const LANES: usize = 256;
/// Sets of output weights.
pub const BUCKETS: usize = 8;
/// The value of a lane that is fully on.
pub const LANE_ONE: i32 = 255;
/// The output weight that stands for 1.
pub const OUTPUT_ONE: i32 = 64;
/// No output weight is larger, so that its product with a lane fits in 16 bits.
pub const MOST_OUTPUT: i16 = 127;
/// The centipawns that an output of 1 stands for.
pub const SCALE: i32 = 200;

/// The bucket of a position with this many pieces, kings included.
pub const fn bucket_of(pieces: usize) -> usize {
    (pieces - 1) / 4
}

/// The place of a king on this square, counted from its own end: castled, elsewhere on the first
/// rank, on the second, or further up.
pub const fn place_of(king: usize) -> usize {
    match king {
        0 | 1 | 6 | 7 => 0,
        2..6 => 1,
        8..16 => 2,
        _ => 3,
    }
}
