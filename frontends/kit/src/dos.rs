//! Saves as files of a Commodore DOS, through `dos.inc`.

use ferric_game::{Disk, SaveBuffer};

unsafe extern "C" {
    fn kit_transfer(task: u8, slot: u8, buffer: *mut u8) -> u8;
}

/// The task that follows reading, 0, and writing, 1.
pub const PEEK: u8 = 2;

/// Does a task, and reads the drive's status.
#[inline(never)]
pub fn transfer(task: u8, slot: u8, buffer: &mut SaveBuffer) -> Disk {
    // SAFETY: the routine touches the buffer's first `SAVE_BYTES` and no more.
    match unsafe { kit_transfer(task, slot, buffer.as_mut_ptr()) } {
        ..=0x19 => Disk::Done,
        0x26 => Disk::Protected,
        0x62 => Disk::Empty,
        0x67 | 0x72 => Disk::Full,
        0x21 | 0x74 => Disk::Missing,
        _ => Disk::Failed,
    }
}
