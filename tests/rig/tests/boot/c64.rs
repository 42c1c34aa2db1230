//! The C64 in VICE. The trials start the `.prg` on a PAL machine and the `.d64` on an NTSC one.
//!
//! VICE's virtual drive has no processor, like an SD2IEC: what works on it needs no drive code.

use std::fs;
use std::path::Path;

use ferric_game::Disk;
use ferric_game::key::RIGHT;
use ferric_game::probe::{KEYS, PLIES};
use ferric_rig::boot::{C64, Emulator, Input, Player, Vice};

use crate::support::{self, Cells, image, scratch};

fn switch_on(file: &Path, c64: C64) -> Player<Vice> {
    support::player("c64", Vice::start(file, c64).unwrap())
}

fn from_prg() -> Player<Vice> {
    switch_on(&scratch("c64", "prg").path, C64::default())
}

fn screen(vice: &mut Vice) -> Cells {
    Cells::at(vice, 0x0400, 0x0800)
}

#[test]
fn saves_go_to_drive_9_when_it_loaded_the_game_and_outlast_a_restart() {
    let disk = scratch("c64", "d64");
    support::check_saves(&disk.path, || switch_on(&disk.path, C64 { drive: 9, ..C64::default() }));
}

/// A cartridge's menu puts a program in memory, and leaves the last drive's number at zero.
#[test]
fn saves_go_to_drive_8_when_no_drive_loaded_the_game() {
    const LAST_DRIVE: u16 = 0xBA;
    let disk = scratch("c64", "d64");
    let mut vice = Vice::start(&disk.path, C64::default()).unwrap();
    // The unpacker works downwards, so the code's end appears a second before the program starts.
    let program = &image("c64").program;
    let segment = |name| program.segments.iter().find(|segment| segment.name == name).unwrap();
    let (first, code) = (segment("GLYPHS"), segment("CODE"));
    let address = code.start + code.size as u16 - 16;
    let last = &program.bytes[usize::from(address - first.start)..][..16];
    let is_unpacking = (0..2000).any(|_| {
        vice.run(10).unwrap();
        vice.read(address, 16).unwrap() == last
    });
    assert!(is_unpacking && vice.read(LAST_DRIVE, 1).unwrap() == [8]);
    vice.write(LAST_DRIVE, &[0]).unwrap();
    let mut player = support::player("c64", vice);
    assert_eq!(player.press("s").unwrap().agree_with_host().unwrap().message(), "Saved");
}

#[test]
fn no_drive_says_so() {
    support::check_failed_save(&mut from_prg(), Disk::Missing);
}

#[test]
fn a_protected_disk_says_so() {
    let disk = scratch("c64", "d64");
    let mut player = switch_on(&disk.path, C64 { protected: true, ..C64::default() });
    support::check_failed_save(&mut player, Disk::Protected);
}

#[test]
fn a_disk_that_fills_up_says_so_and_loses_neither_a_save_nor_a_block() {
    /// Four bytes a track: how many sectors are free, and which.
    const FREE_MAP: usize = 357 * 256 + 4;
    let disk = scratch("c64", "d64");
    let mut bytes = fs::read(&disk.path).unwrap();
    for track in (0..35).filter(|&track| track != 17) {
        // Eleven sectors are room for one save and most of another.
        let row = if track == 18 { [11, 0xFF, 0x07, 0] } else { [0; 4] };
        bytes[FREE_MAP + 4 * track..][..4].copy_from_slice(&row);
    }
    fs::write(&disk.path, bytes).unwrap();
    let mut player = switch_on(&disk.path, C64::default());
    player.press("p1e2e4s").unwrap().agree_with_host().unwrap();
    let probe = player.press("e7e5s").unwrap().probe().unwrap();
    let mut host = ferric_game::host::Session::with_eight_slots(0);
    host.press("p1e2e4s").drive().write_fault = Some(Disk::Full);
    assert_eq!(probe, host.press("e7e5s").probe());
    host.drive().slots[1] = None;
    assert_eq!(player.press("oy").unwrap().probe().unwrap(), host.press("oy").probe());
    assert_eq!(host.moves(), ["e2e4"]);
    player.emulator.power_off().unwrap();
    assert_eq!(fs::read(&disk.path).unwrap()[FREE_MAP + 4 * 18], 5);
}

#[test]
fn a_joystick_alone_plays() {
    support::check_joystick(&mut from_prg());
}

#[test]
fn the_two_cursor_keys_go_four_ways_and_repeat() {
    let mut player = from_prg();
    support::check_cursor_keys(&mut player);
    let mut presses_in_a_second = |code| {
        let before = player.probe().unwrap()[KEYS];
        player.emulator.hold(Some(Input::Key(code))).unwrap();
        player.emulator.run(50).unwrap();
        player.emulator.hold(None).unwrap();
        player.emulator.run(20).unwrap();
        player.probe().unwrap()[KEYS] - before
    };
    assert!((5..=9).contains(&presses_in_a_second(RIGHT)));
    assert_eq!(presses_in_a_second(b'a'), 1);
}

#[test]
fn fast_typing_loses_no_key() {
    let mut player = from_prg();
    for &code in b"p1xe2e4e7e5g1f3" {
        player.emulator.press(Input::Key(code)).unwrap();
    }
    player.emulator.run(250).unwrap();
    assert_eq!(player.probe().unwrap()[PLIES], 3);
}

#[test]
fn the_screen_says_what_the_hosts_does() {
    support::check_texts(&mut from_prg(), screen);
}

#[test]
fn sixty_seconds_show_as_sixty_in_pal_and_ntsc() {
    // Frames in a minute: 985,248 cycles a second over 19,656, and 1,022,727 over 17,095.
    for (ntsc, frames) in [(false, 3007), (true, 3590)] {
        let mut player = switch_on(&scratch("c64", "prg").path, C64 { ntsc, ..C64::default() });
        support::check_minute(&mut player, frames, screen);
    }
}

#[test]
fn quitting_goes_back_to_basic() {
    /// In screen codes.
    const READY: [u8; 5] = [18, 5, 1, 4, 25];
    let mut player = from_prg();
    player.press("q").unwrap().emulator.press(Input::Key(b'y')).unwrap();
    player.emulator.run(200).unwrap();
    assert!(player.emulator.read(0x0400, 1000).unwrap().windows(5).any(|word| word == READY));
}
