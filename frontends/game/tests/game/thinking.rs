//! Ferric at the board.

use ferric_core::{Engine, Level, Limits};
use ferric_game::{mark, probe};

use super::*;

#[test]
fn alone_it_plays_the_engines_moves_to_the_end() {
    let mut session = Session::new(7);
    session.press("l2p4");
    assert_eq!(session.probe()[probe::PHASE], probe::OVER);
    let mut engine = Box::new(Engine::new());
    engine.new_game();
    engine.set_own_book(true);
    engine.set_seed(session.probe()[probe::SEED].into());
    for played in session.moves() {
        let best = engine.search(Limits::level(Level::new(2).unwrap()), &mut ()).best.unwrap();
        assert_eq!(played, best.to_string());
        engine.play(best).unwrap();
    }
    assert!(engine.outcome().is_some());
}

#[test]
fn the_seed_varies_the_opening() {
    assert_eq!(Session::new(0).press("e2e4").message(), "From the book");
    let replies = (0..40).map(|seed| Session::new(seed).press("e2e4").moves().remove(1));
    assert!(replies.collect::<std::collections::BTreeSet<_>>().len() >= 3);
}

#[test]
fn switching_sides_turns_the_board_and_ferric_moves() {
    let mut session = Session::new(0);
    assert!(session.press("w").is_flipped());
    assert_eq!(session.moves().len(), 1);
    assert!(!session.press("wy").is_flipped());
    assert_eq!(session.moves().len(), 2);
}

#[test]
fn it_shows_depth_score_and_best_move_while_it_thinks() {
    let mut session = Session::new(0);
    session.press("l5h2h4");
    let is_report = |text: &&String| {
        let words: Vec<_> = text.split_whitespace().collect();
        matches!(words[..], ["Thinking", "Depth", _, score, "Best", best]
            if score.parse::<f32>().is_ok() && best.len() == 4)
    };
    assert!(session.while_thinking().iter().filter(is_report).count() >= 2);
    assert!(session.message().ends_with(&session.moves()[1]));
    assert!(set_up("Kg6 kg8 Ra1").press("p2").message().starts_with("Checkmate"));
    assert!(set_up("Ke1 kg8 Ra7 Rb1").press("g1p2").panel().contains("Rb8#"));
}

/// Level 8, out of the book, with `keys` pressed after this many polls.
fn interrupt(keys: &str, polls: u32) -> Session {
    let mut session = Session::new(0);
    session.press("l8h2").queue("h4", 0).step();
    session.step();
    session.queue(keys, polls).step();
    session
}

#[test]
fn move_now_plays_the_best_move_so_far() {
    let session = interrupt(" ", 30);
    assert_eq!(session.moves().len(), 2);
    assert!(session.panel().contains("Black  0:00:03"), "{}", session.panel());
}

#[test]
fn a_command_breaks_in_on_the_search() {
    let mut session = interrupt("u", 5);
    assert_eq!(session.moves().len(), 1);
    assert!(!session.step());
    assert!(session.moves().is_empty());
}

#[test]
fn a_joystick_can_stop_a_game_that_ferric_plays_alone() {
    let mut session = Session::new(0);
    session.press("l4p1h2h4p").queue("4", 0).step();
    session.wait(0).queue("\r", 20);
    while session.step() {}
    assert!(session.panel().contains("Undo") && session.moves().len() == 2);
    // Each undo waits in the menu, or Ferric would move again.
    assert_eq!(session.press("u").moves().len(), 1);
    assert_eq!(session.press("r").moves().len(), 2);
}

#[test]
fn a_timed_mode_thinks_for_its_seconds() {
    let panel = Session::new(0).press("lbh2h4").panel();
    assert!(panel.contains("Black  0:00:05"), "{panel}");
}

#[test]
fn a_timed_mode_plays_its_only_move_at_once() {
    let mut session = Session::new(0);
    session.press("p1e2e4f7f5lbp3d1h5");
    assert_eq!(session.moves().last().unwrap(), "g7g6");
    assert!(session.panel().contains("Black  0:00:00"), "{}", session.panel());
}

#[test]
fn a_hint_picks_the_piece_up_and_return_plays_it() {
    let mut session = set_up("Kg6 kg8 Ra1");
    assert_eq!(session.press("t").message(), "Try a1a8");
    assert_eq!(marked(&session, mark::CHOSEN), "a1");
    assert_eq!(session.press("\r").moves(), ["a1a8"]);
}

#[test]
fn ferric_takes_a_draw_only_if_it_stands_no_better() {
    assert_eq!(Session::new(0).press("=").message(), "Ferric wants to play on");
    assert_eq!(set_up("Ke1 ke8 qa8").press("p3=").message(), "Ferric wants to play on");
    assert_eq!(set_up("Ke1 ke8 Qa1").press("p3=").message(), "Draw by agreement");
}

#[test]
fn the_score_is_whites_whichever_side_thinks() {
    assert!(set_up("Ke1 Pa2 ke8 qd8 ph7").press("p3a2a3").message().contains(" -"));
    assert!(set_up("Ke1 Pa2 ke8 qd8 ph7").press("p2").message().contains(" -"));
}

#[test]
fn the_search_goes_on_when_the_board_is_flipped() {
    let (mut flipped, mut plain) = (Session::new(0), Session::new(0));
    flipped.press("l4h2").queue("h4", 0).step();
    flipped.step();
    flipped.queue("v", 20).step();
    assert!(flipped.is_flipped());
    assert_eq!(flipped.panel(), plain.press("l4h2h4").panel());
}
