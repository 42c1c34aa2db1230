//! Syzygy's files. The tables here are made up: each has one value for all its positions.

use crate::desktop::answer;

/// A table of king and queen against king and rook, in which every position is drawn.
fn drawn_table() -> Vec<u8> {
    const MAGIC: [u8; 4] = [0x71, 0xE8, 0x23, 0x5D];
    const FOUR_PIECES_AND_TWO_SIDES: u8 = 0x41;
    const ORDER_AND_PIECES: [u8; 5] = [0, 0x66, 0x55, 0xEE, 0xCC];
    const ONLY_DRAWS: [u8; 2] = [0x80, 2];
    let head =
        [&MAGIC[..], &[FOUR_PIECES_AND_TWO_SIDES], &ORDER_AND_PIECES, &ONLY_DRAWS, &ONLY_DRAWS];
    let mut bytes = head.concat();
    bytes.resize(80, 0);
    bytes
}

#[test]
fn the_search_believes_the_tables_until_they_are_closed() {
    let folder = tempfile::tempdir().unwrap();
    let open = format!("setoption name SyzygyPath value {}\n", folder.path().display());
    assert!(answer(&open)[0].contains("SyzygyPath is not used: it holds no whole .rtbw"));
    std::fs::write(folder.path().join("KQvKR.rtbw"), drawn_table()).unwrap();

    let search = "position fen 6rk/8/8/8/3n4/8/1Q6/K7 w - - 0 1\ngo depth 2 searchmoves b2d4";
    let report =
        |options: &str| answer(&format!("{options}{search}")).into_iter().nth_back(1).unwrap();
    let believing = report(&open);
    assert!(believing.contains(" score cp 0 ") && believing.contains(" tbhits "), "{believing}");
    let closed = report(&format!("{open}{open}setoption name SyzygyPath value <empty>\n"));
    assert!(closed == report("") && !closed.contains(" score cp 0 "), "{closed}");
}
