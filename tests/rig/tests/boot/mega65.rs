//! The MEGA65 in Xemu, where that has been installed.

use std::fs;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ferric_build::Workspace;
use ferric_game::Disk;
use ferric_rig::boot::{Emulator, Input, Player, TRIALS, Xemu};

use crate::support::{self, image, scratch};

/// One Xemu at a time, since all share its SD card. `None` if there is no Xemu.
fn turn(test: &str) -> Option<MutexGuard<'static, ()>> {
    static CARD: Mutex<()> = Mutex::new(());
    if let Err(reason) = Xemu::card() {
        support::say_skipped(&format!("the MEGA65's {test} in Xemu: {reason}"));
        return None;
    }
    Some(CARD.lock().unwrap_or_else(PoisonError::into_inner))
}

fn switch_on(disk: Option<&Path>, ntsc: bool) -> Player<Xemu> {
    support::player("mega65", Xemu::start(&scratch("mega65", "prg").path, disk, ntsc).unwrap())
}

#[test]
fn it_boots_and_plays_as_the_host() {
    let Some(_turn) = turn("boot") else { return };
    let pictures = Workspace::find().unwrap().root().join("target/boot");
    for trial in TRIALS.iter().filter(|trial| trial.machine == "mega65") {
        println!("{}", trial.run(image("mega65"), &pictures).unwrap());
    }
}

#[test]
fn the_disk_keeps_saves_through_a_restart_and_only_they_change() {
    let Some(_turn) = turn("saves") else { return };
    let disk = scratch("mega65", "d81");
    let before = fs::read(&disk.path).unwrap();
    support::check_saves(&disk.path, || switch_on(Some(&disk.path), false));
    let after = fs::read(&disk.path).unwrap();
    let blocks = before.chunks(256).zip(after.chunks(256));
    let mut changed = blocks.filter(|(before, after)| before != after);
    let was_an_empty_slot = |(before, after): (&[u8], &[u8])| {
        before[..2] == after[..2] && before[..2] != [0, 0] && before[2..] == [0; 254]
    };
    assert!(changed.all(was_an_empty_slot));
}

#[test]
fn another_disk_is_not_written() {
    let Some(_turn) = turn("refusal to save") else { return };
    let disk = scratch("mega65", "d81");
    let mut bytes = fs::read(&disk.path).unwrap();
    while let Some(name) = bytes.windows(10).rposition(|name| name == b"FERRIC.SAV") {
        bytes[name] = b'X';
    }
    fs::write(&disk.path, &bytes).unwrap();
    let mut player = switch_on(Some(&disk.path), false);
    support::check_failed_save(&mut player, Disk::Missing);
    player.emulator.power_off().unwrap();
    assert!(fs::read(&disk.path).unwrap() == bytes);
}

#[test]
fn the_cursor_keys_go_four_ways() {
    let Some(_turn) = turn("cursor keys") else { return };
    support::check_cursor_keys(&mut switch_on(None, false));
}

/// The screen lies above 64 KB, so the clock is read from a save.
#[test]
fn sixty_seconds_show_as_sixty_in_pal_and_ntsc() {
    const WHITES_CLOCK: usize = 22;
    let Some(_turn) = turn("clock") else { return };
    for (ntsc, frames) in [(false, 3000), (true, 3600)] {
        let disk = scratch("mega65", "d81");
        let mut player = switch_on(Some(&disk.path), ntsc);
        player.press("p1e2e4e7e").unwrap().emulator.press(Input::Key(b'5')).unwrap();
        player.emulator.run(frames).unwrap();
        player.emulator.press(Input::Key(b's')).unwrap();
        player.emulator.run(100).unwrap();
        player.emulator.power_off().unwrap();
        let slots = ferric_disk::save_slots(&fs::read(&disk.path).unwrap()).unwrap();
        let digits = &slots[0][WHITES_CLOCK..];
        let seconds = digits[2] * 60 + digits[1] * 10 + digits[0];
        assert!((59..=61).contains(&seconds), "{seconds} with ntsc {ntsc}");
    }
}
