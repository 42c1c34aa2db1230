//! Each opponent's rating, as the menus show it. The levels' are read from the published figures.

use crate::description::{after, number};
use crate::pace::{LEARNERS, LEVELS, QUICK};

const FIGURES: &[u8] = include_bytes!("../../../doc/figures.json");
/// How far each learner's opponent is below the next, and the last below level 2, as
/// `examples/opponents.rs` measures it.
const LEARNER_STEPS: [i32; LEARNERS as usize] = [138, 158, 167, 139, 169, 168, 173, 192];
/// A rating is not known more closely than this.
const ROUND: i32 = 50;

/// The levels' ratings and then the learners' opponents', each in four characters.
pub(crate) static RATINGS: [[u8; 4]; (LEVELS + LEARNERS) as usize] = {
    let (mut labels, mut rest, mut at) = ([[0; 4]; _], FIGURES, 0);
    let mut learner = 0;
    while at < LEVELS {
        rest = after(after(rest, b"\"level\": "), b"\"rating\": ");
        labels[at as usize] = label(number(rest));
        if at == QUICK {
            learner = number(rest);
        }
        at += 1;
    }
    at = LEARNERS;
    while at != 0 {
        at -= 1;
        learner -= LEARNER_STEPS[at as usize];
        labels[(LEVELS + at) as usize] = label(learner);
    }
    labels
};

const fn label(rating: i32) -> [u8; 4] {
    let rounded = (rating + ROUND / 2).div_euclid(ROUND) * ROUND;
    let (mut label, mut left, mut at) = (*b"   0", rounded.abs(), 4);
    while left != 0 {
        at -= 1;
        (label[at], left) = (b'0' + (left % 10) as u8, left / 10);
    }
    if rounded < 0 && at != 0 {
        label[at - 1] = b'-';
    }
    label
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rating_is_rounded_and_set_to_the_right() {
        let labels = [1377, 642, 24, -130].map(super::label);
        assert_eq!(labels.as_flattened(), b"1400 650   0-150");
    }
}
