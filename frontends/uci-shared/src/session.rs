//! The state of one dialogue, and what each command does to it.

use ferric_core::{Engine, Level};

use crate::output::Print;
use crate::{Command, Listener, Output, Request, Words, answer, deny_mate, options, position};

/// What the caller of [`Session::obey`] has to do.
#[derive(Clone, Copy)]
pub enum Next {
    /// Go on to the next line.
    Read,
    /// Search, and then call [`answer`].
    Search(Request),
    /// Exit.
    Quit,
}

/// An engine with its options and its position.
#[repr(C)]
pub struct Session {
    /// It comes first, so that the lowering can move its scalars to zero page.
    pub(crate) engine: Engine,
    /// The `Level` option: 0, or a level's number.
    pub(crate) level: u8,
    /// False from a refused `position` to the next good one, or to `ucinewgame`.
    pub(crate) has_position: bool,
}

impl Session {
    /// All zeros, so that a static costs no bytes in the image. Call [`Self::new_game`] first.
    #[expect(clippy::new_without_default, reason = "it is not usable as it stands")]
    pub const fn new() -> Self {
        Self { engine: Engine::new(), level: 0, has_position: false }
    }

    /// Sets up the start position, and forgets what earlier searches learnt.
    #[inline(never)]
    pub fn new_game(&mut self) {
        self.engine.new_game();
        self.has_position = true;
    }

    /// The engine, unless the last position was refused.
    pub fn engine(&mut self) -> Option<&mut Engine> {
        self.has_position.then_some(&mut self.engine)
    }

    /// For `ferric_rehearsal`, from which the lowering learns what is hot.
    #[doc(hidden)]
    pub fn rehearse(&mut self) {
        self.engine.rehearse(&mut ());
    }

    /// Answers every line until `quit` or the end of the input.
    pub fn serve(&mut self, words: &mut Words<impl Iterator<Item = u8>>, out: &mut impl Output) {
        while words.next_line() {
            match self.obey(words, out) {
                Next::Read => {}
                Next::Search(request) => {
                    let engine = &mut self.engine;
                    let (report, no_mate) = (request.solve(engine, &mut ()))
                        .unwrap_or_else(|| (engine.search(request.finite_limits(), &mut ()), 0));
                    deny_mate(out, no_mate);
                    answer(out, &report);
                }
                Next::Quit => return,
            }
        }
    }

    /// Carries out the line at whose start `words` stands, all but a search.
    pub fn obey(
        &mut self,
        words: &mut Words<impl Iterator<Item = u8>>,
        out: &mut impl Output,
    ) -> Next {
        self.obey_aloud(words, out, &mut ())
    }

    /// The same as [`Self::obey`], and tells `listener` what the session does not keep.
    #[inline(never)]
    pub fn obey_aloud(
        &mut self,
        words: &mut Words<impl Iterator<Item = u8>>,
        out: &mut impl Output,
        listener: &mut impl Listener,
    ) -> Next {
        let command = Command::read(words);
        match command {
            Command::Go => return self.go(words, out, listener),
            Command::Position => {
                self.has_position =
                    position::read(&mut self.engine, words, out, listener) && words.line_fits();
            }
            Command::SetOption => self.set_option(words, out, listener),
            Command::NewGame => {
                self.new_game();
                listener.game_begins(&self.engine);
            }
            Command::IsReady => out.line("readyok"),
            Command::Uci => out.line(options::GREETING),
            Command::Quit => return Next::Quit,
            Command::Stop | Command::PonderHit | Command::Nothing => {}
        }
        finish_line(words, out);
        Next::Read
    }

    pub(crate) fn level(&self) -> Option<Level> {
        Level::new(self.level)
    }
}

/// Reads to the end of the line. False, with a complaint, if it is too long.
#[inline(never)]
pub(crate) fn finish_line(
    words: &mut Words<impl Iterator<Item = u8>>,
    out: &mut impl Output,
) -> bool {
    let fits = words.line_fits();
    if !fits {
        out.line("info string line refused: it is longer than 1 MiB");
    }
    fits
}
