//! The hardware's registers, and the memory above 64 KB.

unsafe extern "C" {
    fn mega65_copy(far: u32, near: *mut u8, count: u16, fetches: bool);
    pub safe fn mega65_quit();
}

/// One byte among the I/O chips.
#[derive(Clone, Copy)]
pub struct Register(pub usize);

impl Register {
    #[inline(always)]
    pub fn get(self) -> u8 {
        // SAFETY: the chips are always in view, and are no part of Rust's memory.
        unsafe { (self.0 as *const u8).read_volatile() }
    }

    #[inline(always)]
    pub fn set(self, value: u8) {
        // SAFETY: as in `get`.
        unsafe { (self.0 as *mut u8).write_volatile(value) }
    }

    /// The register that lies `index` bytes on.
    #[inline(always)]
    pub fn at(self, index: u8) -> Register {
        Register(self.0 + usize::from(index))
    }
}

/// Copies bytes to an address above 64 KB.
#[inline(always)]
pub fn send(far: u32, bytes: &[u8]) {
    // SAFETY: the routine only reads `bytes`, and nothing of Rust's lies above 64 KB.
    unsafe { mega65_copy(far, bytes.as_ptr().cast_mut(), bytes.len() as u16, false) }
}

/// Copies bytes from an address above 64 KB.
#[inline(always)]
pub fn fetch(far: u32, bytes: &mut [u8]) {
    // SAFETY: the routine writes `bytes` and no more.
    unsafe { mega65_copy(far, bytes.as_mut_ptr(), bytes.len() as u16, true) }
}

/// A byte of a static in the segment ART, which start.s has moved above 64 KB.
#[inline(never)]
pub fn art(byte: *const u8) -> u8 {
    let mut copy = [0];
    fetch(0x5_2000 + byte as u32, &mut copy);
    copy[0]
}
