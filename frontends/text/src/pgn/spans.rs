//! Where PGN's tags, comments and variations end. Each is found in time that is linear in its length.

use alloc::string::String;
use alloc::vec::Vec;

use super::result_of;

/// The name and the value of the tag that `text` starts with, and its length.
pub(super) fn tag(text: &str) -> Option<(&str, String, usize)> {
    let (name, quoted) = text[1..].split_at(text[1..].find(['"', '“', '[', ']', '\n'])?);
    let quoted = quoted.strip_prefix(['"', '“'])?;
    let blank = |letter: char| letter.is_whitespace() && letter != '\n';
    let marks = quoted.match_indices(['"', '”', '\n']).take_while(|(_, mark)| *mark != "\n");
    // The value ends at the first quote before a bracket, so stray quotes inside do no harm.
    let (value, after) = { marks }.find_map(|(at, quote)| {
        let after = quoted[at + quote.len()..].trim_start_matches(blank).strip_prefix(']')?;
        let is_escaped = (at - quoted[..at].trim_end_matches('\\').len()) % 2 == 1;
        let ends_line = after.trim_start_matches(blank).chars().next().is_none_or(|it| it == '\n');
        (!is_escaped || ends_line).then_some((&quoted[..at], after))
    })?;
    let parts = Vec::from_iter(value.split("\\\\").map(|part| part.replace("\\\"", "\"")));
    Some((name.trim(), parts.join("\\"), text.len() - after.len()))
}

/// Whether a game seems to begin at `at`, for want of a better sign.
pub(super) fn begins_game(text: &str, at: usize) -> bool {
    let (before, rest) = text.split_at(at);
    let is_tag = rest.strip_prefix('[').is_some_and(|name| {
        let after = name.trim_start_matches(char::is_alphanumeric);
        after.len() < name.len() && after.starts_with(" \"")
    });
    if !(is_tag || rest.starts_with("1.")) || !before.ends_with(char::is_whitespace) {
        return false;
    }
    let (earlier, starts_line) = (before.trim_end(), before.ends_with('\n'));
    let last = earlier.rsplit(char::is_whitespace).next().unwrap_or_default();
    result_of(last).is_some()
        || is_tag && starts_line && (!earlier.ends_with(']') || rest.starts_with("[Event "))
}

/// Where the first game begins within `text[from..to]`.
pub(super) fn next_game(text: &str, from: usize, to: usize) -> Option<usize> {
    let marks = text[from..to].match_indices(['[', '1']);
    marks.map(|(at, _)| from + at).find(|&at| begins_game(text, at))
}

/// The end of the comment at `start`. The brace of a later game's comment does not end it.
pub(super) fn comment(text: &str, mut start: usize) -> Option<usize> {
    loop {
        let end = start + 1 + text[start + 1..].find(['{', '}'])?;
        if text[end..].starts_with('}') {
            return Some(end + 1);
        } else if next_game(text, start, end).is_some() {
            return None;
        }
        start = end;
    }
}

/// The end of the variation at `at`.
pub(super) fn variation(text: &str, mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        at += text[at..].find(['{', ';', '(', ')', '[', '1'])?;
        match text.as_bytes()[at] {
            b'{' => at = comment(text, at)? - 1,
            b';' => at += text[at..].find('\n')?,
            b'(' => depth += 1,
            b')' if depth == 1 => return Some(at + 1),
            b')' => depth -= 1,
            _ if begins_game(text, at) => return None,
            _ => {}
        }
        at += 1;
    }
}
