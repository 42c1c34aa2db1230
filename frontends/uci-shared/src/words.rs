//! Splits a stream of bytes into lines and words, holding one word at a time.

/// The longest line that is obeyed, in bytes. The longest legal game takes under 90,000.
pub const LINE_LIMIT: u32 = 1 << 20;

/// A longer word is cut to this. The longest that means anything is a FEN's board, at 71.
const WORD_LIMIT: u8 = 96;

/// The widest number that is read. Only a host can search more nodes than 32 bits count.
#[cfg(target_pointer_width = "16")]
pub(crate) type Count = u32;
#[cfg(not(target_pointer_width = "16"))]
pub(crate) type Count = u64;

/// `count`, or the most that 32 bits hold.
pub(crate) fn narrow(count: Count) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    AfterLine,
    InLine,
    /// At the limit of a line that goes on.
    Overrun,
    AfterInput,
}

/// A reader of words. It never reads past the end of the line, so it cannot block a dialogue.
///
/// CR and LF each end a line. All else that is not printable ASCII parts words, which covers tabs,
/// byte-order marks and no-break spaces, and makes any word safe to echo.
#[repr(C)]
pub struct Words<I> {
    place: Place,
    length: u8,
    line_bytes: u32,
    word: [u8; WORD_LIMIT as usize],
    input: I,
}

impl<I: Iterator<Item = u8>> Words<I> {
    /// A reader that stands before the first line of `input`.
    pub const fn new(input: I) -> Self {
        let word = [0; WORD_LIMIT as usize];
        Self { place: Place::AfterLine, length: 0, line_bytes: 0, word, input }
    }

    /// Drops what is left of this line. False at the end of the input.
    pub fn next_line(&mut self) -> bool {
        while matches!(self.place, Place::InLine | Place::Overrun) {
            self.read();
        }
        self.line_bytes = 0;
        let more = self.place == Place::AfterLine;
        if more {
            self.place = Place::InLine;
        }
        more
    }

    /// Reads the next word of this line. False, with an empty word, if there is none.
    #[inline(never)]
    pub fn next_word(&mut self) -> bool {
        self.length = 0;
        while self.place == Place::InLine {
            let byte = self.read();
            if self.place == Place::Overrun {
                self.length = 0;
            } else if !byte.is_ascii_graphic() {
                if self.length != 0 {
                    break;
                }
            } else if self.length < WORD_LIMIT {
                self.word[usize::from(self.length)] = byte;
                self.length += 1;
            }
        }
        self.length != 0
    }

    /// The current word.
    pub fn word(&self) -> &[u8] {
        &self.word[..usize::from(self.length)]
    }

    /// Whether the current word is `keyword`, in any case.
    #[inline(never)]
    pub fn is(&self, keyword: &str) -> bool {
        let keyword = keyword.as_bytes();
        keyword.len() == usize::from(self.length)
            && (0..self.length)
                .map(usize::from)
                .all(|index| self.word[index].eq_ignore_ascii_case(&keyword[index]))
    }

    /// Reads on to `keyword`, which may be the current word. False if the line ends first.
    #[inline(never)]
    pub(crate) fn skip_to(&mut self, keyword: &str) -> bool {
        while !self.is(keyword) {
            if !self.next_word() {
                return false;
            }
        }
        true
    }

    /// Reads to the end of the line, and says whether the line was within [`LINE_LIMIT`].
    #[inline(never)]
    pub(crate) fn line_fits(&mut self) -> bool {
        while self.next_word() {}
        self.place != Place::Overrun
    }

    pub(crate) fn make_lowercase(&mut self) {
        for index in 0..self.length {
            self.word[usize::from(index)].make_ascii_lowercase();
        }
    }

    /// The current word as a whole number, which stops at `u32::MAX`.
    pub(crate) fn number(&self) -> Option<u32> {
        self.count().map(narrow)
    }

    /// The current word as a whole number, which stops at `Count::MAX`. EPD ends one with `;`.
    #[inline(never)]
    pub(crate) fn count(&self) -> Option<Count> {
        const LARGEST_TENTH: Count = Count::MAX / 10;
        let mut number = None;
        for index in 0..self.length {
            let byte = self.word[usize::from(index)];
            if byte == b';' && index + 1 == self.length {
                break;
            }
            if !byte.is_ascii_digit() {
                return None;
            }
            number = Some(match number.unwrap_or(0) {
                small @ ..=LARGEST_TENTH => (small * 10).saturating_add(Count::from(byte - b'0')),
                _ => Count::MAX,
            });
        }
        number
    }

    /// The next byte, noting where it leaves us.
    fn read(&mut self) -> u8 {
        let Some(byte) = self.input.next() else {
            self.place = Place::AfterInput;
            return b'\n';
        };
        if matches!(byte, b'\n' | b'\r') {
            self.place = Place::AfterLine;
        } else if self.line_bytes == LINE_LIMIT {
            self.place = Place::Overrun;
        } else {
            self.line_bytes += 1;
        }
        byte
    }
}
