//! The Oric in MAME, and its boot code on a machine that MAME does not have.

use std::fs;

use ferric_game::Disk;
use ferric_game::host::Session;
use ferric_rig::boot::{Emulator, Input, Player};
use ferric_rig::{Bus, Cpu};

use crate::support::{self, Reader, image, scratch};

fn start(settings: &[&str]) -> Player<dyn Emulator> {
    support::started("oric", &scratch("oric", "dsk").path, settings)
}

/// The picture, and the font.
struct Screen(Vec<u8>, Vec<u8>);

fn screen(mame: &mut (dyn Emulator + 'static)) -> Screen {
    let font = image("oric").program.label("oric_font").unwrap();
    Screen(mame.read(0xA000, 8000).unwrap(), mame.read(font, 8 * 91).unwrap())
}

impl Reader for Screen {
    fn characters(&self, column: u8, row: u8) -> Vec<u8> {
        let cell = usize::from(row) * 320 + usize::from(column);
        // A colour shows no pixels.
        let rows = [0, 1, 2, 3, 4, 5, 6, 7].map(|y| self.0[cell + 40 * y].max(0x40) & 0x3F);
        let shows = |glyph: &[u8]| glyph == rows || glyph == rows.map(|row| row ^ 0x3F);
        (b' '..).zip(self.1.chunks(8)).filter(|it| shows(it.1)).map(|it| it.0).collect()
    }
}

#[test]
fn saves_outlast_a_restart() {
    let disk = scratch("oric", "dsk");
    support::check_saves(&disk.path, || support::started("oric", &disk.path, &[]));
}

/// Here the save stays on MAME's own disk, so the driver has no part in it.
#[test]
fn a_save_loads_after_a_reset() {
    let mut player = start(&[]);
    let mut host = player.press("p1e2e4e7e5s").unwrap().agree_with_host().unwrap();
    let (mut mame, drive) = (player.emulator, host.drive().clone());
    mame.reset().unwrap();
    let mut player =
        Player::new(mame, image("oric").program.label("ferric_probe").unwrap()).unwrap();
    let insert = |host: &mut Session| *host.drive() = drive;
    let host = player.press("oy").unwrap().agree_with_host_after(insert).unwrap();
    assert_eq!(host.moves(), ["e2e4", "e7e5"]);
}

#[test]
fn quitting_boots_the_disk_again() {
    let mut player = start(&[]);
    player.press("q").unwrap().emulator.press(Input::Key(b'y')).unwrap();
    let probe = image("oric").program.label("ferric_probe").unwrap();
    Player::new(player.emulator, probe).unwrap().press("p1e4").unwrap().agree_with_host().unwrap();
}

#[test]
fn a_protected_disk_says_so() {
    support::check_failed_save(&mut start(&["protected"]), Disk::Protected);
}

#[test]
fn a_disk_without_the_label_is_not_written() {
    let disk = scratch("oric", "dsk");
    let mut bytes = fs::read(&disk.path).unwrap();
    let label = bytes.windows(12).position(|it| it == b"FERRIC SAVES").unwrap();
    // On the model, which reads no checksum.
    bytes[label] = b'X';
    fs::write(&disk.path, &bytes).unwrap();
    let mut player = ferric_rig::boot::on_model("oric", image("oric"), &disk.path).unwrap();
    support::check_failed_save(&mut player, Disk::Missing);
    player.emulator.power_off().unwrap();
    assert!(fs::read(&disk.path).unwrap() == bytes);
}

#[test]
fn the_cursor_keys_go_four_ways() {
    support::check_cursor_keys(&mut start(&[]));
}

#[test]
fn the_screen_says_what_the_hosts_does() {
    support::check_texts(&mut start(&[]), screen);
}

#[test]
fn sixty_seconds_show_as_sixty() {
    // A million cycles a second, over 19,968.
    support::check_minute(&mut start(&[]), 3005, screen);
}

/// An Oric with 16 KB, where each cell shows four times.
struct Small([u8; 0x4000]);

impl Bus for Small {
    fn read(&mut self, address: u16) -> u8 {
        self.0[usize::from(address & 0x3FFF)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.0[usize::from(address & 0x3FFF)] = value;
    }
}

#[test]
fn too_little_memory_gets_a_message() {
    let program = &image("oric").program;
    let (start, mut small) = (program.label("boot").unwrap(), Small([0; _]));
    (start..).zip(program.extra("boot").unwrap()).for_each(|(at, &byte)| small.write(at, byte));
    let mut cpu = Cpu::new(start);
    (0..10_000).for_each(|_| cpu.step(&mut small).unwrap());
    assert!(small.0[0x3B80..].windows(18).any(|words| words == b"FERRIC NEEDS 48 KB"));
}
