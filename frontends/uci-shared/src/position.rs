//! `position`. Moves are played as they are read, so a game of any length fits.

use ferric_core::Engine;

use crate::output::Print;
use crate::{Listener, Output, Words};

const REFUSED: &str = "info string position refused: ";

/// Sets up the position that the rest of the line gives. False, with the cause, if it cannot.
pub(crate) fn read(
    engine: &mut Engine,
    words: &mut Words<impl Iterator<Item = u8>>,
    out: &mut impl Output,
    listener: &mut impl Listener,
) -> bool {
    if let Err(cause) = read_start(engine, words) {
        out.text(REFUSED);
        out.line(cause);
        return false;
    }
    listener.game_begins(engine);
    words.skip_to("moves");
    let mut count = 0;
    while words.next_word() {
        count += 1;
        words.make_lowercase();
        let found = engine.parse_move(words.word()).inspect(|&legal| listener.game_move(legal));
        if let Err(error) = found.and_then(|legal| engine.play(legal)) {
            out.text(REFUSED);
            out.text("move ");
            out.number(count);
            out.text(" of the list, ");
            out.bytes(words.word());
            out.text(": ");
            out.line(if words.is("0000") {
                "a null move is no move of chess"
            } else {
                error.cause()
            });
            return false;
        }
    }
    true
}

fn read_start(
    engine: &mut Engine,
    words: &mut Words<impl Iterator<Item = u8>>,
) -> Result<(), &'static str> {
    while words.next_word() {
        if words.is("startpos") {
            engine.set_start_position();
            return Ok(());
        }
        if words.is("fen") {
            return read_fen(engine, words);
        }
    }
    Err("it needs startpos or fen")
}

/// Reads a FEN or an EPD record, up to `moves` or the end of the line.
fn read_fen(
    engine: &mut Engine,
    words: &mut Words<impl Iterator<Item = u8>>,
) -> Result<(), &'static str> {
    let mut fen = Fen { length: 0, bytes: [0; Fen::LIMIT as usize] };
    for _ in 0..4_u8 {
        if !words.next_word() || words.is("moves") {
            return Err("a FEN needs a board, a side, castling rights and an en passant square");
        }
        fen.bytes(words.word());
        fen.byte(b' ');
    }
    let [halfmove_clock, fullmove] = read_counters(words).ok_or("a counter is not a number")?;
    // The engine's counters are a byte and a word, and nothing depends on how far past that one is.
    fen.number(halfmove_clock.min(u8::MAX.into()));
    fen.byte(b' ');
    fen.number(fullmove.clamp(1, u16::MAX.into()));
    if fen.length == Fen::LIMIT {
        return Err("the FEN is too long");
    }
    engine.set_fen(&fen.bytes[..usize::from(fen.length)]).map_err(|error| error.cause())
}

/// The halfmove clock and the move number: a FEN's last fields, or EPD's `hmvc` and `fmvn`.
fn read_counters(words: &mut Words<impl Iterator<Item = u8>>) -> Option<[u32; 2]> {
    let mut counters = [0, 1];
    let mut fields_read = 0_u8;
    let mut in_quotes = false;
    while words.next_word() && (in_quotes || !words.is("moves")) {
        // An EPD operation begins with a letter, or with the semicolon that some writers put first.
        let is_field =
            fields_read < 2 && !matches!(words.word()[0], b'A'..=b'Z' | b'a'..=b'z' | b';');
        let counter = if is_field {
            fields_read += 1;
            fields_read - 1
        } else {
            fields_read = 2;
            if in_quotes || !(words.is("hmvc") || words.is("fmvn")) {
                words.word().iter().for_each(|&byte| in_quotes ^= byte == b'"');
                continue;
            }
            let counter = u8::from(words.is("fmvn"));
            words.next_word();
            counter
        };
        counters[usize::from(counter)] = words.number()?;
    }
    Some(counters)
}

/// A FEN being put together. It stops growing at its limit, which no real one reaches.
struct Fen {
    length: u8,
    bytes: [u8; Self::LIMIT as usize],
}

impl Fen {
    const LIMIT: u8 = 100;
}

impl Output for Fen {
    fn byte(&mut self, byte: u8) {
        if self.length < Self::LIMIT {
            self.bytes[usize::from(self.length)] = byte;
            self.length += 1;
        }
    }
}
