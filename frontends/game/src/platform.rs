//! What a machine supplies: screen, input, sound, clock and storage.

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
    /// A king in check.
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

    /// Whether there is memory for following the expected line: to show it in analysis, and to think
    /// on the player's time.
    #[doc(hidden)]
    const LOOKS_AHEAD: bool = true;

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
    /// four bits, for the top left corner, and Black's in the low four, for the top right. A zero
    /// is not drawn.
    fn square(&mut self, place: u8, look: Look, tally: u8);

    /// The next press of a key or the joystick, or [`key::NONE`]. It never waits.
    fn key(&mut self) -> u8;

    /// Tenths of a second since the last call.
    ///
    /// The game calls it once in each pass of its idle loop, and with `searching` set at each of
    /// the engine's polls, so a machine with no timer can count the calls.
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
