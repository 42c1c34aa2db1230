//! A network's file: a line with its version, little-endian 16-bit weights, and a CRC-32 of all that.
//!
//! The weights are the rows, the bias, and for each bucket the outputs of the mover's lanes, those
//! of the other side's, and a constant. Version 1 has 128 lanes, and one place for the king.

use alloc::vec::Vec;

use super::NetworkError;
use super::shape::{BUCKETS, LANES, PLACE_ROWS, PLACES, ROWS};

const FIRST_MAGIC: &[u8] = b"ferric-nnue 1\n";
const MAGIC: &[u8] = b"ferric-nnue 2\n";
const FIRST_LANES: usize = 128;
/// The length of a file of today's version, which is the longest.
pub(super) const FILE_BYTES: usize = file_bytes(ROWS, LANES);

const fn file_bytes(rows: usize, lanes: usize) -> usize {
    MAGIC.len() + 2 * ((rows + 1) * lanes + BUCKETS * (2 * lanes + 1)) + 4
}

/// The weights in a file of either version, in today's shape.
pub fn weights_in(file: &[u8]) -> Result<Vec<i16>, NetworkError> {
    let is_first = file.starts_with(FIRST_MAGIC);
    if !is_first && !file.starts_with(MAGIC) {
        return Err(NetworkError::Foreign);
    }
    if file.len() != if is_first { file_bytes(PLACE_ROWS, FIRST_LANES) } else { FILE_BYTES } {
        return Err(NetworkError::Length);
    }
    let (body, checksum) = file.split_at(file.len() - 4);
    if crc32fast::hash(body).to_le_bytes() != checksum {
        return Err(NetworkError::Checksum);
    }
    let words = body[MAGIC.len()..].as_chunks().0.iter();
    let weights = Vec::from_iter(words.map(|&word| i16::from_le_bytes(word)));
    Ok(if is_first { widen(&weights) } else { weights })
}

/// Gives every place the same rows, and adds lanes that do nothing.
fn widen(narrow: &[i16]) -> Vec<i16> {
    let padded = |rows: &[i16]| -> Vec<i16> {
        rows.chunks(FIRST_LANES).flat_map(|row| [row, &[0; LANES - FIRST_LANES]].concat()).collect()
    };
    let (rows, rest) = narrow.split_at(PLACE_ROWS * FIRST_LANES);
    let (bias, outputs) = rest.split_at(FIRST_LANES);
    let mut wide = padded(rows).repeat(PLACES);
    wide.extend(padded(bias));
    for output in outputs.chunks(2 * FIRST_LANES + 1) {
        wide.extend(padded(&output[..2 * FIRST_LANES]));
        wide.push(output[2 * FIRST_LANES]);
    }
    wide
}

/// The file that holds these weights.
#[cfg(any(test, feature = "train"))]
pub fn to_file(weights: &[i16]) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}
