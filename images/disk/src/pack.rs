//! Self-extracting programs.
//!
//! The file is the unpacker, then one ZX0 stream for each segment, each followed by the address at
//! which its segment ends. Streams are read backwards, last first, so a segment can grow
//! over its own stream and reach the very top of memory. `unpack/zx0.inc` is the reader.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use crate::{Error, fit, put, word};

/// The unpacker ends in three words that are filled in here: the address to which it moves the
/// streams, their length, and the program's entry.
const PARAMETER_BYTES: usize = 6;

/// The unpacker needs the two pages below this.
const LOWEST_ADDRESS: usize = 0x200;

/// Bytes that belong at an address.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    /// Where the first byte goes.
    pub address: u16,
    /// The contents.
    pub bytes: &'a [u8],
}

/// A program in one piece.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// Where the first byte goes.
    pub address: u16,
    /// Where it starts running.
    pub entry: u16,
    /// The contents.
    pub bytes: &'a [u8],
}

impl Segment<'_> {
    pub(crate) fn start(&self) -> usize {
        self.address.into()
    }

    pub(crate) fn end(&self) -> usize {
        self.start() + self.bytes.len()
    }
}

/// Packs `segments` behind `unpacker`. The result is loaded at the unpacker's address.
///
/// The last segment is unpacked first. A segment may overlap its own stream and those after it.
/// If the first starts too low for that, the unpacker is told to move the streams down.
///
/// # Errors
///
/// If a segment is empty, leaves memory, or would overwrite streams that are still to be read.
pub fn self_extracting(
    unpacker: Segment,
    segments: &[Segment],
    entry: u16,
) -> Result<Vec<u8>, Error> {
    let parameters = (unpacker.bytes.len().checked_sub(PARAMETER_BYTES))
        .ok_or(Error::Layout("the unpacker must end in six bytes of parameters"))?;
    if segments.is_empty() || segments.iter().any(|segment| segment.bytes.is_empty()) {
        return Err(Error::Layout("there is nothing to pack in a segment; leave it out"));
    }
    let mut streams = Vec::new();
    let mut home = unpacker.end();
    for segment in segments {
        fit("a segment", segment.bytes.len(), 0x1_0000 - segment.start())?;
        let (stream, margin) = compress(segment.bytes);
        if streams.is_empty() && segment.end() > home {
            home = home.min(segment.start().saturating_sub(margin));
        }
        if segment.end() > home && home + streams.len() + margin > segment.start() {
            return Err(Error::Layout("a segment would overwrite packed data; move it up"));
        }
        streams.extend(stream);
        streams.extend(word(segment.end()));
    }
    if home < LOWEST_ADDRESS {
        return Err(Error::Layout(
            "the program starts too low to be unpacked in place; move it up",
        ));
    }
    fit("the packed program", streams.len(), 0x1_0000_usize.saturating_sub(unpacker.end()))?;
    let mut file = [unpacker.bytes, &streams].concat();
    put(
        &mut file,
        parameters,
        [word(home), word(streams.len()), entry.to_le_bytes()].as_flattened(),
    );
    Ok(file)
}

/// One segment by itself, as `unpack/fetch.inc` reads it: its stream, then the address of its end.
///
/// # Errors
///
/// If the segment is empty or leaves memory.
pub fn packed_segment(segment: Segment) -> Result<Vec<u8>, Error> {
    if segment.bytes.is_empty() {
        return Err(Error::Layout("there is nothing to pack in a segment; leave it out"));
    }
    fit("a segment", segment.bytes.len(), 0x1_0000 - segment.start())?;
    Ok([&compress_anew(segment.bytes).0[..], &word(segment.end())].concat())
}

/// A stream to be read backwards, and how far below its output it must start.
type Stream = (Vec<u8>, usize);

fn compress(bytes: &[u8]) -> Stream {
    // A program is packed for its own file and again for its disk, and each time takes seconds.
    static RECENT: Mutex<VecDeque<(Vec<u8>, Stream)>> = Mutex::new(VecDeque::new());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, stream)) = recent().iter().find(|(earlier, _)| earlier == bytes) {
        return stream.clone();
    }
    let stream = compress_anew(bytes);
    let mut recent = recent();
    recent.truncate(3);
    recent.push_front((bytes.to_vec(), stream.clone()));
    stream
}

fn compress_anew(bytes: &[u8]) -> Stream {
    let reversed: Vec<u8> = bytes.iter().rev().copied().collect();
    // The full 32 KB window takes twenty times as long, which every build would pay.
    let mut packed =
        zx0::Compressor::new().backwards_mode(true).quick_mode(true).compress(&reversed);
    packed.output.reverse();
    (packed.output, packed.delta)
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNPACKER: Segment = Segment { address: 0x2000, bytes: &[0xEA; 16] };

    /// The first parameter, after packing noise of these lengths at these addresses.
    fn home(places: &[(u16, usize)]) -> Result<u16, Error> {
        let mut random = fastrand::Rng::with_seed(1);
        let noise: Vec<u8> = (0..0x3000).map(|_| random.u8(..)).collect();
        let segment =
            |&(address, length): &(u16, usize)| Segment { address, bytes: &noise[..length] };
        let file = self_extracting(UNPACKER, &places.iter().map(segment).collect::<Vec<_>>(), 0)?;
        Ok(u16::from_le_bytes([file[10], file[11]]))
    }

    #[test]
    fn streams_move_only_when_the_first_segment_would_overrun_them() {
        assert_eq!(home(&[(0x0200, 0x100), (0xFF00, 0x100)]), Ok(0x2010));
        assert!((0x1E00..0x1F00).contains(&home(&[(0x1F00, 0x200)]).unwrap()));
    }

    #[test]
    fn a_layout_that_cannot_work_is_refused() {
        assert!(matches!(home(&[(0x8000, 0x200), (0x2100, 0x10)]), Err(Error::Layout(_))));
        assert!(matches!(home(&[(0x0200, 0x3000)]), Err(Error::Layout(_))));
        assert!(matches!(home(&[(0xFF00, 0x101)]), Err(Error::TooLarge { .. })));
        assert!(matches!(home(&[(0x4000, 0)]), Err(Error::Layout(_))));
    }
}
