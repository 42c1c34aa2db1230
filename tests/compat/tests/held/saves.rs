//! Disks on which each machine saved twice.
//!
//! Between them the games have all four castlings, three sets of partial rights that tell each
//! right from the others, en passant, and all four promotions.

use ferric_game::host::Session;
use ferric_game::saved::SavedGame;
use ferric_game::{SAVE_BYTES, probe};

use crate::unzipped;

struct Save {
    fen: &'static str,
    moves: &'static str,
    /// Moves that were undone, and can be redone.
    undone: &'static str,
    white: &'static str,
    result: (&'static str, Option<&'static str>),
    clocks: [&'static str; 2],
    is_flipped: bool,
    seed: u8,
    /// Moves as the machine lists them. It keeps in the save how to tell two knights apart.
    listed: &'static [&'static str],
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const PLAIN: Save = Save {
    fen: START,
    moves: "",
    undone: "",
    white: "Player",
    result: ("*", None),
    clocks: ["0:00:00", "0:00:01"],
    is_flipped: false,
    seed: 0,
    listed: &[],
};

/// As `ferric export` reads it.
fn assert_read(game: SavedGame, save: &Save) {
    assert_eq!((&*game.fen, &*game.moves.join(" ")), (save.fen, save.moves));
    assert_eq!(game.players, [save.white, "Player"]);
    assert_eq!(((game.result, game.reason), game.other_is_damaged), (save.result, false));
}

/// As the machines' own code loads it.
fn assert_loads(slots: &[Vec<u8>], save: &Save) {
    let mut machine = Session::new(0);
    for (slot, bytes) in machine.drive().slots.iter_mut().zip(slots) {
        *slot = Some(bytes[..SAVE_BYTES].to_vec());
    }
    let panel = machine.press("oy").panel();
    assert_eq!(machine.moves().join(" "), save.moves, "{panel}");
    assert_eq!((machine.is_flipped(), machine.probe()[probe::SEED]), (save.is_flipped, save.seed));
    let words: Vec<_> = panel.split_whitespace().collect();
    let clocks = words.iter().filter(|word| word.matches(':').count() == 2);
    assert!(clocks.eq(&save.clocks) && save.listed.iter().all(|it| words.contains(it)), "{panel}");

    // What the machine saves now is the same game.
    let slots = machine.press("s").drive().slots.clone();
    assert_read(SavedGame::newest(&Vec::from_iter(slots.into_iter().flatten())).unwrap(), save);
    machine.press("r".repeat(save.undone.split_whitespace().count()));
    assert_eq!(machine.moves().join(" "), format!("{} {}", save.moves, save.undone).trim());
}

/// `exported` is how the PGN of the newer save ends.
fn assert_disk(name: &str, [older, newer]: [Save; 2], exported: &str) {
    let disk = unzipped(&format!("saves/{name}"));
    let slots = ferric_disk::save_slots(&disk).unwrap();
    for (slots, save) in [(&slots[..1], &older), (&slots[..], &newer)] {
        assert_read(SavedGame::newest(slots).unwrap(), save);
        assert_loads(slots, save);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, disk).unwrap();
    let pgn = ferric::export(file.path()).unwrap();
    assert!(pgn.trim_end().replace('\n', " ").ends_with(exported), "{pgn}");
}

#[test]
fn the_c64s_saves_open() {
    let older = Save {
        moves: "e2e4 d7d5 e4e5 f7f5 e5f6 b8c6 f6g7 c8e6 g7h8n d8d7 g1f3 e8c8 f1e2 g8f6 e1g1 f6e4 \
                d2d3 e4c5 b1d2",
        clocks: ["0:00:07", "0:00:07"],
        listed: &["exf6", "gxh8=N", "O-O-O", "O-O", "Nbd2"],
        ..PLAIN
    };
    let newer = Save {
        moves: older.moves.strip_suffix(" e4c5 b1d2").unwrap(),
        undone: "e4c5 b1d2",
        clocks: ["0:00:07", "0:00:08"],
        is_flipped: true,
        ..PLAIN
    };
    let exported = "1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Be6 5. gxh8=N Qd7 6. Nf3 O-O-O \
                    7. Be2 Nf6 8. O-O Ne4 9. d3 *";
    assert_disk("c64.d64", [older, newer], exported);
}

#[test]
fn the_apples_saves_on_a_block_device_open() {
    let older = Save {
        moves: "d2d4 e7e6 b1c3 g8f6 c1g5 f8e7 d1d2 e8g8 e1c1",
        clocks: ["0:00:01", "0:00:02"],
        listed: &["O-O", "O-O-O"],
        ..PLAIN
    };
    let newer = Save { result: ("1-0", Some("Black resigns")), ..older };
    let exported = "1. d4 e6 2. Nc3 Nf6 3. Bg5 Be7 4. Qd2 O-O 5. O-O-O {Black resigns} 1-0";
    assert_disk("apple2.po", [older, newer], exported);
}

#[test]
fn the_apples_saves_on_a_floppy_open() {
    let older = Save { fen: "r3k3/8/8/8/8/8/1R6/4K2R w Kq - 0 1", moves: "e1g1 e8c8", ..PLAIN };
    let newer = Save { result: ("1/2-1/2", Some("Draw by agreement")), ..older };
    assert_disk("apple2.dsk", [older, newer], "1. O-O O-O-O {Draw by agreement} 1/2-1/2");
}

#[test]
fn the_ataris_saves_open() {
    let older = Save { fen: "r3k3/6P1/8/8/8/8/P2P3p/R3K3 b Qq - 0 1", ..PLAIN };
    let newer = Save { moves: "e8c8 e1c1 h2h1r g7g8b", clocks: ["0:00:02", "0:01:28"], ..older };
    assert_disk("atari.atr", [older, newer], "1... O-O-O 2. O-O-O h1=R 3. g8=B *");
}

#[test]
fn the_mega65s_saves_open() {
    let older = Save { fen: "4k2r/P7/8/8/8/8/8/4K3 b k - 0 1", moves: "e8g8 a7a8q", ..PLAIN };
    let newer = Save {
        moves: "d2d4 g8f6 g1f3",
        white: "Ferric, 5 seconds a move",
        clocks: ["0:00:01", "0:00:00"],
        is_flipped: true,
        seed: 202,
        ..PLAIN
    };
    assert_disk("mega65.d81", [older, newer], "1. d4 Nf6 2. Nf3 *");
}
