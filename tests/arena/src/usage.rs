//! What this program has cost.

/// CPU seconds so far, of ended children and of this process. Neither starts at zero when a
/// launcher such as `cargo run` has become this program.
#[cfg(unix)]
pub(crate) fn cpu_seconds() -> Option<[f64; 2]> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let seconds = |who| {
        let usage = getrusage(who).ok()?;
        Some((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
    };
    Some([seconds(UsageWho::RUSAGE_CHILDREN)?, seconds(UsageWho::RUSAGE_SELF)?])
}

#[cfg(not(unix))]
pub(crate) fn cpu_seconds() -> Option<[f64; 2]> {
    None
}
