//! Clicks.

use ferric_game::host::Session;
use ferric_game::key::{ROW, SQUARE};

/// A click on a square, with White at the bottom.
fn on(square: &str) -> u8 {
    let [file, rank] = square.as_bytes().try_into().unwrap();
    SQUARE + (b'8' - rank) * 8 + (file - b'a')
}

/// Clicks on the row of the panel that has these words.
fn click(session: &mut Session, words: &str) {
    let row = session.text().lines().position(|line| line.contains(words));
    session.press([ROW + row.unwrap_or_else(|| panic!("{}", session.text())) as u8]);
}

#[test]
fn two_clicks_move_a_piece_whichever_way_up_the_board_is() {
    let mut session = Session::new(0);
    session.press("p1").press(["e4", "e2", "e4"].map(on));
    assert_eq!(session.moves(), ["e2e4"]);
    session.press("v").press(["b1", "c3"].map(on));
    assert_eq!(session.moves(), ["e2e4", "g8f6"]);
}

#[test]
fn a_click_picks_the_item_that_it_is_on_and_one_elsewhere_closes_the_menu() {
    let mut session = Session::new(0);
    for words in ["Menu", "Level", "Learners"] {
        click(&mut session, words);
    }
    assert!(session.panel().contains("Learner    Elo"), "{}", session.panel());
    for place in 0..64 {
        assert!(session.press([SQUARE + place]).panel().contains("? Help"), "{place}");
        session.press("m");
    }
    click(&mut session, "New game");
    click(&mut session, "Back");
    assert!(session.panel().contains("? Help") && session.moves().is_empty());
}

#[test]
fn a_promotion_is_chosen_by_a_click() {
    let mut session = Session::new(0);
    session.press("p1imce1kb7pe8okmw").press(["b7", "b8"].map(on));
    click(&mut session, "Knight");
    assert_eq!(session.moves(), ["b7b8n"]);
}
