//! The Apple II+ in MAME. Unless a test plugs a joystick in, the buttons read as pressed.

use std::fs;
use std::path::Path;

use ferric_game::art::glyph_row;
use ferric_game::key::{BACK, LEFT, RIGHT, SELECT};
use ferric_game::{Disk, probe};
use ferric_rig::boot::{Apple, AppleDrive, Emulator, Input, Mame, Player, on_model};

use crate::support::{self, Reader, scratch};

const BLOCK: Apple =
    Apple { drive: AppleDrive::Block, joystick: false, too_small: false, protected: false };

fn switch_on(disk: &Path, apple: Apple) -> Player<Mame> {
    support::player("apple2", Mame::start(disk, apple).unwrap())
}

/// The high-resolution screen.
struct Screen(Vec<u8>);

impl Screen {
    fn of(mame: &mut (impl Emulator + ?Sized)) -> Self {
        Self(mame.read(0x2000, 0x2000).unwrap())
    }
}

impl Reader for Screen {
    fn characters(&self, column: u8, row: u8) -> Vec<u8> {
        let top = usize::from(row % 8) * 0x80 + usize::from(row / 8 * 40 + column);
        let shows = |ascii, flip: u8| {
            let rows = [0, 1, 2, 3, 4, 5, 6, 7]
                .map(|y| (self.0[top + y * 0x400] ^ flip).reverse_bits() >> 1);
            match ascii {
                // This machine has its own: two uprights, with two bars between them.
                b'M' | b'W' | b'm' | b'w' => {
                    rows[6] == 0x66 && rows.windows(2).any(|two| two == [0x7E; 2])
                }
                _ => (0..8).all(|y| rows[y] == glyph_row(ascii, y) & 0x7F),
            }
        };
        (b' '..=b'z').filter(|&ascii| shows(ascii, 0) || shows(ascii, 0x7F)).collect()
    }
}

#[test]
fn a_block_device_keeps_saves_through_a_restart() {
    keeps_saves("po", BLOCK, <[u8]>::to_vec);
}

#[test]
fn a_floppy_keeps_saves_through_a_restart() {
    keeps_saves("dsk", Apple::default(), ferric_disk::dos_order);
}

fn keeps_saves(extension: &str, apple: Apple, in_blocks: fn(&[u8]) -> Vec<u8>) {
    let disk = scratch("apple2", extension);
    let before = in_blocks(&fs::read(&disk.path).unwrap());
    support::check_saves(&disk.path, || switch_on(&disk.path, apple));
    let after = in_blocks(&fs::read(&disk.path).unwrap());
    let changed =
        (0..280).filter(|block| before[block * 512..][..512] != after[block * 512..][..512]);
    assert!(
        changed.into_iter().all(|block| (8..14).contains(&block) || (96..114).contains(&block)),
        "it wrote outside the slots"
    );
}

#[test]
fn a_protected_disk_and_an_empty_drive_say_why_they_cannot_save() {
    let disk = scratch("apple2", "po");
    for drive in [AppleDrive::Floppy, AppleDrive::Block] {
        let protected = Apple { drive, protected: true, ..BLOCK };
        support::check_failed_save(&mut switch_on(&disk.path, protected), Disk::Protected);
    }
    let mut player = switch_on(&disk.path, Apple::default());
    player.emulator.eject().unwrap();
    support::check_failed_save(&mut player, Disk::Missing);
}

#[test]
fn a_disk_whose_save_file_was_deleted_is_not_written() {
    let disk = scratch("apple2", "po");
    let mut bytes = fs::read(&disk.path).unwrap();
    let name = bytes.windows(12).position(|name| name == b"FERRIC.SAVES").unwrap();
    bytes[name - 1] = 0;
    fs::write(&disk.path, &bytes).unwrap();
    let mut player = switch_on(&disk.path, BLOCK);
    support::check_failed_save(&mut player, Disk::Missing);
    player.emulator.power_off().unwrap();
    assert!(fs::read(&disk.path).unwrap() == bytes);
}

#[test]
fn left_and_right_are_enough_for_the_board_and_the_menus() {
    let disk = scratch("apple2", "po");
    let mut player = switch_on(&disk.path, BLOCK);
    player.press([SELECT]).unwrap().press([LEFT; 8]).unwrap().press([SELECT]).unwrap();
    let host = player.agree_with_host().unwrap();
    assert_eq!(host.moves()[0], "e2e3");
    // The menu opens on its last item, and the second is Undo.
    player.press([b'm', BACK, b'm', RIGHT, RIGHT, SELECT]).unwrap();
    assert_eq!(player.agree_with_host().unwrap().moves().len(), 0);
}

#[test]
fn a_joystick_alone_plays() {
    let disk = scratch("apple2", "po");
    support::check_joystick(&mut switch_on(&disk.path, Apple { joystick: true, ..BLOCK }));
}

#[test]
fn the_screen_says_what_the_hosts_does() {
    let disk = scratch("apple2", "po");
    support::check_texts(&mut switch_on(&disk.path, BLOCK), Screen::of);
}

#[test]
fn sixty_idle_seconds_show_as_sixty_and_press_no_key() {
    let disk = scratch("apple2", "po");
    let mut player = switch_on(&disk.path, BLOCK);
    player.press("p1e2e4e7e5").unwrap();
    let before = Screen::of(&mut *player.emulator).clock();
    player.emulator.run(3595).unwrap();
    let seconds = Screen::of(&mut *player.emulator).clock() - before;
    assert!((59..=61).contains(&seconds), "{seconds}");
    assert_eq!(player.probe().unwrap()[probe::KEYS], 10);
}

#[test]
fn the_clock_is_near_the_truth_while_ferric_thinks_in_any_kind_of_position() {
    let mut minutes = Vec::new();
    for keys in [
        "h2h4a7a5h1h3a8a6",
        "e2e4e7e5d2d4e5d4c2c3d4c3f1c4c3b2c1b2d7d5c4d5g8f6d5f7e8f7d1d8f8b4",
        "imcg1ka1rf2pg2pb4pg8okd8rf7ph7pb6pmwa1a2d8d7",
        "imce2ka4pe4ph4pe7oka5pe5pg6pmwe2e3e7e6",
    ] {
        let disk = scratch("apple2", "po");
        let mut player = on_model("apple2", support::image("apple2"), &disk.path).unwrap();
        player.press(format!("l8p1{keys}p")).unwrap().emulator.press(Input::Key(b'2')).unwrap();
        let before = Screen::of(&mut *player.emulator).clock();
        player.emulator.run(3600).unwrap();
        let seconds = Screen::of(&mut *player.emulator).clock() - before;
        println!("a minute of thought shows as {seconds} s");
        minutes.push(seconds);
    }
    assert!(minutes.iter().all(|it| (48..=76).contains(it)), "{minutes:?}; correct WORK_UNITS");
}

#[test]
fn quitting_boots_again() {
    let disk = scratch("apple2", "po");
    let mut player = switch_on(&disk.path, BLOCK);
    player.press("p1e2e4q").unwrap().emulator.press(Input::Key(b'y')).unwrap();
    support::player("apple2", *player.emulator).press("l1h2h3").unwrap().agree_with_host().unwrap();
}

#[test]
fn forty_eight_kilobytes_get_a_message() {
    let disk = scratch("apple2", "dsk");
    let mut mame = Mame::start(&disk.path, Apple { too_small: true, ..Apple::default() }).unwrap();
    mame.run(300).unwrap();
    let text: String =
        mame.read(0x400, 0x400).unwrap().iter().map(|&code| char::from(code & 0x7F)).collect();
    assert!(text.contains("NEEDS 64 KB"), "{text}");
}
