//! The first word of a line that means anything.

use crate::Words;

/// A command of the UCI protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// `position`
    Position,
    /// `go`
    Go,
    /// `ucinewgame`
    NewGame,
    /// `setoption`
    SetOption,
    /// `isready`
    IsReady,
    /// `uci`
    Uci,
    /// `stop`
    Stop,
    /// `ponderhit`
    PonderHit,
    /// `quit`
    Quit,
    /// `debug` or `register`, which ask nothing of this engine, or a line with no command in it.
    Nothing,
}

const COMMANDS: [(&str, Command); 11] = [
    ("position", Command::Position),
    ("go", Command::Go),
    ("ucinewgame", Command::NewGame),
    ("setoption", Command::SetOption),
    ("isready", Command::IsReady),
    ("uci", Command::Uci),
    ("stop", Command::Stop),
    ("ponderhit", Command::PonderHit),
    ("quit", Command::Quit),
    ("debug", Command::Nothing),
    ("register", Command::Nothing),
];

impl Command {
    /// The command that a [`crate::Session`] will find in `line`.
    pub fn of(line: &[u8]) -> Self {
        let mut words = Words::new(line.iter().copied());
        words.next_line();
        Self::read(&mut words)
    }

    /// Passes over unknown words, as the protocol asks.
    pub(crate) fn read(words: &mut Words<impl Iterator<Item = u8>>) -> Self {
        while words.next_word() {
            for (keyword, command) in &COMMANDS {
                if words.is(keyword) {
                    return *command;
                }
            }
        }
        Self::Nothing
    }
}
