//! The Atari in atari800. The trials start both images with BASIC on and off.

use std::fs;
use std::path::Path;

use ferric_game::Disk;
use ferric_game::art::glyph_row;
use ferric_game::key::{DOWN, LEFT, RIGHT, SELECT, UP};
use ferric_rig::boot::{Atari, Atari800, Emulator, Input, Player};

use crate::support::{self, Reader, image, scratch};

fn switch_on(file: &Path, atari: Atari) -> Player<Atari800> {
    support::player("atari", Atari800::start(file, atari).unwrap())
}

struct Screen {
    codes: Vec<u8>,
    glyphs: Vec<u8>,
}

impl Screen {
    fn of(atari: &mut Atari800) -> Self {
        let mut read = |label, length| {
            atari.read(image("atari").program.label(label).unwrap(), length).unwrap()
        };
        Self { codes: read("screen", 1000), glyphs: read("atari_glyphs", 1024) }
    }
}

impl Reader for Screen {
    fn characters(&self, column: u8, row: u8) -> Vec<u8> {
        let code = self.codes[usize::from(row) * 40 + usize::from(column)] & 0x7F;
        let glyph = &self.glyphs[usize::from(code) * 8..][..8];
        // This machine draws four letters wider than the game's font does.
        let is_wide = glyph.iter().any(|row| row & 0x81 == 1);
        let shows = |&ascii: &u8| match ascii {
            b'M' | b'W' | b'm' | b'w' => is_wide,
            _ => (0..8).all(|y| glyph[y] == glyph_row(ascii, y)),
        };
        (b' '..=b'z').filter(shows).collect()
    }
}

#[test]
fn the_disk_keeps_saves_through_a_restart() {
    let disk = scratch("atari", "atr");
    support::check_saves(&disk.path, || switch_on(&disk.path, Atari::default()));
}

#[test]
fn a_protected_disk_and_no_disk_say_why_they_cannot_save() {
    let protected = Atari { protected: true, ..Atari::default() };
    support::check_failed_save(
        &mut switch_on(&scratch("atari", "atr").path, protected),
        Disk::Protected,
    );
    let program = scratch("atari", "xex");
    support::check_failed_save(&mut switch_on(&program.path, Atari::default()), Disk::Missing);
}

#[test]
fn a_disk_without_the_label_is_not_written() {
    let disk = scratch("atari", "atr");
    let mut bytes = fs::read(&disk.path).unwrap();
    let label = bytes.windows(12).position(|label| label == b"FERRIC SAVES").unwrap();
    bytes[label] = 0;
    fs::write(&disk.path, &bytes).unwrap();
    let mut player = switch_on(&disk.path, Atari::default());
    support::check_failed_save(&mut player, Disk::Missing);
    player.emulator.power_off().unwrap();
    assert!(fs::read(&disk.path).unwrap() == bytes);
}

#[test]
fn a_hook_that_a_loader_left_in_the_vertical_blank_does_not_stop_a_save() {
    /// Two segments: `jmp XITVBV` where the game will have its screen, and the vector to it.
    const HOOK: [u8; 13] = [0x80, 5, 0x82, 5, 0x4C, 0x62, 0xE4, 0x24, 2, 0x25, 2, 0x80, 5];
    let (program, disk) = (scratch("atari", "xex"), scratch("atari", "atr"));
    let bytes = fs::read(&program.path).unwrap();
    fs::write(&program.path, [&bytes[..2], &HOOK, &bytes[2..]].concat()).unwrap();
    let mut player =
        ferric_rig::boot::switch_on("atari", image("atari"), &program.path, Some(&disk.path))
            .unwrap();
    assert_eq!(player.press("s").unwrap().agree_with_host().unwrap().message(), "Saved");
}

#[test]
fn a_joystick_alone_plays() {
    support::check_joystick(&mut switch_on(&scratch("atari", "xex").path, Atari::default()));
}

#[test]
fn the_arrows_move_the_cursor_and_shift_offers_a_draw() {
    let mut player = switch_on(&scratch("atari", "xex").path, Atari::default());
    player.press("p1").unwrap().press([LEFT, LEFT, RIGHT, SELECT, UP, UP, DOWN, SELECT]).unwrap();
    let host = player.press("=y").unwrap().agree_with_host().unwrap();
    assert_eq!((host.moves(), host.message()), (vec!["d2d3".into()], "Draw by agreement".into()));
}

#[test]
fn start_select_and_option_are_new_game_level_and_menu() {
    let mut player = switch_on(&scratch("atari", "xex").path, Atari::default());
    for (code, title) in (Atari800::START..).zip([b"New", b"Lev", b"Men"]) {
        player.emulator.press(Input::Key(code)).unwrap();
        player.emulator.run(60).unwrap();
        let (screen, row) = (Screen::of(&mut player.emulator), if title == b"Men" { 2 } else { 6 });
        assert!((26..).zip(title).all(|(at, ascii)| screen.characters(at, row).contains(ascii)));
        player.emulator.press(Input::Key(ferric_game::key::BACK)).unwrap();
    }
}

#[test]
fn a_key_skips_the_title_and_does_nothing_else() {
    let file = scratch("atari", "xex");
    let mut atari = Atari800::start(&file.path, Atari::default()).unwrap();
    let shows_the_version = |atari: &mut Atari800| {
        atari.run(5).unwrap();
        let (screen, text) = (Screen::of(atari), concat!("Version ", env!("CARGO_PKG_VERSION")));
        (26..).zip(text.bytes()).all(|(at, ascii)| screen.characters(at, 10).contains(&ascii))
    };
    assert!((0..200).any(|_| shows_the_version(&mut atari)));
    atari.press(Input::Key(b'n')).unwrap();
    atari.run(25).unwrap();
    assert!(!shows_the_version(&mut atari));
    support::player("atari", atari).press("e2e4").unwrap().agree_with_host().unwrap();
}

#[test]
fn the_screen_says_what_the_hosts_does() {
    support::check_texts(
        &mut switch_on(&scratch("atari", "xex").path, Atari::default()),
        Screen::of,
    );
}

#[test]
fn sixty_seconds_show_as_sixty_in_pal_and_ntsc() {
    for (ntsc, frames) in [(false, 2992), (true, 3595)] {
        let mut player =
            switch_on(&scratch("atari", "xex").path, Atari { ntsc, ..Atari::default() });
        player.press("p1e2e4e7e5").unwrap();
        let before = Screen::of(&mut player.emulator).clock();
        player.emulator.run(frames).unwrap();
        let seconds = Screen::of(&mut player.emulator).clock() - before;
        assert!((59..=61).contains(&seconds), "{seconds} with ntsc {ntsc}");
    }
}

#[test]
fn quitting_and_reset_boot_again() {
    let disk = scratch("atari", "atr");
    let mut player = switch_on(&disk.path, Atari { basic: true, ..Atari::default() });
    player.press("p1e2e4q").unwrap().emulator.press(Input::Key(b'y')).unwrap();
    let mut player = support::player("atari", *player.emulator);
    player.press("p1e2e4").unwrap().emulator.reset().unwrap();
    support::player("atari", *player.emulator).press("l1h2h3").unwrap().agree_with_host().unwrap();
}

#[test]
fn forty_eight_kilobytes_get_a_message() {
    for extension in ["atr", "xex"] {
        let file = scratch("atari", extension);
        let mut atari =
            Atari800::start(&file.path, Atari { too_small: true, ..Atari::default() }).unwrap();
        atari.run(400).unwrap();
        // The system's text screen, whose codes are ASCII's with capitals and signs moved down.
        let codes = atari.read(0xBC40, 960).unwrap();
        let text: String = codes
            .iter()
            .map(|&code| char::from(if code < 64 { code + 32 } else { code }))
            .collect();
        assert!(text.contains("Ferric needs an XL or XE with 64 KB"), "{extension}: {text}");
    }
}
