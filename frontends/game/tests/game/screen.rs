//! The game fits itself to the platform's screen.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use ferric_game::{Disk, Game, Ink, Look, Platform, SaveBuffer, Sound};

/// A screen that is larger than the least in every way. It is switched off at the first look for
/// a key.
struct Large([[u8; 50]; 30]);

impl Platform for Large {
    const KILOHERTZ: u32 = 1000;
    const COLUMNS: u8 = 50;
    const ROWS: u8 = 30;
    const PANEL: u8 = 32;

    fn put(&mut self, column: u8, row: u8, ascii: u8, _: Ink) {
        self.0[usize::from(row)][usize::from(column)] = ascii;
    }

    fn key(&mut self) -> u8 {
        resume_unwind(Box::new(()))
    }

    fn clear(&mut self) {}
    fn frame(&mut self, _: bool) {}
    fn square(&mut self, _: u8, _: Look, _: u8) {}
    fn sound(&mut self, _: Sound) {}
    fn quit(&mut self) {}

    fn tenths(&mut self, _: bool) -> u8 {
        0
    }

    fn random(&mut self) -> u8 {
        0
    }

    fn transfer(&mut self, _: bool, _: u8, _: &mut SaveBuffer) -> Disk {
        Disk::Unsupported
    }
}

#[test]
fn the_panel_fills_its_part_of_a_larger_screen_and_no_more() {
    let mut game = Game::new(Large([[b'~'; _]; _]));
    assert!(catch_unwind(AssertUnwindSafe(|| game.run())).unwrap_err().is::<()>());
    let rows = game.platform().0.map(|row| String::from_utf8(row.to_vec()).unwrap());
    assert!(rows.iter().all(|row| row.rfind('~') == Some(31) && row[..32] == "~".repeat(32)));
    assert_eq!(&rows[1][32..], "White      0:00:00");
    assert_eq!(&rows[29][32..], "M Menu  ? Help    ");
}
