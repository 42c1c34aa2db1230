//! Saving and loading, on drives that work and drives that do not.

use ferric_game::Disk;
use ferric_game::host::Drive;
use ferric_game::saved::{SaveError, SavedGame};

use super::*;

/// A game of three plies, saved after its first and after its second.
fn saved_twice() -> Session {
    let mut session = two_players();
    assert_eq!(session.press("e2e4se7e5s").message(), "Saved");
    session.press("g1f3");
    session
}

/// Loads from the drive after a reset.
fn load(drive: &Drive) -> Session {
    let mut session = Session::new(0);
    session.drive().slots = drive.slots.clone();
    session.press("oy");
    session
}

fn reseal(save: &mut [u8]) {
    let step = |crc: u16, _| if crc & 0x8000 == 0 { crc << 1 } else { crc << 1 ^ 0x1021 };
    let crc = save[2..1120].iter().fold(0, |crc, &it| (0..8).fold(crc ^ u16::from(it) << 8, step));
    save[..2].copy_from_slice(&crc.to_le_bytes());
}

fn read(drive: &Drive) -> Result<SavedGame, SaveError> {
    SavedGame::newest(&drive.slots.iter().flatten().collect::<Vec<_>>())
}

#[test]
fn a_save_keeps_the_moves_the_redo_the_settings_and_the_clocks() {
    let mut session = set_up("Ke1 Rh1 ke8 Pa7 ph7");
    session.press("l6ve1g1").wait(75).press("h7h5a7a8nu").press("s");
    let mut loaded = load(session.drive());
    assert_eq!(loaded.panel(), session.panel().replace("Saved", "Loaded"));
    assert!(loaded.is_flipped());
    assert_eq!(loaded.press("r").moves(), ["e1g1", "h7h5", "a7a8n"]);
    assert_eq!(read(session.drive()).unwrap().fen, "4k3/P6p/8/8/8/8/8/4K2R w K - 0 1");
}

#[test]
fn slots_are_written_in_turn_and_the_newest_loads_when_the_count_wraps() {
    let mut session = two_players();
    for count in 0..300 {
        let spared = session.drive().slots[1 - count % 2].clone();
        session.press(if count % 3 == 0 { "nye2e4s" } else { "us" });
        assert_eq!(session.drive().slots[1 - count % 2], spared);
        assert_eq!(load(session.drive()).moves(), session.moves());
        assert_eq!(read(session.drive()).unwrap().moves, session.moves());
    }
}

#[test]
fn a_failed_save_is_told_and_loses_neither_the_game_nor_the_older_save() {
    for (fault, words) in [
        (Disk::Full, "The disk is full"),
        (Disk::Protected, "The disk is protected"),
        (Disk::Missing, "No game disk in the drive"),
        (Disk::Failed, "Disk error"),
        (Disk::Done, "Disk error"),
        (Disk::Unsupported, "No saves on this drive"),
    ] {
        let mut session = saved_twice();
        session.drive().write_fault = Some(fault);
        assert_eq!(session.press("ss").message(), words);
        assert_eq!(session.press("b8c6").moves().len(), 4);
        assert_eq!(load(session.drive()).moves().len(), 2);
    }
}

#[test]
fn an_untested_drive_is_called_that() {
    let mut session = two_players();
    session.drive().write_fault = Some(Disk::Untested);
    assert_eq!(session.press("s").message(), "Saved, but this drive is untested");
}

#[test]
fn any_damaged_byte_is_told_and_the_older_save_loads() {
    let sound = saved_twice().drive().clone();
    for at in (0..1120).step_by(7) {
        let mut drive = sound.clone();
        drive.slots[1].as_mut().unwrap()[at] ^= 1 << (at % 8);
        let loaded = load(&drive);
        assert_eq!(loaded.message(), "One save is damaged; the other is loaded");
        assert_eq!(loaded.moves(), ["e2e4"]);
        assert!(read(&drive).unwrap().other_is_damaged);
    }
}

#[test]
fn a_failed_load_is_told_and_the_game_goes_on() {
    let fails = |change: &dyn Fn(&mut Drive), words: &str| {
        let mut session = saved_twice();
        change(session.drive());
        assert_eq!(session.press("oy").message(), words);
        assert_eq!(session.press("b8c6").moves().len(), 4);
    };
    fails(&|drive| drive.slots = [None, None], "No saved game");
    fails(&|drive| drive.slots.fill(Some(vec![0; 1280])), "No saved game");
    fails(&|drive| drive.slots.fill(Some(vec![1; 9])), "The save is damaged");
    fails(&|drive| drive.read_fault = Some(Disk::Missing), "No game disk in the drive");
}

#[test]
fn the_hosts_reader_names_why_it_finds_no_game() {
    let mut later = saved_twice().drive().slots[0].clone().unwrap();
    later[5] = 3;
    assert_eq!(SavedGame::newest(&[later]).unwrap_err(), SaveError::Version(3));
    assert_eq!(SavedGame::newest(&[[0; 1280]]).unwrap_err(), SaveError::Empty);
    assert_eq!(SavedGame::newest(&[b"short"]).unwrap_err(), SaveError::Damaged);
}

#[test]
fn a_save_with_a_good_checksum_and_impossible_contents_is_refused() {
    // A pace, a count of plies, a clock's digit, a second king, and a move.
    for (at, value) in [(8, 13), (11, 9), (22, 200), (32 + 20, 6), (96, 40)] {
        let mut session = two_players();
        session.press("e2e4s");
        let save = session.drive().slots[0].as_mut().unwrap();
        save[at] = value;
        reseal(save);
        assert_eq!(session.press("e7e5oy").message(), "The save is damaged", "byte {at}");
        assert_eq!(session.press("g1f3").moves().len(), 3);
        assert_eq!(read(session.drive()).unwrap_err(), SaveError::Damaged);
    }
}

#[test]
fn the_newer_of_two_saves_of_0_1_0_loads_when_their_count_has_wrapped() {
    for (counts, plies) in [([255, 0], 2), ([1, 0], 1), ([255, 254], 1)] {
        let mut drive = saved_twice().drive().clone();
        for (save, count) in drive.slots.iter_mut().flatten().zip(counts) {
            [save[5], save[6]] = [1, count];
            reseal(save);
        }
        assert_eq!((load(&drive).moves().len(), read(&drive).unwrap().moves.len()), (plies, plies));
        assert_eq!(load(load(&drive).press("nys").drive()).moves().len(), 0);
    }
}
