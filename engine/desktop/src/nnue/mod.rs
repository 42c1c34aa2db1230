//! The network: pieces on squares, seen from both sides, a squared clipped activation, and output
//! buckets.
//!
//! Each side sees the board from its own end, mirrored so that its king is on the king's side. The
//! place of that king chooses among four sets of rows.

mod accumulators;
pub(crate) mod file;
mod kernels;
pub(crate) mod shape;

use alloc::boxed::Box;
use alloc::sync::Arc;

use once_cell::race::OnceBox;

pub(crate) use accumulators::Accumulators;
use file::weights_in;
use kernels::Lanes;
use shape::{BUCKETS, LANES, MOST_OUTPUT, ROWS};

/// Why a file is not a network.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// It cannot be read.
    #[cfg(not(target_arch = "wasm32"))]
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is some other kind of file.
    #[error(
        "it is not a version 1 or 2 network of the desktop profile; `./x train desktop` makes one"
    )]
    Foreign,
    /// It was cut short, or has grown.
    #[error("it is not as many bytes long as its version is; copy it again")]
    Length,
    /// Its bytes have changed.
    #[error("it fails its checksum; copy it again")]
    Checksum,
    /// Its arithmetic would overflow.
    #[error("an output weight is beyond {MOST_OUTPUT}")]
    Weight,
}

struct Output {
    /// For the mover's lanes, and for the other side's.
    weights: [Lanes; 2],
    constant: i32,
}

/// A trained network.
pub struct Network {
    rows: Box<[Lanes; ROWS]>,
    bias: Lanes,
    outputs: [Output; BUCKETS],
}

impl Network {
    /// The network that is built into the program.
    pub fn built_in() -> Arc<Self> {
        static NETWORK: OnceBox<Arc<Network>> = OnceBox::new();
        let read = || {
            let network = Network::from_bytes(include_bytes!(env!("NETWORK")));
            Box::new(Arc::new(network.expect("the built-in network is sound")))
        };
        NETWORK.get_or_init(read).clone()
    }

    /// Reads a network's file.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn read(path: &std::path::Path) -> Result<Self, NetworkError> {
        use std::io::Read;
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(file::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Reads the bytes of a network's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let words = weights_in(bytes)?;
        let lanes = |at: usize| Lanes(*words[at..].first_chunk().expect("the length was checked"));
        let outputs = core::array::from_fn(|bucket| {
            let at = (ROWS + 1) * LANES + bucket * (2 * LANES + 1);
            Output {
                weights: [lanes(at), lanes(at + LANES)],
                constant: words[at + 2 * LANES].into(),
            }
        });
        let mut weights =
            outputs.iter().flat_map(|output: &Output| &output.weights).flat_map(|w| w.0);
        if weights.any(|weight| !(-MOST_OUTPUT..=MOST_OUTPUT).contains(&weight)) {
            return Err(NetworkError::Weight);
        }
        let rows: Box<[Lanes]> = (0..ROWS).map(|row| lanes(row * LANES)).collect();
        let rows = rows.try_into().map_err(|_| NetworkError::Length)?;
        Ok(Self { rows, bias: lanes(ROWS * LANES), outputs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_or_damaged_file_is_refused_with_its_cause() {
        let error = |bytes: &[u8]| Network::from_bytes(bytes).err().map(|error| error.to_string());
        let weights = weights_in(include_bytes!("../../network.bin")).unwrap().len();
        let sound = file::to_file(&vec![3; weights]);
        let mut changed = sound.clone();
        changed[999] ^= 1;
        assert_eq!(error(&sound), None);
        for (bytes, cause) in [
            (&b""[..], "not a version 1"),
            (include_bytes!("../../../core/network.bin"), "not a version 1"),
            (&sound[..5000], "bytes long"),
            (&[&sound[..], b"\n"].concat(), "bytes long"),
            (&changed, "checksum"),
            (&file::to_file(&vec![128; weights]), "beyond 127"),
        ] {
            assert!(error(bytes).unwrap().contains(cause), "{cause}");
        }
    }
}
