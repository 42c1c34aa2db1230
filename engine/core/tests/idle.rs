//! The disks run cold code in `Engine::IDLE_BYTES`, so no search may read what it finds there.

use ferric_core::{Engine, Level, Limits};

#[test]
fn noise_in_the_idle_bytes_changes_no_search() {
    let mut random = fastrand::Rng::with_seed(1);
    for level in 1..=5 {
        let mut quiet = Engine::new();
        quiet.new_game();
        quiet.set_own_book(level % 2 == 0);
        let mut noisy = quiet.clone();
        let limits = Limits::level(Level::new(level).unwrap());
        for ply in 0..200 {
            for at in Engine::IDLE_BYTES {
                // SAFETY: the range is within the engine, and any bytes are valid there.
                unsafe { (&raw mut noisy).cast::<u8>().add(at).write(random.u8(..)) }
            }
            let report = quiet.search(limits, &mut ());
            assert_eq!(noisy.search(limits, &mut ()), report, "level {level}, ply {ply}");
            let Some(best) = report.best else { break };
            quiet.play(best).and(noisy.play(best)).unwrap();
        }
    }
}
