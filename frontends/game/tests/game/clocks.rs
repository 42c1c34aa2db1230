//! Time controls, and thinking on the player's time. On the host, 32 nodes take a tenth of a second.

use ferric_game::saved::SavedGame;

use super::*;

/// The seconds on White's clock and on Black's.
fn clocks(session: &Session) -> [u32; 2] {
    let panel = session.panel();
    let seconds = |row| {
        let digits = panel.lines().nth(row).unwrap()[7..].split(':');
        digits.fold(0, |sum, part| sum * 60 + part.parse::<u32>().unwrap())
    };
    [seconds(1), seconds(3)]
}

#[test]
fn clocks_count_down_and_each_move_earns_its_increment() {
    let mut session = two_players();
    assert_eq!(clocks(session.press("lghe").wait(9)), [7200, 7200]);
    assert_eq!(clocks(session.press("e2e4").wait(3601).press("e7e5").wait(31)), [7199, 3629]);
    assert_eq!(clocks(session.press("snyoy")), [7199, 3629]);
    assert_eq!(clocks(session.press("ny")), [7200, 7200]);
    assert_eq!(clocks(session.press("l3")), [0, 0]);
}

#[test]
fn the_fortieth_move_earns_another_period() {
    let mut session = Session::new(7);
    let moves = session.press("l2p4").moves();
    let mut session = two_players();
    session.press("lgaf");
    for (ply, step) in (1..=81).zip(&moves[..81]) {
        let expected = [if ply < 79 { 60 } else { 120 }, if ply < 80 { 60 } else { 120 }];
        assert_eq!(clocks(session.press(step)), expected, "after ply {ply}");
    }
}

#[test]
fn a_flag_loses_unless_the_other_side_has_a_bare_king() {
    for (moves, message, result) in [
        ("a2a3", "Out of time White wins", "1-0"),
        ("a2a3e8e7", "Out of time Draw against a bare king", "1/2-1/2"),
    ] {
        let mut session = set_up("Ke1 Pa2 ke8");
        assert_eq!(session.press("lgaa").press(moves).wait(59).message(), "");
        assert_eq!(session.wait(1).message(), message);
        assert!(clocks(&session).contains(&0));
        let slots = Vec::from_iter(session.press("s").drive().slots.iter().flatten().cloned());
        assert_eq!(SavedGame::newest(&slots).unwrap().result, result);
    }
}

#[test]
fn ferric_uses_its_time_and_its_flag_does_not_fall() {
    for (seed, control) in [(1, "aa"), (2, "aa"), (6, "ca"), (4, "ab"), (5, "af")] {
        let mut session = Session::new(seed);
        session.press("lg").press(control).press("p4");
        assert!(!session.message().contains("time"), "{}", session.panel());
        if control == "ca" {
            assert!(clocks(&session).iter().all(|&left| left < 150), "{}", session.panel());
        }
    }
}

/// Ferric has answered 1. h4 in a game of five minutes. The player thinks, and then types a move.
fn after_thinking(tenths: u32, keys: &str) -> (Session, u32) {
    let mut session = Session::new(0);
    let before = clocks(session.press("lgcah2h4"))[1];
    // The game looks for a key eight times in a tenth.
    session.queue(keys, 8 * tenths).wait(1);
    while session.step() {}
    let used = before - clocks(&session)[1];
    (session, used)
}

#[test]
fn only_the_expected_move_is_answered_at_once() {
    let steps =
        ["a2a3", "b1c3", "c2c3", "c2c4", "d2d3", "d2d4", "e2e3", "e2e4", "g1f3", "g2g3", "h4h5"];
    let at_once = |step: &&str| {
        let (session, used) = after_thinking(200, step);
        assert_eq!((session.moves().len(), &*session.moves()[2]), (4, *step));
        used == 0
    };
    let expected: Vec<_> = steps.into_iter().filter(at_once).collect();
    assert_eq!(expected.len(), 1, "{expected:?}");
    assert!(after_thinking(3, expected[0]).1 >= 5);
}

#[test]
fn at_a_level_ferric_leaves_the_players_time_alone() {
    let mut session = Session::new(0);
    let polls = session.press("l4h2h4").while_thinking().len();
    session.queue("a", 1000).wait(5);
    assert_eq!((session.while_thinking().len(), clocks(&session)[0]), (polls, 5));
}
