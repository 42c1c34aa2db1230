//! Fetching cold parts must not make the game slow to answer.

use ferric_build::Machine;
use ferric_machine::Description;
use ferric_rig::boot::key_waits;

use crate::support::image;

/// Runs of keys, and the thousands of cycles that each key took in 0.1.0, on the machine that
/// needed the fewest.
const STEPS: [(&str, &[u32]); 9] = [
    ("p1", &[70, 340]),
    ("e2e4e7e5g1f3", &[0, 80, 0, 90, 0, 20, 0, 90, 0, 30, 0, 100]),
    ("uur", &[290, 290, 290]),
    ("m m? ", &[70, 70, 70, 180, 380]),
    ("xd2d4xvv", &[630, 30, 30, 0, 500, 240, 270, 270]),
    ("l3", &[70, 70]),
    ("iqe4mpmw", &[70, 0, 0, 70, 70, 0, 70, 350]),
    ("zy", &[60, 70]),
    ("ny", &[60, 360]),
];

pub fn answers_each_key_within_a_second_of_0_1_0(machine: &str) {
    let hertz = f64::from(Description::of(machine).unwrap().clock.program_hertz);
    let keys: String = STEPS.iter().map(|step| step.0).collect();
    let waits = key_waits(Machine::named(machine).unwrap(), image(machine), &keys).unwrap();
    let before: Vec<u32> = STEPS.iter().flat_map(|step| step.1).copied().collect();
    assert_eq!(waits.len(), before.len());
    for (at, (wait, before)) in waits.into_iter().zip(before).enumerate() {
        let more = wait - f64::from(before) * 1000.0 / hertz;
        println!("{machine}: {:?} takes {wait:.2} s, {more:+.2}", &keys[at..=at]);
        assert!(more < 1.0, "the last key of {:?} takes {more:.2} s longer", &keys[..=at]);
    }
}
