//! Writes PGN's export format.

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Color, Move};
use ferric_referee::Start;

const MAX_COLUMNS: usize = 79;

/// Appends one game to a text: tags, then moves and comments, then `finish`.
pub(crate) struct Writer<'a> {
    text: &'a mut String,
    /// Columns used in the current line of moves; `None` while tags are being written.
    column: Option<usize>,
    /// Whether a move by Black needs its number, as at the start or after a comment.
    interrupted: bool,
}

impl<'a> Writer<'a> {
    pub fn new(text: &'a mut String) -> Self {
        Self { text, column: None, interrupted: true }
    }

    pub fn tag(&mut self, name: &str, value: &str) {
        let value = value.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " ");
        *self.text += &format!("[{name} \"{value}\"]\n");
    }

    pub fn start(&mut self, start: &Start) {
        if let Some(fen) = start.fen() {
            self.tag("SetUp", "1");
            self.tag("FEN", &fen);
        }
    }

    /// Writes `mv`, which is about to be played on `board`.
    pub fn play(&mut self, board: &Board, mv: Move) {
        let (number, san) = (board.fullmove_number(), display_san_move(board, mv));
        match board.side_to_move() {
            Color::White => self.word(&format!("{number}. {san}")),
            Color::Black if self.interrupted => self.word(&format!("{number}... {san}")),
            Color::Black => self.word(&san.to_string()),
        }
        self.interrupted = false;
    }

    pub fn comment(&mut self, comment: &str) {
        let comment = comment.replace(|c: char| c.is_control() || c == '{' || c == '}', "?");
        self.word(&format!("{{{comment}}}"));
        self.interrupted = true;
    }

    pub fn finish(mut self, result: &str) {
        self.word(result);
        *self.text += "\n\n";
    }

    fn word(&mut self, word: &str) {
        let fits = self.column.filter(|column| column + 1 + word.len() <= MAX_COLUMNS);
        self.text.push(if fits.is_some() { ' ' } else { '\n' });
        *self.text += word;
        self.column = Some(fits.map_or(0, |column| column + 1) + word.len());
    }
}
