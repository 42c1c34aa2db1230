//! Code that is compiled twice on x86-64: for any such processor, and for one with AVX2 and BMI2.

/// Whether the search and the network run in AVX2 and BMI2 on this computer.
pub fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Which of the two versions runs. Both give the same numbers.
#[derive(Clone, Copy)]
pub(crate) struct Processor {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    has_avx2: bool,
}

impl Processor {
    #[cfg(test)]
    pub const PLAIN: Self = Self { has_avx2: false };

    pub fn this() -> Self {
        Self { has_avx2: has_avx2() }
    }

    /// Calls `work`, compiled for this processor. That goes for all that is inlined into it, so mark
    /// the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: the processor has said that it has these instructions.
            return unsafe { with_avx2(work) };
        }
        plainly(work)
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[inline(never)]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(never)]
fn plainly<T>(work: impl FnOnce() -> T) -> T {
    work()
}
