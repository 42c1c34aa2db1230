//! What every browser's driver offers.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;

pub const PATIENCE: Duration = Duration::from_secs(90);
pub const MOVES: &str =
    "[...moves.querySelectorAll('button:not(.undone)')].map(it => it.firstChild.data)";

pub trait Page {
    /// The value of a JavaScript expression, or null if it throws.
    fn value(&mut self, script: &str) -> Value;

    fn open(&mut self, url: &str);

    /// Closes the page, and the browser with it if that keeps its store.
    fn close(&mut self);

    /// The mouse goes down at one point and up at another.
    fn drag_between(&mut self, from: Value, to: Value);

    /// Presses keys, named as in JavaScript, with spaces between them.
    fn press(&mut self, keys: &str);

    /// Where downloads go, if the browser can be told.
    fn downloads(&mut self) -> Option<&Path>;

    #[track_caller]
    fn wait(&mut self, script: &str, expected: impl Into<Value>) {
        let (began, expected) = (Instant::now(), expected.into());
        while self.value(script) != expected && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(40));
        }
        assert_eq!(self.value(script), expected, "{script}");
    }

    #[track_caller]
    fn middle(&mut self, selector: &str) -> Value {
        let middle = self.value(&format!(
            "(it => {{ it.scrollIntoView({{ block: 'nearest' }});
                const {{ x, y, width, height }} = it.getBoundingClientRect();
                return width ? [x + width / 2, y + height / 2].map(Math.round) : null }})
            (document.querySelector({selector:?}))"
        ));
        assert!(middle.is_array(), "the page shows no {selector}");
        middle
    }

    #[track_caller]
    fn drag(&mut self, from: &str, to: &str) {
        let (from, to) = (self.middle(from), self.middle(to));
        self.drag_between(from, to);
    }

    #[track_caller]
    fn click(&mut self, selector: &str) {
        self.drag(selector, selector);
    }

    fn choose(&mut self, id: &str, value: &str) {
        let select = format!("document.getElementById({id:?})");
        self.value(&format!(
            "({select}.value = {value:?}, {select}.dispatchEvent(new Event('change')))"
        ));
    }

    /// Loads a game through the PGN dialog, as if it were pasted.
    fn load(&mut self, pgn: &str) {
        self.click("#files");
        self.value(&format!("(text.value = {pgn:?}, text.dispatchEvent(new Event('input')))"));
        self.click("#load");
        self.wait("exchange.open", false);
    }

    /// The game that the Download button gives, or else that the dialog shows.
    fn download(&mut self) -> ferric_pgn::Sheet {
        self.click("#files");
        let read = |bytes: &[u8]| ferric_pgn::Games::decode(bytes).ok()?.get(0).ok();
        let sheet = match self.downloads().map(|folder| folder.join("ferric.pgn")) {
            None => self.value("text.value").as_str().and_then(|text| read(text.as_bytes())),
            Some(file) => {
                self.click("#download");
                let sheet = (0..600).find_map(|_| {
                    std::thread::sleep(Duration::from_millis(50));
                    read(&std::fs::read(&file).ok()?)
                });
                std::fs::remove_file(file).ok();
                sheet
            }
        };
        self.click("#close");
        sheet.expect("nothing was downloaded")
    }
}
