//! Reads PGN's import format, checking every move. Variations are passed over.

use anyhow::{Result, anyhow};
use ferric_referee::{Referee, Start};

use crate::files::excerpt;

/// One game as read.
#[derive(Debug, Default)]
pub(crate) struct Record {
    /// The line on which it begins.
    pub line: usize,
    tags: Vec<(String, String)>,
    pub start: Start,
    /// In UCI notation.
    pub moves: String,
    /// Each with the number of plies before it. Empty unless the reader was asked to keep them.
    pub comments: Vec<(usize, String)>,
    /// The marker that closed the moves, if any did.
    marker: Option<String>,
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
        self.marker.as_deref().or(self.tag("Result")).unwrap_or("*")
    }
}

enum Token<'a> {
    Tag(&'a str, String),
    /// A move number for White's first move.
    MoveOne,
    Move(&'a str),
    Result(&'a str),
}

/// An iterator over the games of a text. Errors begin with `name:line:`.
pub(crate) struct Reader<'a> {
    name: &'a str,
    rest: &'a str,
    line: usize,
    /// The comments since the last token, if they are kept.
    comments: Option<Vec<&'a str>>,
}

impl<'a> Reader<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, rest: text, line: 1, comments: None }
    }

    pub fn keeping_comments(self) -> Self {
        Self { comments: Some(Vec::new()), ..self }
    }

    fn error(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}:{}: {cause}", self.name, self.line)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()))
    }

    /// Passes over space, comments and variations.
    fn skip_asides(&mut self) -> Result<()> {
        let mut variations = Vec::new();
        loop {
            match self.rest.chars().next() {
                Some('{') => {
                    let end = self.rest.find('}');
                    let end = end.ok_or_else(|| self.error("this comment lacks its `}`"))?;
                    let comment = &self.take(1 + end)[1..end];
                    if let (Some(comments), []) = (&mut self.comments, &variations[..]) {
                        comments.push(comment);
                    }
                }
                Some(';' | '%') => _ = self.take_while(|c| c != '\n'),
                Some('(') => {
                    variations.push(self.line);
                    self.take(1);
                }
                Some(')') if variations.pop().is_some() => _ = self.take(1),
                Some(c) if c.is_whitespace() || !variations.is_empty() => {
                    _ = self.take(c.len_utf8())
                }
                _ => break,
            }
        }
        variations.first().map_or(Ok(()), |&line| {
            self.line = line;
            Err(self.error("this variation lacks its `)`"))
        })
    }

    fn tag(&mut self) -> Result<Token<'a>> {
        let line = self.rest.lines().next().unwrap_or_default();
        let malformed = || self.error("a tag must read [Name \"value\"]; mend this one");
        let (name, quoted) = line[1..].split_once('"').ok_or_else(malformed)?;
        // The value ends at the first quote before a bracket, so stray quotes inside do no harm.
        let mut value = String::new();
        let mut chars = quoted.chars();
        loop {
            match chars.next().ok_or_else(malformed)? {
                '\\' if chars.as_str().starts_with(['"', '\\'])
                    && chars.as_str().trim_end() != "\"]" =>
                {
                    value.extend(chars.next());
                }
                '"' if chars.as_str().trim_start().starts_with(']') => break,
                c => value.push(c),
            }
        }
        self.take(line.len() - chars.as_str().trim_start().len() + 1);
        Ok(Token::Tag(name.trim(), value))
    }

    fn token(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            self.skip_asides()?;
            let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
            let after = &self.rest[digits..];
            if self.rest.is_empty() {
                return Ok(None);
            } else if self.rest.starts_with('[') {
                return self.tag().map(Some);
            } else if self.rest.starts_with('*') {
                return Ok(Some(Token::Result(self.take(1))));
            } else if after.is_empty()
                || after.starts_with(|c: char| ".…".contains(c) || c.is_whitespace())
            {
                let number = self.take(digits);
                if (number, self.take_while(|c| ".…".contains(c))) == ("1", ".") {
                    return Ok(Some(Token::MoveOne));
                }
                continue;
            }
            let first = self.rest.chars().next().map_or(0, char::len_utf8);
            let end = self.rest[first..].find(|c: char| c.is_whitespace() || "{(;$*[".contains(c));
            match self.take(end.map_or(self.rest.len(), |end| first + end)) {
                word @ ("1-0" | "0-1" | "1/2-1/2") => return Ok(Some(Token::Result(word))),
                "½-½" | "1/2" => return Ok(Some(Token::Result("1/2-1/2"))),
                "e.p." => {}
                word if word.starts_with('$') || word.chars().all(|c| "!?+=/".contains(c)) => {}
                word => return Ok(Some(Token::Move(word))),
            }
        }
    }

    fn game(&mut self) -> Result<Option<Record>> {
        self.skip_asides()?;
        let mut record = Record { line: self.line, ..Record::default() };
        let mut referee = Referee::new(&record.start);
        loop {
            let before = (self.rest, self.line);
            let Some(token) = self.token()? else { break };
            let comments = self.comments.iter_mut().flat_map(std::mem::take);
            record.comments.extend(comments.map(|text| (referee.plies(), text.to_owned())));
            // A game whose result is missing ends where the next one's tags or moves begin.
            let next_game = match &token {
                Token::Tag(name, _) => {
                    let opens =
                        name.eq_ignore_ascii_case("Event") || name.eq_ignore_ascii_case("FEN");
                    referee.plies() > 0 || opens && record.tag(name).is_some()
                }
                Token::MoveOne => referee.plies() > 0,
                _ => false,
            };
            match token {
                _ if next_game => {
                    (self.rest, self.line) = before;
                    break;
                }
                Token::Tag(name, value) => {
                    if name.eq_ignore_ascii_case("FEN") {
                        record.start = Start::parse(&value)
                            .map_err(|cause| self.error(format!("{cause}; mend the FEN tag")))?;
                        referee = Referee::new(&record.start);
                    }
                    record.tags.push((name.to_owned(), value));
                }
                Token::MoveOne => {}
                Token::Move(word) => match referee.read_written(word) {
                    Some(mv) => referee.play(mv),
                    None => {
                        return Err(self.error(format!(
                            "move {} for {:?}, {}, is illegal, ambiguous or not a move; \
                             mend it or remove the game",
                            referee.board().fullmove_number(),
                            referee.board().side_to_move(),
                            excerpt(word)
                        )));
                    }
                },
                Token::Result(marker) => {
                    record.marker = Some(marker.to_owned());
                    break;
                }
            }
        }
        referee.moves().clone_into(&mut record.moves);
        let empty = record.tags.is_empty() && record.moves.is_empty() && record.marker.is_none();
        Ok((!empty).then_some(record))
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.game().inspect_err(|_| self.rest = "").transpose()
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
            ("[Event x]", "t.pgn:1: a tag"),
        ] {
            let error = Reader::new("t.pgn", text).find_map(Result::err).unwrap().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
