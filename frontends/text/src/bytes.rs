//! From a file's bytes to text.

use alloc::string::String;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// Reads UTF-8, Windows-1252 or Latin-1, or UTF-16 with a byte-order mark. Lines then end in `\n`.
///
/// # Errors
///
/// Says what the bytes are instead, and what to do about that.
pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    match bytes {
        [0x1F, 0x8B, ..] => return Err("it is gzipped; unpack it first"),
        [b'P', b'K', 3, 4, ..] => return Err("it is a zip archive; unpack it first"),
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [b'B', b'Z', b'h', ..] | [0xFD, b'7', b'z', ..] => {
            return Err("it is compressed; unpack it first");
        }
        _ => {}
    }
    let mut text = to_unicode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    // Files that were joined have a byte-order mark each, and DOS ended a file with 0x1A.
    text.retain(|letter| !matches!(letter, '\u{FEFF}' | '\u{1A}' | '\u{200B}' | '\u{2060}'));
    // Some programs write each line with the NUL that ends it in their memory.
    if text.lines().any(|line| line.trim_matches('\0').contains('\0')) {
        return Err("it is not text but binary data, as a Polyglot book is; give PGN, FEN or EPD");
    }
    text.retain(|letter| letter != '\0');
    Ok(text)
}

/// Nothing is guessed. PGN's standard is Latin-1 and its practice UTF-8, and collections of games
/// mix the two, so what is not UTF-8 is read as the other.
fn to_unicode(bytes: &[u8]) -> String {
    match Encoding::for_bom(bytes) {
        Some((marked, _)) if marked != UTF_8 => marked.decode(bytes).0.into_owned(),
        _ => (bytes.utf8_chunks())
            .flat_map(|it| {
                [it.valid().into(), WINDOWS_1252.decode_without_bom_handling(it.invalid()).0]
            })
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_text() {
        for bytes in [
            "\u{FEFF}é–\r\né\r\u{1A}".as_bytes(),
            b"\xE9\x96\n\xC3\xA9\n",
            b"\xE9\x96\0\r\n\xE9\n\0",
            b"\xFF\xFE\xE9\0\x13\x20\n\0\xE9\0\n\0",
            b"\xFE\xFF\0\xE9\x20\x13\0\n\0\xE9\0\n",
        ] {
            assert_eq!(decode(bytes).as_deref(), Ok("é–\né\n"), "{bytes:?}");
        }
    }

    #[test]
    fn what_is_not_text_is_named() {
        for (bytes, cause) in [
            (&b"PK\x03\x04"[..], "zip"),
            (b"BZh9", "compressed"),
            (b"F;\x96\0\0\x01\0", "Polyglot"),
        ] {
            assert!(decode(bytes).unwrap_err().contains(cause), "{cause}");
        }
    }
}
