//! What the tests of all machines share.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ferric_build::{Image, MACHINES, Variant, Workspace};
use ferric_disk::store::Store;
use ferric_game::art::glyph_row;
use ferric_game::host::Session;
use ferric_game::{COLUMNS, Disk, PANEL, ROWS, SAVE_BYTES, key};
use ferric_rig::boot::{Emulator, Player, in_emulator, scratch_copy};
use tempfile::TempDir;

/// A machine as released, built on first use.
pub fn image(machine: &str) -> &'static Image {
    static IMAGES: OnceLock<Vec<OnceLock<Image>>> = OnceLock::new();
    let images = IMAGES.get_or_init(|| MACHINES.iter().map(|_| OnceLock::new()).collect());
    let row = MACHINES.iter().position(|row| row.name == machine).unwrap();
    images[row]
        .get_or_init(|| Workspace::find().unwrap().image(&MACHINES[row], Variant::Shipped).unwrap())
}

/// A copy of a released file, for one test to write to.
pub struct Scratch {
    pub path: PathBuf,
    _folder: TempDir,
}

pub fn scratch(machine: &str, extension: &str) -> Scratch {
    let folder = tempfile::tempdir().unwrap();
    Scratch {
        path: scratch_copy(image(machine), extension, folder.path()).unwrap(),
        _folder: folder,
    }
}

/// Waits for the game to start.
pub fn player<E: Emulator>(machine: &str, emulator: E) -> Player<E> {
    Player::new(Box::new(emulator), image(machine).program.label("ferric_probe").unwrap()).unwrap()
}

/// Switches on in the machine's emulator, with these of its driver's settings.
pub fn emulator(machine: &str, file: &Path, settings: &[&str]) -> Box<dyn Emulator> {
    in_emulator(machine, file, None, settings).unwrap().unwrap()
}

/// The same, and waits for the game to start.
pub fn started(machine: &str, file: &Path, settings: &[&str]) -> Player<dyn Emulator> {
    let probe = image(machine).program.label("ferric_probe").unwrap();
    Player::new(emulator(machine, file, settings), probe).unwrap()
}

/// Unlike `eprintln`, this is not hidden when the test passes.
pub fn say_skipped(what: &str) {
    std::io::stderr().write_all(format!("SKIPPED: {what}\n").as_bytes()).unwrap();
}

/// Moves the cursor each way by its keys, and plays a move so.
pub fn check_cursor_keys<E: Emulator + ?Sized>(player: &mut Player<E>) {
    use key::{BACK, DOWN, LEFT, RIGHT, SELECT, UP};
    player.press("p1").unwrap().press([LEFT, LEFT, RIGHT, SELECT, UP, UP, DOWN, SELECT]).unwrap();
    player.press([BACK, BACK]).unwrap().press("?\r").unwrap();
    assert_eq!(player.agree_with_host().unwrap().moves(), ["d2d3"]);
}

/// Checks that White's clock shows a minute more after so many frames.
pub fn check_minute<E: Emulator + ?Sized, R: Reader>(
    player: &mut Player<E>,
    frames: u32,
    read: impl Fn(&mut E) -> R,
) {
    let before = read(&mut player.press("p1e2e4e7e5").unwrap().emulator).clock();
    player.emulator.run(frames).unwrap();
    let seconds = read(&mut player.emulator).clock() - before;
    assert!((59..=61).contains(&seconds), "{seconds} seconds after {frames} frames");
}

/// A screen of characters, and the glyphs that they show.
pub struct Cells(Vec<u8>, Vec<u8>);

impl Cells {
    pub fn at(emulator: &mut (impl Emulator + ?Sized), screen: u16, glyphs: u16) -> Self {
        Self(emulator.read(screen, 1000).unwrap(), emulator.read(glyphs, 2048).unwrap())
    }
}

impl Reader for Cells {
    fn characters(&self, column: u8, row: u8) -> Vec<u8> {
        let Self(cells, glyphs) = self;
        let glyph = usize::from(cells[usize::from(row) * 40 + usize::from(column)]);
        let shows =
            |ascii, flip: u8| (0..8).all(|y| glyphs[glyph * 8 + y] ^ flip == glyph_row(ascii, y));
        (b' '..=b'z').filter(|&ascii| shows(ascii, 0) || shows(ascii, 0xFF)).collect()
    }
}

/// Saves three times, switches off and on, loads each save, plays on, and exports.
pub fn check_saves<E: Emulator + ?Sized>(disk: &Path, switch_on: impl Fn() -> Player<E>) {
    let mut player = switch_on();
    let host = player.press("p1e2e4se7e5sg1f3s").unwrap().agree_with_host().unwrap();
    assert_eq!(host.message(), "Saved");
    player.emulator.power_off().unwrap();
    let slots = Store::open(disk).unwrap().saves().unwrap();
    assert_eq!(slots.len(), 3);
    let pgn = ferric::export(disk).unwrap();
    assert!(pgn.contains("1. e4 e5 2. Nf3 *"), "{pgn}");

    // The search after the load shows that the drive's firmware harmed nothing.
    let mut player = switch_on();
    let insert = |host: &mut Session| {
        host.drive().slots = [0, 1].map(|slot| Some(slots[slot][..SAVE_BYTES].to_vec()));
        host.drive().more_slots[0] = Some(slots[2][..SAVE_BYTES].to_vec());
    };
    for plies in 1..=2 {
        let host =
            player.press(format!("ol{plies}")).unwrap().agree_with_host_after(insert).unwrap();
        assert_eq!(host.moves().len(), plies);
    }
    let host = player.press("oy").unwrap().agree_with_host_after(insert).unwrap();
    assert_eq!((host.message(), host.moves().len()), ("Loaded".into(), 3));
    let host = player.press("h7h5l2p2").unwrap().agree_with_host_after(insert).unwrap();
    assert_eq!(host.moves().len(), 5);
}

/// Checks that a save ends as it does on a host whose drive has this fault, and that the game
/// then goes on.
pub fn check_failed_save<E: Emulator + ?Sized>(player: &mut Player<E>, fault: Disk) {
    let break_drive = |host: &mut Session| match fault {
        Disk::Protected => host.drive().write_fault = Some(fault),
        _ => host.drive().read_fault = Some(fault),
    };
    player.press("p1e2e4s").unwrap().agree_with_host_after(break_drive).unwrap();
    let host = player.press("h7h5l1p2").unwrap().agree_with_host_after(break_drive).unwrap();
    assert_eq!(host.moves().len(), 3);
}

/// Plays a move, and opens the menu, with the joystick alone.
pub fn check_joystick<E: Emulator + ?Sized>(player: &mut Player<E>) {
    use key::{DOWN, LEFT, RIGHT, SELECT, UP};
    player.push([LEFT, LEFT, RIGHT, SELECT, UP, UP, UP, DOWN, SELECT]).unwrap();
    assert_eq!(player.agree_with_host().unwrap().moves()[0], "d2d4");
    let host = player.push([RIGHT, SELECT]).unwrap().agree_with_host().unwrap();
    assert!(host.panel().contains("New game"), "{}", host.panel());
}

/// Reads text back from a machine's pixels.
pub trait Reader {
    /// The characters that look like the cell at this place.
    fn characters(&self, column: u8, row: u8) -> Vec<u8>;

    /// The seconds on White's clock.
    fn clock(&self) -> u32 {
        let digit = |from_end: u8| {
            let digit = self.characters(COLUMNS - from_end, 1).into_iter().find(u8::is_ascii_digit);
            u32::from(digit.expect("the clock shows a digit") - b'0')
        };
        digit(4) * 60 + digit(2) * 10 + digit(1)
    }
}

/// Goes through the menus and the help, and checks that the screen says what the host's does.
pub fn check_texts<E: Emulator + ?Sized, R: Reader>(
    player: &mut Player<E>,
    read: impl Fn(&mut E) -> R,
) {
    let steps: [(&str, Range<u8>); 7] = [
        ("", PANEL..COLUMNS),
        ("?", 0..COLUMNS),
        (" m", PANEL..COLUMNS),
        // The levels' times differ by machine.
        ("l", PANEL..COLUMNS - 4),
        ("1p", PANEL..COLUMNS),
        ("1f2f3e7e5g2g4d8h4", PANEL..COLUMNS),
        ("i\r", PANEL..COLUMNS),
    ];
    for (keys, columns) in steps {
        let text = player.press(keys).unwrap().agree_with_host().unwrap().text();
        let screen = read(&mut player.emulator);
        let lines: Vec<_> = text.lines().collect();
        for (column, row) in (0..ROWS).flat_map(|row| columns.clone().map(move |at| (at, row))) {
            let line = lines.get(usize::from(row)).copied().unwrap_or_default();
            let expected = line.as_bytes().get(usize::from(column)).copied().unwrap_or(b' ');
            let is_clock = line.contains("0:00:00") && expected == b'0';
            let is_level_time = line.contains("Level") && column >= COLUMNS - 4;
            // The Apple's bar begins in this column.
            let is_margin = column == PANEL - 1 && expected == b' ';
            assert!(
                is_clock
                    || is_level_time
                    || is_margin
                    || screen.characters(column, row).contains(&expected),
                "after {keys:?}, column {column} of row {row} is not as in\n{text}"
            );
        }
    }
}
