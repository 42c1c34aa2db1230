//! The keys and the time, as the interrupt of `keys.inc` leaves them.

unsafe extern "C" {
    safe fn kit_key() -> u8;
    static kit_ticks: u8;
    static kit_tenths: u8;
}

static mut TENTHS_SEEN: u8 = 0;

/// [`Platform::key`](ferric_game::Platform::key).
#[inline(always)]
pub fn key() -> u8 {
    kit_key()
}

/// [`Platform::tenths`](ferric_game::Platform::tenths).
#[inline(always)]
pub fn tenths() -> u8 {
    // SAFETY: there is one thread, and the interrupt changes its byte whole.
    unsafe {
        let now = (&raw const kit_tenths).read_volatile();
        now.wrapping_sub((&raw mut TENTHS_SEEN).replace(now))
    }
}

/// [`Platform::random`](ferric_game::Platform::random).
#[inline(always)]
pub fn random() -> u8 {
    // SAFETY: the interrupt changes this byte whole.
    unsafe { (&raw const kit_ticks).read_volatile() }
}
