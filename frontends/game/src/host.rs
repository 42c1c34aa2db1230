//! The game on a machine made of arrays: what tests play, and what they hold real machines to.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;

use crate::saved::SavedGame;
use crate::text::Text;
use crate::{
    COLUMNS, Disk, Game, Ink, Look, PANEL, Platform, ROWS, SAVE_BYTES, SaveBuffer, Sound, key,
};

/// A drive that can be made to fail.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Drive {
    /// What each slot holds, if it has been written.
    pub slots: [Option<Vec<u8>>; 2],
    /// The other six, in a machine of [`Session::with_eight_slots`].
    #[doc(hidden)]
    pub more_slots: Vec<Option<Vec<u8>>>,
    /// How every read ends, if not well.
    pub read_fault: Option<Disk>,
    /// How every write ends, if not well. `Full` and `Failed` leave half a slot, and so does
    /// `Done`, which is a drive that lies.
    pub write_fault: Option<Disk>,
}

struct Host {
    text: [[u8; COLUMNS as usize]; ROWS as usize],
    squares: [Option<(Look, u8)>; 64],
    flipped: bool,
    keys: VecDeque<u8>,
    /// Calls of `key` that find nothing before the queue is read.
    key_delay: u32,
    tenths: u8,
    seed: u8,
    sounds: Vec<Sound>,
    drive: Drive,
    has_quit: bool,
    /// The message area at each poll of the search, when it differs from the time before.
    while_thinking: Vec<String>,
}

impl Host {
    fn lines(&self, columns: core::ops::Range<u8>, rows: core::ops::Range<u8>) -> String {
        let line = |row: u8| {
            let cells = &self.text[usize::from(row)][columns.start.into()..columns.end.into()];
            String::from(String::from_utf8_lossy(cells).trim_end())
        };
        String::from(rows.map(line).collect::<Vec<_>>().join("\n").trim_end())
    }

    fn message(&self) -> String {
        let has_legend =
            self.lines(PANEL..COLUMNS, ROWS - 1..ROWS).ends_with(Text::BY_BLACK.as_str());
        let rows = crate::panel::MESSAGE_ROW..ROWS - 1 - u8::from(has_legend);
        self.lines(PANEL..COLUMNS, rows).replace('\n', " ")
    }
}

impl Platform for Host {
    const KILOHERTZ: u32 = 1000;
    const NAMES_OPENINGS: bool = true;
    const HAS_POINTER: bool = true;

    fn clear(&mut self) {
        self.text = [[b' '; COLUMNS as usize]; ROWS as usize];
        self.squares = [None; 64];
    }

    fn put(&mut self, column: u8, row: u8, ascii: u8, _: Ink) {
        assert!((b' '..=b'z').contains(&ascii), "the font has no character {ascii}");
        assert!(column >= PANEL || self.squares == [None; 64], "text over the board");
        self.text[usize::from(row)][usize::from(column)] = ascii;
    }

    fn frame(&mut self, flipped: bool) {
        self.flipped = flipped;
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        self.squares[usize::from(place)] = Some((look, tally));
    }

    fn key(&mut self) -> u8 {
        if self.key_delay > 0 {
            self.key_delay -= 1;
            return key::NONE;
        }
        self.keys.pop_front().unwrap_or(key::NONE)
    }

    /// Every 32 nodes of a search take a tenth of a second.
    fn tenths(&mut self, searching: bool) -> u8 {
        if searching && self.while_thinking.last() != Some(&self.message()) {
            self.while_thinking.push(self.message());
        }
        core::mem::take(&mut self.tenths) + u8::from(searching)
    }

    fn random(&mut self) -> u8 {
        self.seed
    }

    fn sound(&mut self, sound: Sound) {
        self.sounds.push(sound);
    }

    fn slots(&self) -> u8 {
        2 + self.drive.more_slots.len() as u8
    }

    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        let drive = &mut self.drive;
        let mut slots = drive.slots.iter_mut().chain(&mut drive.more_slots);
        let slot = slots.nth(slot.into()).expect("the game keeps to the slots that there are");
        if write {
            match drive.write_fault {
                None | Some(Disk::Untested) => *slot = Some(buffer[..SAVE_BYTES].to_vec()),
                Some(Disk::Full | Disk::Failed | Disk::Done) => {
                    *slot = Some(buffer[..SAVE_BYTES / 2].to_vec());
                }
                Some(_) => {}
            }
            return drive.write_fault.unwrap_or(Disk::Done);
        }
        buffer.fill(0xA5);
        match (drive.read_fault, slot) {
            (Some(fault), _) => fault,
            (None, None) => Disk::Empty,
            (None, Some(bytes)) => {
                buffer[..bytes.len()].copy_from_slice(bytes);
                Disk::Done
            }
        }
    }

    fn quit(&mut self) {
        self.has_quit = true;
    }
}

/// The game, from power-on.
pub struct Session(Box<Game<Host>>);

impl Session {
    /// Switches on a machine whose [`Platform::random`] always gives `seed`.
    pub fn new(seed: u8) -> Self {
        let mut game = Box::new(Game::new(Host {
            text: [[0; COLUMNS as usize]; ROWS as usize],
            squares: [None; 64],
            flipped: false,
            keys: VecDeque::new(),
            key_delay: 0,
            tenths: 0,
            seed,
            sounds: Vec::new(),
            drive: Drive::default(),
            has_quit: false,
            while_thinking: Vec::new(),
        }));
        game.start();
        Session(game)
    }

    /// The same with as many slots for saves as the disks have.
    #[doc(hidden)]
    pub fn with_eight_slots(seed: u8) -> Self {
        let mut session = Self::new(seed);
        session.drive().more_slots = alloc::vec![None; 6];
        session
    }

    fn host(&self) -> &Host {
        &self.0.table.platform
    }

    /// Presses each key, and after each lets Ferric play until the game waits or is over.
    ///
    /// Letters may be of either case. Other keys are their codes in [`key`], such as `\r`.
    pub fn press(&mut self, keys: impl AsRef<[u8]>) -> &mut Self {
        for &key in keys.as_ref() {
            self.queue([key], 0);
            while self.step() {}
        }
        self
    }

    /// Types ahead. The keys arrive after the game has looked for one `delay` times.
    pub fn queue(&mut self, keys: impl AsRef<[u8]>, delay: u32) -> &mut Self {
        let host = &mut self.0.table.platform;
        host.keys.extend(keys.as_ref().to_ascii_uppercase());
        host.key_delay = delay;
        self
    }

    /// Lets the game obey one key or make one move. False once it has nothing left to do.
    pub fn step(&mut self) -> bool {
        self.0.step();
        let table = &self.0.table;
        table.should_think() || table.pending_key != key::NONE || !table.platform.keys.is_empty()
    }

    /// Lets time pass.
    pub fn wait(&mut self, seconds: u32) -> &mut Self {
        for _ in 0..seconds {
            self.0.table.platform.tenths = 10;
            self.0.step();
        }
        self
    }

    /// What a machine would have at `ferric_probe`.
    pub fn probe(&self) -> [u8; 8] {
        let mut probe = [0; 8];
        self.0.table.describe(|at, byte| probe[at] = byte);
        probe
    }

    /// The moves in the record, up to the position on show, as UCI text.
    pub fn moves(&self) -> Vec<String> {
        SavedGame::from_record(&self.0.table.record).expect("the record is a legal game").moves
    }

    /// All the text on the screen.
    pub fn text(&self) -> String {
        self.host().lines(0..COLUMNS, 0..ROWS)
    }

    /// The text beside the board.
    pub fn panel(&self) -> String {
        self.host().lines(PANEL..COLUMNS, 0..ROWS)
    }

    /// The lines under the move list, joined by spaces.
    pub fn message(&self) -> String {
        self.host().message()
    }

    /// Each [`Session::message`] that has been on show during a search.
    pub fn while_thinking(&self) -> &[String] {
        &self.host().while_thinking
    }

    /// The look and the tally drawn on a square such as `"e4"`, or `None` while no board is shown.
    pub fn square(&self, name: &str) -> Option<(Look, u8)> {
        let [file, rank] = [name.as_bytes()[0] - b'a', name.as_bytes()[1] - b'1'];
        let place = (7 - rank) * 8 + file;
        self.host().squares[usize::from(if self.is_flipped() { 63 - place } else { place })]
    }

    /// Whether the coordinates have Black at the bottom.
    pub fn is_flipped(&self) -> bool {
        self.host().flipped
    }

    /// Every sound so far.
    pub fn sounds(&self) -> &[Sound] {
        &self.host().sounds
    }

    /// Whether the game has asked the machine to restart.
    pub fn has_quit(&self) -> bool {
        self.host().has_quit
    }

    /// The machine's drive.
    pub fn drive(&mut self) -> &mut Drive {
        &mut self.0.table.platform.drive
    }
}
