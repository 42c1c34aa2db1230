//! A game, and its export as PGN.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use ferric_core::Move;

use crate::fen::START;

/// PGN's export format keeps lines under 80 characters.
const LINE: usize = 79;
/// Any further notes of a move share one string, which takes a tenth of the memory.
const MOST_NOTES: usize = 64;
/// The tags that come first, and what each says when nothing is known.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "Ferric game"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "-"),
    ("White", "?"),
    ("Black", "?"),
];
/// Tags that the moves decide, and that are not kept as they were read.
pub(crate) const DERIVED: [&str; 4] = ["Result", "FEN", "SetUp", "PlyCount"];

/// A score sheet: one game. `Display` writes it as PGN.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sheet {
    pub(crate) tags: Vec<(String, String)>,
    /// The first position.
    pub fen: String,
    /// What stands before the first move, as in [`Entry::notes`].
    pub(crate) preface: Vec<String>,
    /// What the reader changed in the game, for a front end to tell.
    #[doc(hidden)]
    pub caution: Option<String>,
    /// The main line.
    pub moves: Vec<Entry>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
}

/// A move of the main line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The move.
    pub played: Move,
    /// It, in standard algebraic notation.
    pub san: String,
    /// The glyphs, comments and variations after it, each as PGN. Variations are not checked.
    pub notes: Vec<String>,
}

impl Sheet {
    /// A game that has not begun, from the position that [`fen`](crate::fen) wrote.
    pub fn new(fen: String) -> Self {
        Self {
            tags: Vec::new(),
            fen,
            preface: Vec::new(),
            caution: None,
            moves: Vec::new(),
            result: "*",
        }
    }

    /// A tag's value.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name));
        found.map(|tag| tag.1.as_str())
    }

    /// Adds or replaces a tag.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.keep_tags(|other| !other.eq_ignore_ascii_case(name));
        self.tags.push((name.into(), value.into()));
    }

    /// Removes the tags whose names are not wanted.
    #[doc(hidden)]
    pub fn keep_tags(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.tags.retain(|tag| is_wanted(&tag.0));
    }

    /// Adds a note, written as PGN, after the last move.
    pub fn annotate(&mut self, note: String) {
        let notes = self.moves.last_mut().map_or(&mut self.preface, |last| &mut last.notes);
        match notes.get_mut(MOST_NOTES) {
            Some(last) => last.extend(["\n", &note]),
            None => notes.push(note),
        }
    }

    /// The move number of the ply at `index`, and whether the ply is Black's.
    pub fn number(&self, index: usize) -> (usize, bool) {
        let first = self.fen.rsplit(' ').next().and_then(|number| number.parse().ok()).unwrap_or(1);
        let plies = index + usize::from(self.fen.contains(" b "));
        (first + plies / 2, plies % 2 == 1)
    }

    fn write_tags(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut write = |name: &str, value: &str| {
            writeln!(out, "[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))
        };
        for (name, unknown) in ROSTER {
            write(name, self.tag(name).unwrap_or(unknown))?;
        }
        write("Result", self.result)?;
        if self.fen != START {
            write("FEN", &self.fen)?;
            write("SetUp", "1")?;
        }
        let is_written = |name: &str| ROSTER.iter().any(|tag| tag.0.eq_ignore_ascii_case(name));
        let mut others = self.tags.iter().filter(|tag| !is_written(&tag.0));
        others.try_for_each(|(name, value)| write(name, value))
    }

    fn words(&self) -> Vec<String> {
        let mut words = self.preface.clone();
        let mut is_interrupted = true;
        for (index, entry) in self.moves.iter().enumerate() {
            match self.number(index) {
                (number, false) => words.push(format!("{number}.")),
                (number, true) if is_interrupted => words.push(format!("{number}...")),
                _ => {}
            }
            words.push(entry.san.clone());
            words.extend_from_slice(&entry.notes);
            is_interrupted = entry.notes.iter().any(|note| !note.starts_with('$'));
        }
        words.push(self.result.into());
        words
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_tags(out)?;
        let mut column = LINE;
        for word in self.words() {
            let is_full = column + 1 + word.len() > LINE;
            write!(out, "{}{word}", if is_full { '\n' } else { ' ' })?;
            column = if is_full { word.len() } else { column + 1 + word.len() };
            // This kind of comment runs to the end of its line.
            if word.starts_with(';') || word.contains("\n;") {
                column = LINE;
            }
        }
        out.write_str("\n\n")
    }
}
