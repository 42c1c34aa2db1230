//! What a machine supplies: screen, input, sound, clock and storage.

use ferric_core::Clue;

/// The fewest text columns that a screen can have. See [`Platform::COLUMNS`].
pub const COLUMNS: u8 = 40;
/// The fewest text rows that a screen can have. See [`Platform::ROWS`].
pub const ROWS: u8 = 24;
/// The fewest columns that can lie left of the panel. See [`Platform::PANEL`].
pub const PANEL: u8 = 26;

/// The bytes of a [`SaveBuffer`] that a disk must keep.
pub const SAVE_BYTES: usize = 1280;
/// A save on its way to or from a disk, with room for three whole 512-byte blocks.
pub type SaveBuffer = [u8; 1536];

/// Key codes. Any other key is its ASCII code, with letters in upper case.
pub mod key {
    /// Nothing was pressed.
    pub const NONE: u8 = 0;
    /// Cursor or joystick left. Left and right alone reach every square and menu item.
    pub const LEFT: u8 = 1;
    /// Cursor or joystick right.
    pub const RIGHT: u8 = 2;
    /// Cursor or joystick up.
    pub const UP: u8 = 3;
    /// Cursor or joystick down.
    pub const DOWN: u8 = 4;
    /// Return, or the joystick's button.
    pub const SELECT: u8 = 13;
    /// Escape, Run/Stop or Delete.
    pub const BACK: u8 = 27;
    /// Plus a place, a click on that square. See [`Platform::HAS_POINTER`](crate::Platform).
    #[doc(hidden)]
    pub const SQUARE: u8 = 0x80;
    /// Plus a row, a click on that row of the panel.
    #[doc(hidden)]
    pub const ROW: u8 = 0xC0;
}

/// How text is coloured. A screen without colour needs only `Selected`, as inverse video.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Ink {
    /// Ordinary text.
    Plain,
    /// Labels and move numbers.
    Dim,
    /// Keys and messages.
    Accent,
    /// The title, the side to move and the menu's bar.
    Selected,
}

/// What stands on a square and how it is marked, in one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look(pub(crate) u8);

/// The values of [`Look::mark`].
pub mod mark {
    /// An ordinary square.
    pub const NONE: u8 = 0;
    /// The last move left or reached this square.
    pub const LAST_MOVE: u8 = 1;
    /// The piece that the player has picked up.
    pub const CHOSEN: u8 = 2;
    /// The chosen piece may move here.
    pub const TARGET: u8 = 3;
    /// A king in check, or in the attack display a piece with more attackers than defenders.
    pub const CHECK: u8 = 4;
    /// This piece attacks the cursor's square.
    pub const ATTACKER: u8 = 5;
    /// This piece defends the cursor's square.
    pub const DEFENDER: u8 = 6;
}

impl Look {
    pub(crate) const BLACK: u8 = 0x08;
    pub(crate) const CURSOR: u8 = 0x80;

    /// 0 for an empty square, then 1 to 6 for pawn, knight, bishop, rook, queen and king.
    pub const fn role(self) -> u8 {
        self.0 & 7
    }

    /// Whether the piece is Black's.
    pub const fn is_black(self) -> bool {
        self.0 & Self::BLACK != 0
    }

    /// One of the constants in [`mark`].
    pub const fn mark(self) -> u8 {
        (self.0 >> 4) & 7
    }

    /// Whether the cursor is here.
    pub const fn has_cursor(self) -> bool {
        self.0 & Self::CURSOR != 0
    }
}

/// The noises that the game makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Sound {
    /// A piece was put down.
    Move,
    /// Check, or the end of the game.
    Alert,
    /// The game cannot do what was asked.
    Refusal,
}

/// How a disk transfer ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Disk {
    /// It worked.
    Done,
    /// The drive accepted a write, but no test covers writing to such a drive.
    Untested,
    /// The slot has never been written.
    Empty,
    /// No drive, no disk, or not the game's disk.
    Missing,
    /// The disk is write-protected.
    Protected,
    /// The disk is full.
    Full,
    /// Any other error.
    Failed,
    /// This image, or this kind of drive, cannot save.
    Unsupported,
}

/// One machine, as the game sees it.
pub trait Platform {
    /// Thousands of cycles that the search gets in a second. It gives each level's time.
    const KILOHERTZ: u32;
    /// The screen's text columns. At least 14 belong to the panel.
    const COLUMNS: u8 = COLUMNS;
    /// The screen's text rows.
    const ROWS: u8 = ROWS;
    /// The panel's first column. The board and its coordinates lie to the left of it.
    const PANEL: u8 = PANEL;

    /// The nodes after which the mate solver gives up. A machine that has no key to stop it sets this.
    #[doc(hidden)]
    const SOLVER_NODES: u32 = u32::MAX;

    /// Whether [`Platform::tenths`] can be waited on: for the title, and for a piece to travel.
    #[doc(hidden)]
    const IS_ANIMATED: bool = false;

    /// Whether [`Platform::key`] also gives clicks.
    #[doc(hidden)]
    const HAS_POINTER: bool = false;

    /// Whether there is memory for the openings' names.
    #[doc(hidden)]
    const NAMES_OPENINGS: bool = false;

    /// Whether there is memory for the book. If not, [`Platform::look_up`] is asked instead.
    #[doc(hidden)]
    const HOLDS_BOOK: bool = true;

    /// Gives the clue its page of the book.
    #[doc(hidden)]
    fn look_up(&mut self, _clue: &Clue) -> Option<[u8; 2]> {
        None
    }

    /// Whether to call [`Platform::count_work`], since the machine has no timer.
    #[doc(hidden)]
    const COUNTS_WORK: bool = false;

    /// Told what the search has cost since the last call, in about thousands of cycles.
    #[doc(hidden)]
    fn count_work(&mut self, _work: u16) {}

    /// Whether there is memory for [`Platform::exchange`].
    #[doc(hidden)]
    const HAS_TABLE: bool = false;

    /// [`Observer::exchange`](ferric_core::Observer::exchange), in any search but a level's.
    #[doc(hidden)]
    fn exchange(&mut self, _key: [u8; 3], _entry: &mut [u8; 8], _is_written: bool) {}

    /// The slots of [`Platform::transfer`]: two that are written in turn, or eight to choose from.
    #[doc(hidden)]
    fn slots(&self) -> u8 {
        2
    }

    /// Reads at least the first 32 bytes of a slot.
    #[doc(hidden)]
    fn peek(&mut self, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        self.transfer(false, slot, buffer)
    }

    /// Takes the board's colours from a palette, 0 to 3. Every square is then drawn again.
    fn set_palette(&mut self, _palette: u8) {}

    /// Blanks the whole screen, board included.
    fn clear(&mut self);

    /// Draws a character from space to `z`. Left of [`Platform::PANEL`] there is text only while
    /// no board is shown.
    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink);

    /// Draws the coordinates, and any frame, around the board. Black is at the bottom if `flipped`.
    fn frame(&mut self, flipped: bool);

    /// Draws a whole square. `place` runs from 0, top left and light, to 63 in reading order.
    ///
    /// `tally` counts the pieces that bear on the square, at most 9 a side: White's in the high
    /// four bits, for a corner on the left, and Black's in the low four, for the top right. A zero
    /// is not drawn, and nor is a count that would cut into a piece.
    fn square(&mut self, place: u8, look: Look, tally: u8);

    /// The next press of a key or the joystick, or [`key::NONE`]. It never waits.
    fn key(&mut self) -> u8;

    /// Tenths of a second since the last call.
    ///
    /// The game calls it once in each pass of its idle loop, and with `searching` set once in
    /// [`POLL_NODES`](ferric_core::POLL_NODES) nodes, so a machine with no timer can count the calls.
    fn tenths(&mut self, searching: bool) -> u8;

    /// A byte that differs from one game to the next. It seeds the book and level 1.
    fn random(&mut self) -> u8;

    /// Makes a short noise.
    fn sound(&mut self, sound: Sound);

    /// Makes the noise of a capture.
    fn sound_capture(&mut self) {
        self.sound(Sound::Move);
    }

    /// Reads or writes the first [`SAVE_BYTES`] of `buffer` in slot 0 or 1 of the boot disk.
    ///
    /// The game checks what it reads, so an unused slot may come back as any bytes.
    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk;

    /// Lets the player choose a file to save to or to load, on a machine that has a dialog for
    /// that. With `false`, the game uses the slots of [`Platform::transfer`].
    fn ask_for_file(&mut self, _saving: bool) -> bool {
        false
    }

    /// Restarts the machine.
    fn quit(&mut self);
}
