//! From a user's file to text, whatever its encoding.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

use alloc::string::String;

/// Bytes 0x80 to 0x9F in Windows-1252, which is otherwise Latin-1.
const WINDOWS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

/// Reads UTF-8, Windows-1252 or Latin-1, or UTF-16 with a byte-order mark. Lines then end in `\n`.
///
/// # Errors
///
/// Says what the bytes are instead, and what to do about that.
pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    let text = match bytes {
        [0x1F, 0x8B, ..] => return Err("it is gzipped; unpack it first"),
        [b'P', b'K', 3, 4, ..] => return Err("it is a zip archive; unpack it first"),
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [b'B', b'Z', b'h', ..] | [0xFD, b'7', b'z', ..] => {
            return Err("it is compressed; unpack it first");
        }
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => utf8_or_windows(bytes),
    };
    if text.contains('\0') {
        return Err("it is not text in UTF-8 or Latin-1, but binary data; give a text file");
    }
    // Files that were joined have a byte-order mark each, and DOS ended a file with 0x1A.
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{FEFF}', '\u{1A}'], ""))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Decides byte by byte, since a collection of games may mix the two.
fn utf8_or_windows(bytes: &[u8]) -> String {
    let windows = |&byte: &u8| WINDOWS.chars().nth(usize::from(byte & 0x7F)).unwrap_or(byte.into());
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(windows));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_text() {
        for bytes in [
            "\u{FEFF}é–\r\né\r\u{1A}".as_bytes(),
            b"\xE9\x96\n\xC3\xA9\n",
            b"\xFF\xFE\xE9\0\x13\x20\n\0\xE9\0\n\0",
            b"\xFE\xFF\0\xE9\x20\x13\0\n\0\xE9\0\n",
        ] {
            assert_eq!(decode(bytes).as_deref(), Ok("é–\né\n"), "{bytes:?}");
        }
    }

    #[test]
    fn what_is_not_text_is_named() {
        for (bytes, cause) in
            [(&b"PK\x03\x04"[..], "zip"), (b"BZh9", "compressed"), (b"e\0e\0", "binary")]
        {
            assert!(decode(bytes).unwrap_err().contains(cause), "{cause}");
        }
    }
}
