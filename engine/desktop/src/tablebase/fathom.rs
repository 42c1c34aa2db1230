//! Syzygy's files, through the Fathom library. It keeps one set for the whole process.

use std::ffi::CString;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use cozy_chess::{Color, Piece, Square};
use fathom_syzygy_sys as sys;

use super::RootMove;
use crate::position::{Packed, Position};

static IS_OPEN: AtomicBool = AtomicBool::new(false);

pub(super) struct Files {
    pub most_pieces: u32,
    /// A probe of the root may not run beside another.
    root: Mutex<()>,
}

/// A position as Fathom takes it: the sides, the roles from kings down, en passant and the turn.
fn arguments(position: &Position) -> ([u64; 2], [u64; 6], u32, u8) {
    let board = &position.board;
    let passant = position.passant().next_square().map_or(0, |square| square as u32);
    let roles = std::array::from_fn(|role| board.pieces(Piece::index(5 - role)).0);
    (Color::ALL.map(|side| board.colors(side).0), roles, passant, 1 - position.us() as u8)
}

impl Files {
    pub fn open(folders: &str) -> Result<Self, &'static str> {
        let folders = CString::new(folders).map_err(|_| "it holds a NUL")?;
        if IS_OPEN.swap(true, SeqCst) {
            return Err("another engine in this program has tablebases open");
        }
        // SAFETY: nothing else uses the library until this value is dropped.
        let most_pieces = unsafe {
            sys::tb_init(folders.as_ptr().cast());
            std::ptr::read_volatile(&raw const sys::TB_LARGEST)
        };
        Ok(Self { most_pieces, root: Mutex::new(()) })
    }

    /// From -2 for a loss to 2 for a win. The fifty-move rule draws -1 and 1.
    pub fn result(&self, position: &Position) -> Option<i32> {
        let ([white, black], [k, q, r, b, n, p], passant, turn) = arguments(position);
        // SAFETY: the library is open, the position is legal, and this probe suits any thread.
        let found =
            unsafe { sys::tb_probe_wdl(white, black, k, q, r, b, n, p, 0, 0, passant, turn) };
        (found != sys::TB_RESULT_FAILED).then(|| found as i32 - 2)
    }

    /// Every legal move, or none if a file is missing.
    pub fn moves(&self, position: &Position) -> Vec<RootMove> {
        let ([white, black], [k, q, r, b, n, p], passant, turn) = arguments(position);
        let (clock, mut words) =
            (position.board.halfmove_clock().into(), [sys::TB_RESULT_FAILED; 256]);
        let _alone = self.root.lock();
        // SAFETY: as above, under the lock, and with room for more moves than Fathom ever lists.
        let found = unsafe {
            let list = words.as_mut_ptr();
            sys::tb_probe_root(white, black, k, q, r, b, n, p, clock, 0, passant, turn, list)
        };
        let read = |&word: &u32| {
            let square = |shift: u32| Square::index((word >> shift & 63) as usize);
            let (from, to) = (square(sys::TB_RESULT_FROM_SHIFT), square(sys::TB_RESULT_TO_SHIFT));
            let role = Piece::index((5 - (word >> sys::TB_RESULT_PROMOTES_SHIFT & 7) as usize) % 5);
            RootMove {
                chosen: Packed::plain(from, to).promoting(role),
                result: (word & sys::TB_RESULT_WDL_MASK) as i32 - 2,
                distance: word >> sys::TB_RESULT_DTZ_SHIFT,
            }
        };
        let is_sound = |&&word: &&u32| ![word, found].contains(&sys::TB_RESULT_FAILED);
        words.iter().take_while(is_sound).map(read).collect()
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        // SAFETY: no probe is running, since each borrows this value. An empty path frees the files.
        unsafe { sys::tb_init(c"".as_ptr().cast()) };
        IS_OPEN.store(false, SeqCst);
    }
}
