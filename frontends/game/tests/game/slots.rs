//! A disk's eight saves, and the lists that they are chosen from.

use ferric_game::host::Drive;
use ferric_game::saved::SavedGame;

use super::*;

const MOVES: [&str; 8] = ["e2e4", "e7e5", "g1f3", "b8c6", "f1c4", "f8c5", "c2c3", "g8f6"];

/// Slot N has the first N plies.
fn full_disk() -> Session {
    let mut session = Session::with_eight_slots(0);
    session.press("p1");
    MOVES.iter().for_each(|step| assert_eq!(session.press(step).press("s").message(), "Saved"));
    session
}

fn after_a_reset(drive: &Drive, keys: &str) -> Session {
    let mut session = Session::new(0);
    *session.drive() = drive.clone();
    session.press(keys);
    session
}

fn slots(drive: &mut Drive) -> Vec<&mut Vec<u8>> {
    drive.slots.iter_mut().chain(&mut drive.more_slots).flatten().collect()
}

#[test]
fn each_save_loads_from_the_list_whose_bar_starts_on_the_newest() {
    let drive = full_disk().drive().clone();
    for plies in 1..=8 {
        assert_eq!(after_a_reset(&drive, &format!("ol{plies}")).moves(), MOVES[..plies]);
    }
    assert_eq!(after_a_reset(&drive, "ol\r").moves(), MOVES);
    assert_eq!(after_a_reset(&drive, "oy").moves(), MOVES);
}

#[test]
fn the_list_gives_each_saves_opponent_and_length() {
    let mut session = Session::with_eight_slots(0);
    session.press("h2h4slf2slgaasp1a2a3s");
    let panel = session.press("ol").panel();
    let rows = Vec::from_iter(panel.lines().skip(7).take(5));
    assert_eq!(
        rows,
        ["1 Level 3    1", "2 Learner 2  1", "3 Timed      1", "4 You        2", "5 -"]
    );
    assert!(session.press("5").message().starts_with("No saved game"));
}

#[test]
fn no_single_key_replaces_a_save() {
    let mut session = full_disk();
    let before = session.drive().clone();
    for key in ["\r", BACK, "s", "e"] {
        assert!(session.press("s").panel().contains("Replace"));
        if session.press(key).panel().contains("Replace") {
            session.press(BACK);
        }
        assert_eq!(slots(session.drive()), slots(&mut before.clone()));
    }
}

#[test]
fn the_newest_is_known_however_often_one_slot_is_replaced() {
    let mut session = full_disk();
    for count in 0..600 {
        session.press(if count % 2 == 0 { "u" } else { "r" }).press(["s3", "s3", "s7"][count % 3]);
        assert_eq!(after_a_reset(session.drive(), "oy").moves(), session.moves());
        assert_eq!(SavedGame::newest(&slots(session.drive())).unwrap().moves, session.moves());
    }
}

#[test]
fn a_save_that_is_cut_off_anywhere_leaves_the_others_and_the_newest_of_them_loads() {
    let mut session = full_disk();
    let mut before = session.drive().clone();
    let save = slots(session.press("d2d4s2").drive())[1].clone();
    for written in (32..112).step_by(16) {
        let mut drive = before.clone();
        slots(&mut drive)[1][..written].copy_from_slice(&save[..written]);
        let loaded = after_a_reset(&drive, "oy");
        assert_eq!(loaded.moves(), MOVES);
        assert!(loaded.message().starts_with("One save is damaged"));
        assert_eq!(after_a_reset(&drive, "ol2").message(), "The save is damaged");
    }
    let (mut before, mut after) = (slots(&mut before), slots(session.drive()));
    assert_ne!(before.remove(1), after.remove(1));
    assert_eq!(before, after);
}
