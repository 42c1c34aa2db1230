//! `uci` and `setoption`.

use crate::output::Print;
use crate::{Listener, Output, Session, Words};

/// It names no version, so that the image, and all figures of it, change only with the engine.
pub(crate) const GREETING: &str = "id name Ferric
id author the Ferric project
option name Profile type combo default retro var retro
option name Level type spin default 0 min 0 max 8
option name OwnBook type check default false
option name Seed type spin default 0 min 0 max 65535
option name Hash type spin default 1 min 1 max 65535
option name Threads type spin default 1 min 1 max 1
uciok";

#[derive(Clone, Copy)]
enum Setting {
    Profile,
    Level,
    OwnBook,
    Seed,
    Hash,
    Threads,
}

/// Each option's name, and what it takes.
const SETTINGS: [(&str, Setting, &str); 6] = [
    ("Profile", Setting::Profile, "retro"),
    ("Level", Setting::Level, "0 to 8"),
    ("OwnBook", Setting::OwnBook, "true or false"),
    ("Seed", Setting::Seed, "0 to 65535"),
    ("Hash", Setting::Hash, "1 to 65535"),
    ("Threads", Setting::Threads, "1"),
];

impl Session {
    /// Reads `name NAME value VALUE`. A bad line changes nothing.
    pub(crate) fn set_option(
        &mut self,
        words: &mut Words<impl Iterator<Item = u8>>,
        out: &mut impl Output,
        listener: &mut impl Listener,
    ) {
        words.skip_to("name");
        words.next_word();
        let Some((name, setting, range)) = SETTINGS.iter().find(|(name, ..)| words.is(name)) else {
            out.text("info string there is no option '");
            out.bytes(words.word());
            return out.line("'; uci lists them");
        };
        if !(words.skip_to("value") && words.next_word() && self.apply(*setting, words, listener)) {
            out.text("info string ");
            out.text(name);
            out.text(" is unchanged: its value must be ");
            out.line(range);
        }
    }

    /// Sets `setting` to the current word, if that is in its range.
    fn apply(
        &mut self,
        setting: Setting,
        words: &Words<impl Iterator<Item = u8>>,
        listener: &mut impl Listener,
    ) -> bool {
        let number = words.number().and_then(|number| u16::try_from(number).ok());
        match (setting, number) {
            (Setting::Level, Some(level @ 0..=8)) => self.level = level as u8,
            (Setting::Seed, Some(seed)) => {
                self.engine.set_seed(seed);
                listener.seed(seed);
            }
            (Setting::OwnBook, _) if words.is("true") || words.is("false") => {
                let is_on = words.is("true");
                self.engine.set_own_book(is_on);
                listener.own_book(is_on);
            }
            // The retro profile is the engine on the disks: one thread, and tables of one size.
            (Setting::Hash, Some(1..)) | (Setting::Threads, Some(1)) => {}
            (Setting::Profile, _) => return words.is("retro"),
            _ => return false,
        }
        true
    }
}
