//! The opponents for learners. `examples/opponents.rs` measures the steps between them.

use super::*;

#[test]
fn the_same_seed_gives_the_same_game_and_the_gentlest_errs_most() {
    let game =
        |seed, learner: &str| Session::new(seed).press("lf").press(learner).press("p4").moves();
    assert_eq!(game(3, "2"), game(3, "2"));
    let takes_the_queen = |learner: &str| {
        let takes = |&seed: &u8| {
            let mut session = Session::new(seed);
            session.press("p1e2e4e7e5d1h5g8f6a2a3lf").press(learner).press("p3");
            session.moves()[5] == "f6h5"
        };
        (0..128).step_by(4).filter(takes).count()
    };
    assert!(takes_the_queen("1") < 16 && takes_the_queen("8") > 26);
}

#[test]
fn the_gentlest_still_mates_a_bare_king() {
    for pieces in ["Ke1 Qd1 ke5", "Ke1 Ra1 Rh1 Pa2 ke5"] {
        assert_eq!(set_up(pieces).press("lf1p4").message(), "Checkmate White wins", "{pieces}");
    }
}
