//! Checks every move of a PGN file by the referee's rules. Variations are passed over.

use anyhow::{Result, anyhow};
use ferric_referee::{Referee, Start};
use ferric_text::excerpt;
use ferric_text::pgn::{Scanner, Token, line_of, result_of};

/// One game as read.
#[derive(Debug, Default)]
pub(crate) struct Record {
    /// The line on which it begins.
    pub line: usize,
    tags: Vec<(String, String)>,
    pub start: Start,
    /// What the reader changed in it.
    pub caution: Option<String>,
    /// In UCI notation.
    pub moves: String,
    /// Each with the number of plies before it. Empty unless the reader was asked to keep them.
    pub comments: Vec<(usize, String)>,
    /// The marker that closed the moves, if any did.
    marker: Option<&'static str>,
}

impl Record {
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// What `player` scored, 0 to 2. `None` if it did not play, or the game has no result.
    pub fn half_points(&self, player: &str) -> Option<u8> {
        let for_white =
            ["0-1", "1/2-1/2", "1-0"].iter().position(|&result| result == self.result())? as u8;
        let plays = |colour| self.tag(colour).unwrap_or("?") == player;
        if plays("White") { Some(for_white) } else { plays("Black").then_some(2 - for_white) }
    }

    /// The first comment on the move that ends this many plies.
    pub fn comment_after(&self, plies: usize) -> Option<&str> {
        let (at, comment) =
            self.comments.get(self.comments.partition_point(|(at, _)| *at < plies))?;
        (*at == plies).then_some(comment)
    }

    pub fn result(&self) -> &str {
        self.marker.or_else(|| result_of(self.tag("Result")?.trim())).unwrap_or("*")
    }

    fn take(
        &mut self,
        token: Token,
        referee: &mut Referee,
        keeps_comments: bool,
    ) -> Result<(), String> {
        match token {
            Token::Tag(name, value) => {
                if name.eq_ignore_ascii_case("FEN") {
                    (self.start, self.caution) = Start::parse_noting(&value)
                        .map_err(|cause| format!("{cause}; mend the FEN tag"))?;
                    *referee = Referee::new(&self.start);
                }
                self.tags.push((name.to_owned(), value));
            }
            Token::Move(word) => referee.play(referee.read_written(word).map_err(|fault| {
                let (number, side) =
                    (referee.board().fullmove_number(), referee.board().side_to_move());
                let (word, fault) = (excerpt(word), fault.words());
                format!("move {number} for {side:?}, {word}, {fault}; mend it or remove the game")
            })?),
            Token::Note(note) => {
                let comment = note.strip_prefix('{').and_then(|note| note.strip_suffix('}'));
                let comment = comment.filter(|_| keeps_comments);
                self.comments.extend(comment.map(|text| (referee.plies(), text.to_owned())));
            }
            Token::Result(marker) => self.marker = Some(marker),
        }
        Ok(())
    }
}

/// An iterator over the games of a text. Errors begin with `name:line:`, and end it.
pub(crate) struct Reader<'a> {
    name: &'a str,
    text: &'a str,
    scanner: Scanner<'a>,
    /// The offset and the line at which the last game began.
    last: (usize, usize),
    keeps_comments: bool,
}

impl<'a> Reader<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, scanner: Scanner::new(text, 0), last: (0, 1), keeps_comments: false }
    }

    pub fn keeping_comments(self) -> Self {
        Self { keeps_comments: true, ..self }
    }

    fn line_at(&self, at: usize) -> usize {
        self.last.1 + line_of(&self.text[self.last.0..], at - self.last.0) - 1
    }

    fn game(&mut self) -> Result<Option<Record>> {
        let at = self.scanner.place();
        self.last = (at, self.line_at(at));
        let mut record = Record { line: self.last.1, ..Record::default() };
        let (mut referee, keeps_comments) = (Referee::new(&record.start), self.keeps_comments);
        let found = self.scanner.game(|token| record.take(token, &mut referee, keeps_comments));
        let found =
            found.map_err(|it| anyhow!("{}:{}: {}", self.name, self.line_at(it.at), it.cause))?;
        referee.moves().clone_into(&mut record.moves);
        Ok(found.then_some(record))
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.game()
            .inspect_err(|_| self.scanner = Scanner::new(self.text, self.text.len()))
            .transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(text: &str) -> Vec<String> {
        Reader::new("t.pgn", text).map(|record| record.unwrap().moves).collect()
    }

    #[test]
    fn moves_are_read_as_people_write_them() {
        let expected = ["e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 e8g8"];
        for text in [
            "1.e4 e5 2.Nf3 Nf6 3.Bc4 Bc5 4.0-0 {[%emt 0:0:2]} 0-0 *",
            "1. e4! $1 (1. d4 {a ) b} (1. c4)) 1... e5 ; text\n2 Nf3 Nf6?! 3.Bc4 Bc5$2 4.O-O O-O*",
            "1. e4 {x} 1. ... e5 2. ♘f3 ♞f6 +- 3. Bc4 Bc5 4. O–O 0‑0 1–0",
            "%escape\n1. e2-e4 e7-e5 2. Ng1-f3 g8f6 3. Bc4 3. ... Bc5 4. e1g1 O-O",
        ] {
            assert_eq!(moves(text), expected, "{text}");
        }
    }

    #[test]
    fn games_need_no_result_between_them() {
        assert_eq!(
            moves("1. e4 e5\n1. d4\n[Event \"x\"]\n1. c4 1-0 {end}"),
            ["e2e4 e7e5", "d2d4", "c2c4"]
        );
    }

    #[test]
    fn tags_keep_their_text() {
        let text = r#"[White "A \"B\" ]\\"] [Black "C "D" E"]"#.to_owned() + "\n[Site \"C:\\\"]\n*";
        let record = Reader::new("t.pgn", &text).next().unwrap().unwrap();
        let tags = ["White", "Black", "Site"].map(|name| record.tag(name).unwrap());
        assert_eq!(tags, [r#"A "B" ]\"#, r#"C "D" E"#, r"C:\"]);
    }

    #[test]
    fn errors_give_file_line_and_cause() {
        for (text, expected) in [
            ("1. d4 *\n\n1. e4 e5 2. Ke3 Nc6 *", "t.pgn:3: move 2 for White, \"Ke3\""),
            ("\n1. e4 {open\n\n", "t.pgn:2: this comment"),
            ("\n1. e4 (1. d4\n\n", "t.pgn:2: this variation"),
            ("1. e4 ) e5", "t.pgn:1: move 1 for Black"),
            ("[Variant \"Atomic\"]", "t.pgn:1: this is \"Atomic\""),
            ("[Event x]", "t.pgn:1: a tag"),
        ] {
            let error = Reader::new("t.pgn", text).find_map(Result::err).unwrap().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
