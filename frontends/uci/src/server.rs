//! The loop over commands.

use std::io::{self, Read, Write};

use anyhow::{Context, Result, ensure};
use ferric_core::{Color, Engine, Limits};
use ferric_desktop::Game;
use ferric_uci_shared::{Command, LINE_LIMIT, Next, Output, Request, Session, Words};

use crate::desktop::{Desktop, game_of, perft};
use crate::go::Go;
use crate::heard::Heard;
use crate::inbox::{Inbox, Line};
use crate::options::{self, Options};
use crate::printer::Printer;
use crate::{bench, genfens, position, search};

const NO_POSITION: &str = "the last position was refused; send another";

/// Speaks UCI until `quit` or the end of `input`. False if a command beyond UCI was refused.
pub fn serve(input: impl Read + Send + 'static, output: impl Write) -> io::Result<bool> {
    serve_as(false, input, output)
}

/// The same, in the desktop profile at first if `is_desktop`.
pub(crate) fn serve_as(
    is_desktop: bool,
    input: impl Read + Send + 'static,
    mut output: impl Write,
) -> io::Result<bool> {
    let (mut inbox, mut out) = (Inbox::new(input), Printer::new(&mut output));
    let mut server = Server {
        session: Box::new(Session::new()),
        heard: Heard::default(),
        options: Options::new(is_desktop),
        desktop: Desktop::default(),
        shuffled: None,
    };
    server.session.new_game();
    let mut all_done = true;
    while out.flush()
        && let Some(line) = inbox.next()
    {
        if let Some(result) = server.obey_extra(&line, &mut out) {
            if let Err(error) = result {
                writeln!(out, "info string {error:#}");
                all_done = false;
            }
            continue;
        }
        match server.obey(&line, &mut out) {
            Next::Search(request) => {
                if let Err(error) = server.go(request, &mut inbox, &mut out) {
                    writeln!(out, "info string {error}\nbestmove 0000");
                }
            }
            Next::Quit => break,
            Next::Read => {}
        }
    }
    out.finish().map(|()| all_done)
}

struct Server {
    /// It keeps the position for both profiles.
    session: Box<Session>,
    heard: Heard,
    options: Options,
    desktop: Desktop,
    /// The position, if it was given as one of Chess960. The session then has the usual first one.
    shuffled: Option<Game>,
}

impl Server {
    /// Carries out a line of UCI, all but a search.
    fn obey(&mut self, line: &Line, out: &mut Printer) -> Next {
        match line.command {
            _ if line.bytes.len() > LINE_LIMIT as usize => {}
            Command::Uci => {
                options::greet(self.options.starts_as_desktop, out);
                return Next::Read;
            }
            Command::SetOption if self.options.set(line, &mut self.desktop, out) => {
                return Next::Read;
            }
            Command::NewGame => {
                self.desktop.new_game();
                self.shuffled = None;
            }
            Command::Position => return self.set_position(line, out),
            Command::Go => {
                let words = line.words();
                let mut from_perft =
                    words.iter().skip_while(|it| !it.eq_ignore_ascii_case("perft"));
                if let Some((game, _)) = self.shuffled.as_ref().zip(from_perft.next()) {
                    perft::run(game.board(), from_perft.next().map_or("", String::as_str), out);
                    return Next::Read;
                }
            }
            _ => {}
        }
        self.tell_session(&line.bytes, out)
    }

    fn tell_session(&mut self, line: &[u8], out: &mut impl Output) -> Next {
        let mut words = Words::new(line.iter().copied());
        words.next_line();
        self.heard.go_words.clear();
        self.session.obey_aloud(&mut words, out, &mut self.heard)
    }

    fn set_position(&mut self, line: &Line, out: &mut Printer) -> Next {
        self.shuffled = None;
        let tidied = if self.options.is_desktop && self.options.is_chess960 {
            let game = position::shuffled(&line.bytes, out);
            game.map(|game| self.shuffled = Some(game)).map(|()| Some("position startpos".into()))
        } else {
            position::tidy(&line.bytes, out)
        };
        match tidied {
            Ok(tidied) => {
                self.tell_session(tidied.as_ref().map_or(&line.bytes, |it| it.as_bytes()), out)
            }
            Err(cause) => {
                writeln!(out, "info string position refused: {cause:#}");
                // The session refuses this too, and then has no position.
                self.tell_session(b"position", &mut Printer::new(&mut io::sink()))
            }
        }
    }

    /// The position, with the game that led to it, for the desktop profile.
    fn game(&mut self) -> Result<Game> {
        let position = self.session.engine().context(NO_POSITION)?;
        self.shuffled.clone().map_or_else(|| game_of(position, &self.heard), Ok)
    }

    /// The position, for the engine of the disks.
    fn retro(&mut self) -> Result<&mut Engine> {
        ensure!(
            self.shuffled.is_none(),
            "only the desktop profile plays Chess960; send another position"
        );
        self.session.engine().context(NO_POSITION)
    }

    fn go(&mut self, request: Request, inbox: &mut Inbox, out: &mut Printer) -> Result<()> {
        let game = self.options.is_desktop.then(|| self.game()).transpose()?;
        let is_white = match &game {
            Some(game) => game.board().side_to_move() == cozy_chess::Color::White,
            None => self.retro()?.side_to_move() == Color::White,
        };
        let side = if is_white { Color::White } else { Color::Black };
        let (go, lines) = (
            Go::read(request, &self.heard.go_words, side, self.options.overhead),
            self.options.lines,
        );
        let has_book =
            self.heard.own_book && go.is_for_play() && lines == 1 && self.shuffled.is_none();
        let engine = self.session.engine().context(NO_POSITION)?;
        engine.set_own_book(has_book);
        if let Some(game) = game {
            // A move that the engine of the disks did not search for is from its book.
            let glance = has_book.then(|| engine.clone().search(Limits::nodes(1), &mut ()));
            let from_book =
                glance.filter(|it| it.depth == 0).and_then(|it| Some(it.best?.to_string()));
            self.desktop.go((&game, from_book), (&self.options, self.heard.seed), go, (inbox, out));
        } else {
            search::go(engine, go, lines, (inbox, out));
        }
        Ok(())
    }

    /// Carries out a command that is not part of UCI, if `line` is one.
    fn obey_extra(&mut self, line: &Line, out: &mut Printer) -> Option<Result<()>> {
        let text = line.text();
        // A path may hold any word, so `genfens` comes before the search for a UCI command.
        if let Some(arguments) = text.trim_start().strip_prefix("genfens") {
            return Some(genfens::run(arguments, out).context("cannot make openings"));
        }
        Some(match text.split_whitespace().next().filter(|_| line.command == Command::Nothing)? {
            "bench" => {
                bench::run(self.options.is_desktop.then(|| self.desktop.engine()), out);
                Ok(())
            }
            "d" => self.fen().map(|fen| display(&fen, out)),
            "eval" => self.evaluate().map(|centipawns| {
                writeln!(out, "Evaluation: {centipawns:+} centipawns for the side to move");
            }),
            _ => return None,
        })
    }

    fn fen(&mut self) -> Result<String> {
        match &self.shuffled {
            Some(game) => Ok(format!("{:#}", game.board())),
            None => Ok(ferric_pgn::fen(self.retro()?)),
        }
    }

    fn evaluate(&mut self) -> Result<i32> {
        if !self.options.is_desktop {
            return Ok(self.retro()?.evaluate().centipawns().into());
        }
        let game = self.game()?;
        Ok(self.desktop.engine().evaluate(&game).centipawns())
    }
}

fn display(fen: &str, out: &mut Printer) {
    write!(out, "Fen: {fen}");
    for (number, rank) in (1..=8).rev().zip(fen.split([' ', '/'])) {
        write!(out, "\n{number} ");
        for letter in rank.chars() {
            match letter.to_digit(10) {
                Some(gap) => write!(out, "{}", " .".repeat(gap as usize)),
                None => write!(out, " {letter}"),
            }
        }
    }
    writeln!(out, "\n   a b c d e f g h");
}
