//! The X16 on the rig's model, and in x16emu where that has been installed.

use std::fs;
use std::path::Path;

use ferric_game::Disk;
use ferric_game::key::{ROW, SQUARE};
use ferric_rig::boot::{Emulator, Player, in_emulator, on_model};

use crate::support::{self, image, scratch};

fn start(file: &Path) -> Player<dyn Emulator> {
    on_model("x16", image("x16"), file).unwrap()
}

/// Plays e4 by two clicks, and takes it back from the menu.
fn check_mouse(player: &mut Player<dyn Emulator>) {
    let host =
        player.press("p1").unwrap().press([SQUARE + 52, SQUARE + 36]).unwrap().agree_with_host();
    assert_eq!(host.unwrap().moves(), ["e2e4"]);
    let host = player.press([ROW + 10, ROW + 4, SQUARE]).unwrap().agree_with_host().unwrap();
    assert!(host.moves().is_empty() && host.panel().contains("? Help"), "{}", host.panel());
}

#[test]
fn the_mouse_the_pad_and_the_cursor_keys_play() {
    let file = scratch("x16", "prg");
    check_mouse(&mut start(&file.path));
    support::check_joystick(&mut start(&file.path));
    support::check_cursor_keys(&mut start(&file.path));
}

#[test]
fn a_piece_can_be_dragged() {
    use ferric_game::probe::{FROM, TO};
    use ferric_rig::boot::Input;
    let mut player = start(&scratch("x16", "prg").path);
    player.press("p1").unwrap();
    for input in [Some(SQUARE + 62), Some(SQUARE + 45), None] {
        player.emulator.hold(input.map(Input::Key)).unwrap();
        player.emulator.run(10).unwrap();
    }
    assert_eq!(player.probe().unwrap()[FROM..=TO], [6, 21]);
}

#[test]
fn saves_outlast_a_restart() {
    let file = scratch("x16", "prg");
    support::check_saves(file.path.parent().unwrap(), || start(&file.path));
}

#[test]
fn no_card_says_so() {
    let card = scratch("x16", "prg");
    let mut player = start(&card.path);
    drop(card);
    support::check_failed_save(&mut player, Disk::Missing);
}

#[test]
fn a_second_file_that_is_missing_or_cut_short_is_named() {
    let file = scratch("x16", "prg");
    let second = file.path.with_file_name("ferric-x16.bin");
    let says = || on_model("x16", image("x16"), &file.path).err().unwrap().to_string();
    fs::write(&second, &fs::read(&second).unwrap()[..100_000]).unwrap();
    assert!(says().ends_with("NEEDS THE WHOLE OF FERRIC-X16.BIN IN THIS FOLDER"), "{}", says());
    fs::remove_file(second).unwrap();
    assert!(says().contains("FERRIC-X16.BIN"), "{}", says());
}

#[test]
fn in_x16emu_it_takes_keys_and_clicks_and_keeps_saves() {
    let file = scratch("x16", "prg");
    if let Err(reason) = in_emulator("x16", &file.path, None, &[]).unwrap() {
        return support::say_skipped(&format!("the X16 in its own emulator: {reason}"));
    }
    let start = || support::started("x16", &file.path, &[]);
    check_mouse(&mut start());
    support::check_cursor_keys(&mut start());
    support::check_saves(file.path.parent().unwrap(), start);
}
