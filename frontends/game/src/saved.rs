//! Reading a save on the host.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use ferric_core::{Engine, Outcome, Square};
use ferric_pgn::Sheet;

use crate::console::{Console, Retro};
use crate::pace::{self, Control, FIRST_CONTROL, FIRST_LEARNER, LEVELS, TIMED_TENTHS};
use crate::play::{first_setup, put_piece};
use crate::record::{self, MAGIC, MAGIC_AT, MAX_PLIES, Ply, RECORD_BYTES, Record, Slot, field};

/// A person's name in PGN.
pub(crate) const HUMAN: &str = "Player";

/// A game from a save, up to the position that was on show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedGame {
    /// The first position.
    pub fen: String,
    /// The moves, as UCI text. All are legal.
    pub moves: Vec<String>,
    /// Who plays White, and who Black.
    pub players: [String; 2],
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// Why the game is over, if it is.
    pub reason: Option<&'static str>,
    /// Whether another slot could not be read. It may have held a newer save.
    pub other_is_damaged: bool,
}

/// Why no game could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// Nothing has been saved.
    Empty,
    /// No slot passes its checksum, or the game in it is not legal.
    Damaged,
    /// The save is in a later version of the format.
    Version(u8),
    /// The game has more plies than a save holds.
    TooLong,
}

impl fmt::Display for SaveError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(out, "it holds no saved game; press S in the game to save one"),
            Self::Damaged => write!(out, "its saved game is damaged; save the game again"),
            Self::TooLong => write!(out, "a save holds at most {MAX_PLIES} plies"),
            Self::Version(version) => {
                write!(out, "its save is in format {version}; read it with a newer Ferric")
            }
        }
    }
}

impl core::error::Error for SaveError {}

impl SavedGame {
    /// The game that a machine would load from these slots.
    pub fn newest(slots: &[impl AsRef<[u8]>]) -> Result<Self, SaveError> {
        Ok(Self::all(slots)?.swap_remove(0))
    }

    /// That game, and then the older ones.
    #[doc(hidden)]
    pub fn all(slots: &[impl AsRef<[u8]>]) -> Result<Vec<Self>, SaveError> {
        let (sound, error) = sort(slots);
        let mut games = Vec::from_iter(sound.iter().filter_map(|it| Self::from_record(&it.record)));
        let error = if games.len() == sound.len() { error } else { SaveError::Damaged };
        games.first_mut().ok_or(error)?.other_is_damaged = error != SaveError::Empty;
        Ok(games)
    }

    /// Replays a record, with every move checked.
    pub(crate) fn from_record(record: &Record) -> Option<Self> {
        let played = record.word(field::PLAYED);
        if played > MAX_PLIES || record.0[field::EN_PASSANT] > 63 {
            return None;
        }
        let mut engine = Box::new(Engine::new());
        engine.new_game();
        engine.clear_board();
        for square in 0..64 {
            put_piece(&mut engine, square, record.piece(square));
        }
        engine.finish_setup(first_setup(&record.0)).ok()?;
        let fen = ferric_pgn::fen(&engine);

        let mut moves = Vec::new();
        for ply in (0..played).map(|number| record.ply(number)) {
            let role = engine.piece_at(Square::from_index(ply.from & Ply::SQUARE))?.role();
            let played = ply.to_move(ply.promotion(role as u8));
            engine.play(played).ok()?;
            moves.push(played.to_string());
        }

        let (result, reason) = ending(&mut engine, record.0[field::VERDICT]);
        let ferric = format!("Ferric, {}", pace_name(record.0[field::PACE])?);
        let players = [1, 2].map(|side| match record.0[field::FERRIC_SIDES] & side {
            0 => HUMAN.to_string(),
            _ => ferric.clone(),
        });
        Some(Self { fen, moves, players, result, reason, other_is_damaged: false })
    }
}

struct Sound {
    generation: u16,
    slot: usize,
    record: Record,
}

/// The sound slots, newest first, and what is wrong with any other.
fn sort(slots: &[impl AsRef<[u8]>]) -> (Vec<Sound>, SaveError) {
    let (mut sound, mut error) = (Vec::<Sound>::new(), SaveError::Empty);
    for (slot, bytes) in slots.iter().map(AsRef::as_ref).enumerate() {
        match bytes.first_chunk::<RECORD_BYTES>().map(|bytes| (record::inspect(bytes), bytes)) {
            None if bytes.is_empty() => {}
            None => error = SaveError::Damaged,
            Some((Slot::Unused, _)) => {}
            Some((Slot::Damaged, bytes)) => error = damage(bytes),
            Some((Slot::Sound, bytes)) => {
                let generation =
                    record::generation(bytes, sound.last().map_or(0, |it| it.generation));
                sound.push(Sound { generation, slot, record: Record(*bytes) });
            }
        }
    }
    sound.sort_by_key(|it| core::cmp::Reverse(it.generation));
    (sound, error)
}

/// The slots that hold a sound save, newest first.
#[doc(hidden)]
pub fn order(slots: &[impl AsRef<[u8]>]) -> Vec<usize> {
    sort(slots).0.iter().map(|it| it.slot).collect()
}

/// A save of `sheet` that is newer than those in `slots`.
#[doc(hidden)]
pub fn new_save(sheet: Sheet, slots: &[impl AsRef<[u8]>]) -> Result<Vec<u8>, SaveError> {
    if sheet.moves.len() > MAX_PLIES.into() {
        return Err(SaveError::TooLong);
    }
    let mut console = Console::new(Retro::OPPONENT, 0);
    console.load(sheet);
    let (mut record, mut save) = (console.record(), alloc::vec![0; crate::SAVE_BYTES]);
    record.0[field::SEED] = 0;
    record.seal(sort(slots).0.first().map_or(0, |newest| newest.generation), &mut save);
    Ok(save)
}

const DRAW: &str = "1/2-1/2";

/// The result, and why the game is over if it is, given the record's verdict.
pub(crate) fn ending(engine: &mut Engine, verdict: u8) -> (&'static str, Option<&'static str>) {
    let white_to_move = engine.side_to_move() == ferric_core::Color::White;
    match engine.outcome() {
        Some(Outcome::Checkmate) if white_to_move => ("0-1", Some("Black mates")),
        Some(Outcome::Checkmate) => ("1-0", Some("White mates")),
        Some(Outcome::Stalemate) => (DRAW, Some("Draw by stalemate")),
        Some(Outcome::Repetition) => (DRAW, Some("Draw by repetition")),
        Some(Outcome::FiftyMoves) => (DRAW, Some("Draw by the fifty-move rule")),
        Some(Outcome::DeadMaterial) => (DRAW, Some("Draw: neither side can mate")),
        None => ending_by_verdict(verdict),
    }
}

/// The same of a game that the rules have not ended.
fn ending_by_verdict(verdict: u8) -> (&'static str, Option<&'static str>) {
    match verdict {
        1 => ("0-1", Some("White resigns")),
        2 => ("1-0", Some("Black resigns")),
        3 => (DRAW, Some("Draw by agreement")),
        4 => ("0-1", Some("White is out of time")),
        5 => ("1-0", Some("Black is out of time")),
        6 => (DRAW, Some("Draw: out of time against a bare king")),
        _ => ("*", None),
    }
}

/// A pace as it stands after Ferric's name in PGN.
pub(crate) fn pace_name(pace: u8) -> Option<String> {
    Some(match pace {
        ..LEVELS => format!("level {}", pace + 1),
        FIRST_LEARNER..FIRST_CONTROL => format!("learner {}", pace - FIRST_LEARNER + 1),
        FIRST_CONTROL..=pace::LAST => match Control::of(pace) {
            control if control.has_periods() => format!("40/{}", control.minutes()),
            control => format!("{}+{}", control.minutes(), control.increment()),
        },
        _ => format!("{} seconds a move", TIMED_TENTHS.get(usize::from(pace - LEVELS))? / 10),
    })
}

fn damage(bytes: &[u8]) -> SaveError {
    match bytes[MAGIC_AT..].strip_prefix(&MAGIC[..3]) {
        Some(&[version, ..]) if version > MAGIC[3] => SaveError::Version(version),
        _ => SaveError::Damaged,
    }
}
