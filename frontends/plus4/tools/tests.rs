//! The Plus/4 in VICE. The trials start the `.prg` on a PAL machine and the `.d64` on an NTSC one.

use ferric_game::Disk;
use ferric_rig::boot::{Emulator, Player};

use crate::support::{self, Cells, scratch};

const CHARACTERS: u16 = 0x0C00;

fn start(extension: &str, settings: &[&str]) -> Player<dyn Emulator> {
    support::started("plus4", &scratch("plus4", extension).path, settings)
}

fn screen(vice: &mut (dyn Emulator + 'static)) -> Cells {
    Cells::at(vice, CHARACTERS, 0x1000)
}

#[test]
fn saves_outlast_a_restart() {
    let (disk, program) = (scratch("plus4", "d64"), scratch("plus4", "prg"));
    let image = support::image("plus4");
    support::check_saves(&disk.path, || {
        ferric_rig::boot::switch_on("plus4", image, &program.path, Some(&disk.path)).unwrap()
    });
}

#[test]
fn no_drive_and_a_protected_disk_say_so() {
    support::check_failed_save(&mut start("prg", &[]), Disk::Missing);
    support::check_failed_save(&mut start("d64", &["protected"]), Disk::Protected);
}

#[test]
fn a_joystick_alone_plays() {
    support::check_joystick(&mut start("prg", &[]));
}

#[test]
fn the_cursor_keys_go_four_ways() {
    support::check_cursor_keys(&mut start("prg", &[]));
}

#[test]
fn the_screen_says_what_the_hosts_does() {
    support::check_texts(&mut start("prg", &[]), screen);
}

#[test]
fn sixty_seconds_show_as_sixty_in_pal_and_ntsc() {
    // Frames in a minute: 1,773,447 cycles a second over 35,568, and 1,789,773 over 29,868.
    for (standard, frames) in [("pal", 2992), ("ntsc", 3595)] {
        support::check_minute(&mut start("prg", &[standard]), frames, screen);
    }
}

#[test]
fn too_little_memory_gets_a_message() {
    let words = b"FERRIC NEEDS 64 KB".map(|ascii| ascii & 0x3F);
    for size in ["16k", "32k"] {
        let disk = scratch("plus4", "d64");
        let mut vice = support::emulator("plus4", &disk.path, &[size]);
        vice.run(200).unwrap();
        assert_eq!(vice.read(CHARACTERS, words.len() as u16).unwrap(), words, "{size}");
    }
}
