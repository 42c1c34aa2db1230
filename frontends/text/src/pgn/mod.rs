//! PGN's syntax: cuts a text into games, and a game into tags, moves and notes.

mod spans;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use crate::{DASHES, excerpt};

/// Each suffix, and its numeric glyph.
const SUFFIXES: [(&str, &str); 6] =
    [("!", "$1"), ("?", "$2"), ("!!", "$3"), ("??", "$4"), ("!?", "$5"), ("?!", "$6")];
/// What an annotator's verdict, such as `+/-`, is made of, besides dashes.
const VERDICT_SIGNS: &str = "!?+-=/±∓⩲⩱∞→↑⇆△□";
const STANDARD_VARIANTS: [&str; 5] = ["", "standard", "normal", "chess", "from position"];
const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "null"];
const MOST_TAGS: usize = 1000;
/// More plies than the seventy-five-move rule allows a game.
const MOST_PLIES: usize = 18_000;

/// A part of a game.
#[derive(Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name and its value.
    Tag(&'a str, String),
    /// Something that should be a move: see [`moves::find`](crate::moves::find).
    Move(&'a str),
    /// A comment, a glyph or a variation, as PGN writes it. Variations are not checked.
    Note(Cow<'a, str>),
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    Result(&'static str),
}

/// Why a game was refused.
#[derive(Debug)]
pub struct Fault {
    /// The offset in the text.
    pub at: usize,
    /// The cause, and the way out.
    pub cause: String,
}

/// The result that `word` is a way to write.
pub fn result_of(word: &str) -> Option<&'static str> {
    if word.len() > 16 || !word.starts_with(['0', '1', '½', '*']) {
        return None;
    }
    match word.replace(DASHES, "-").replace(':', "-").replace(char::is_whitespace, "").as_str() {
        "1-0" => Some("1-0"),
        "0-1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "½-½" | "½" | "0.5-0.5" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// The number of the line that holds the offset `at`.
pub fn line_of(text: &str, at: usize) -> usize {
    1 + text[..at].matches('\n').count()
}

/// What tells that the next game has begun, in one that has no result.
#[derive(Default)]
struct Seen {
    tags: usize,
    plies: usize,
    has_event: bool,
    has_fen: bool,
    /// Whether the last move number was 0, if there was one.
    counts_from_zero: Option<bool>,
}

/// A place in a text of games.
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    /// Starts at the offset `at`.
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    /// Its offset, after any blanks.
    pub fn place(&mut self) -> usize {
        self.take_until(|letter| !letter.is_whitespace());
        self.at
    }

    /// Shows `visit` the next game's tokens, and says whether there was a game. `visit` may refuse a
    /// token, with a cause.
    ///
    /// # Errors
    ///
    /// The game is faulty. The scanner then stands at the next, as well as that can be told.
    pub fn game(
        &mut self,
        mut visit: impl FnMut(Token<'a>) -> Result<(), String>,
    ) -> Result<bool, Fault> {
        let mut seen = Seen::default();
        loop {
            let at = self.place();
            if self.rest().is_empty() || self.begins_another(&seen) {
                return Ok(seen.tags + seen.plies > 0);
            }
            let mut is_last = false;
            let step = self.token(&mut seen).and_then(|token| {
                is_last = matches!(token, Some(Token::Result(_)));
                token.map_or(Ok(()), &mut visit)?;
                while let Some(note) = is_last.then(|| self.afterword()).flatten() {
                    visit(Token::Note(note.into()))?;
                }
                Ok(())
            });
            if let Err(cause) = step {
                let (from, end) = (self.text.ceil_char_boundary(at + 1), self.text.len());
                self.at = spans::next_game(self.text, from, end).unwrap_or(end);
                return Err(Fault { at, cause });
            } else if is_last {
                return Ok(true);
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_to(&mut self, end: usize) -> &'a str {
        &self.text[core::mem::replace(&mut self.at, end)..end]
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        self.take_to(self.rest().find(ends).map_or(self.text.len(), |end| self.at + end))
    }

    fn starts_tag(&self, name: &str) -> bool {
        let after = self.rest().strip_prefix('[').and_then(|it| it.split_at_checked(name.len()));
        after
            .is_some_and(|(it, rest)| it.eq_ignore_ascii_case(name) && rest.starts_with([' ', '"']))
    }

    fn begins_another(&self, seen: &Seen) -> bool {
        let rest = self.rest();
        let is_move_one = rest.starts_with("1.") && !rest[2..].trim_start().starts_with(['.', '…']);
        let may_come_late = seen.counts_from_zero.unwrap_or(seen.has_fen);
        seen.plies > 0 && (rest.starts_with('[') || is_move_one && !may_come_late)
            || seen.has_event && self.starts_tag("Event")
            || seen.has_fen && self.starts_tag("FEN")
    }

    /// A comment after the result: on its line, or alone on the next.
    fn afterword(&mut self) -> Option<&'a str> {
        let start = self.text.len() - self.rest().trim_start().len();
        let line_ends = self.text[self.at..start].matches('\n').count();
        let line_end =
            |at: usize| self.text[at..].find('\n').map_or(self.text.len(), |end| at + end);
        let end = match (self.text.as_bytes().get(start)?, line_ends) {
            (b'{', 0 | 1) => spans::comment(self.text, start)?,
            (b';', 0) => line_end(start),
            _ => return None,
        };
        (line_ends == 0 || self.text[end..line_end(end)].trim().is_empty()).then(|| {
            self.at = start;
            self.take_to(end).trim_end()
        })
    }

    /// Takes at least one character. Move numbers and escaped lines give no token.
    fn token(&mut self, seen: &mut Seen) -> Result<Option<Token<'a>>, String> {
        let (text, at, rest) = (self.text, self.at, self.rest());
        let starts_line = text[..at].chars().next_back().is_none_or(|letter| letter == '\n');
        let note = match rest.as_bytes() {
            [b'[', ..] => return self.tag(seen).map(Some),
            [b'{', ..] => {
                self.take_to(spans::comment(text, at).ok_or("this comment lacks its }; add one")?)
            }
            [b'(', ..] => self
                .take_to(spans::variation(text, at).ok_or("this variation lacks its ); add one")?),
            [b';', ..] => self.take_until(|letter| letter == '\n').trim_end(),
            [first @ (b'%' | b'#'), ..] | [first @ b'/', b'/', ..]
                if starts_line || *first == b'%' =>
            {
                self.take_until(|letter| letter == '\n');
                return Ok(None);
            }
            _ => return self.word(seen),
        };
        Ok(Some(Token::Note(note.into())))
    }

    fn tag(&mut self, seen: &mut Seen) -> Result<Token<'a>, String> {
        seen.has_event |= self.starts_tag("Event");
        seen.has_fen |= self.starts_tag("FEN");
        seen.tags += 1;
        let (name, value, length) =
            spans::tag(self.rest()).ok_or("a tag must read [Name \"value\"]; mend it")?;
        self.at += length;
        let is_standard = || STANDARD_VARIANTS.contains(&value.trim().to_lowercase().as_str());
        if seen.tags > MOST_TAGS {
            Err(format!("the game has over {MOST_TAGS} tags; remove some"))
        } else if name.eq_ignore_ascii_case("Variant") && !is_standard() {
            Err(format!("this is {}, and only standard chess is played here", excerpt(&value)))
        } else {
            Ok(Token::Tag(name, value))
        }
    }

    /// A result with spaces around its dash.
    fn spaced_result(&mut self) -> Option<&'static str> {
        let rest = self.rest();
        let near = &rest[..rest.floor_char_boundary(16)];
        let end = near.match_indices(char::is_whitespace).nth(2).map_or(near.len(), |(at, _)| at);
        let is_spaced =
            near[..end].split(char::is_whitespace).filter(|it| !it.is_empty()).count() == 3;
        result_of(&near[..end]).filter(|_| is_spaced).inspect(|_| self.at += end)
    }

    fn word(&mut self, seen: &mut Seen) -> Result<Option<Token<'a>>, String> {
        let rest = self.rest();
        if let Some(result) =
            rest.starts_with(['0', '1', '½']).then(|| self.spaced_result()).flatten()
        {
            return Ok(Some(Token::Result(result)));
        }
        let digits = rest.len() - rest.trim_start_matches(|it: char| it.is_ascii_digit()).len();
        let after_dots = rest[digits..].trim_start_matches(['.', '…']);
        if after_dots.len() < rest.len() - digits && !rest.starts_with("0.5") {
            seen.counts_from_zero =
                (digits > 0).then(|| &rest[..digits] == "0").or(seen.counts_from_zero);
            self.at = self.text.len() - after_dots.len();
            return Ok(None);
        }
        let is_suffix = |letter| letter == '!' || letter == '?';
        let ends = |letter: char| {
            letter.is_whitespace()
                || "{(;$*[".contains(letter)
                || is_suffix(letter) != rest.starts_with(is_suffix)
        };
        let end = rest.char_indices().skip(1).find(|&(_, letter)| ends(letter));
        let word = self.take_to(self.at + end.map_or(rest.len(), |(at, _)| at));
        let is_sign = |sign| VERDICT_SIGNS.contains(sign) || DASHES.contains(&sign);
        Ok(Some(if let Some(result) = result_of(word) {
            Token::Result(result)
        } else if NULL_MOVES.contains(&word) {
            return Err("a null move is no move of chess; cut the game before it".into());
        } else if word.len() == digits || word == "e.p." {
            return Ok(None);
        } else if let Some((_, glyph)) = SUFFIXES.iter().find(|(suffix, _)| *suffix == word) {
            Token::Note(Cow::Borrowed(glyph))
        } else if let Some(number) = word.strip_prefix('$') {
            return Ok(number.parse::<u8>().ok().map(|_| Token::Note(word.into())));
        } else if word.chars().all(is_sign) {
            Token::Note(format!("{{{word}}}").into())
        } else if seen.plies == MOST_PLIES {
            return Err("the game is longer than the rules allow; cut it".into());
        } else {
            seen.plies += 1;
            Token::Move(word)
        }))
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    /// Each game's moves, notes and result, or its fault.
    fn games(text: &str) -> Vec<String> {
        let mut scanner = Scanner::new(text, 0);
        let game = || {
            let mut words = Vec::<Cow<str>>::new();
            let found = scanner.game(|token| {
                match token {
                    Token::Tag(..) => {}
                    Token::Move(word) | Token::Result(word) => words.push(word.into()),
                    Token::Note(note) => words.push(note),
                }
                Ok(())
            });
            found.map_or_else(|fault| Some(fault.cause), |found| found.then(|| words.join(" ")))
        };
        core::iter::from_fn(game).collect()
    }

    #[test]
    fn games_are_cut_where_a_reader_would_cut_them() {
        let unclosed = "this comment lacks its }; add one";
        for (text, expected) in [
            ("1. e4 {x} 1. ... c5 +- 1–0", &["e4 {x} c5 {+-} 1-0"][..]),
            (
                "1. e4 e5 1-0 {on time}\n\n{next} 1. d4 ½ – ½",
                &["e4 e5 1-0 {on time}", "{next} d4 1/2-1/2"],
            ),
            ("1. e4 *\n{after}\n1. d4 *\n{before} 1. c4", &["e4 * {after}", "d4 *", "{before} c4"]),
            ("[FEN \"x\"] 0. e4 e5 1. d4 d5\n1. c4", &["e4 e5 d4 d5", "c4"]),
            ("1. e4 {a 1-0\n\n1. d4 *\n\n1. c4 {b} *", &[unclosed, "d4 *", "c4 {b} *"]),
            ("[A \"\"]\n1. e4 {a\n[B \"\"]\n[C \"\"]\n1. d4 {b}", &[unclosed, "d4 {b}"]),
            ("1. e4 {won 1-0\n1. d4 is as good} e5", &["e4 {won 1-0\n1. d4 is as good} e5"]),
            ("# mine\n1. e4 0000", &["a null move is no move of chess; cut the game before it"]),
        ] {
            assert_eq!(games(text), expected, "{text}");
        }
    }

    /// A quadratic scanner would take hours over any of these.
    #[test]
    fn long_lines_and_unclosed_brackets_are_scanned_in_linear_time() {
        const COUNT: usize = 100_000;
        for game in [
            "[Event \"a\"] 1. e4 * ",
            "[Event \"a\"]\n1. e4 (\n",
            "[Event \"a\"] 1. e4 ( * ",
            "[Event \"a\"]\n1. e4 {\n",
            "1. e4 * {a} ",
            "1.e4 e5 ",
        ] {
            assert_eq!(games(&game.repeat(COUNT)).len(), COUNT, "{game}");
        }
    }
}
