//! The loop over commands.

use std::io::{self, Read, Write};

use anyhow::{Context, Result};
use ferric_core::{Engine, Square};
use ferric_uci_shared::{Command, LINE_LIMIT, Next, Output, Request, Session, Words};

use crate::desktop::Desktop;
use crate::go::Go;
use crate::heard::Heard;
use crate::inbox::{Inbox, Line};
use crate::options::{self, Options};
use crate::printer::Printer;
use crate::{bench, genfens, search};

/// Speaks UCI until `quit` or the end of `input`. False if a command beyond UCI was refused.
pub fn serve(input: impl Read + Send + 'static, mut output: impl Write) -> io::Result<bool> {
    let (mut inbox, mut out) = (Inbox::new(input), Printer::new(&mut output));
    let mut server = Server {
        session: Box::new(Session::new()),
        heard: Heard::default(),
        options: Options::default(),
        desktop: Desktop::default(),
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
            Next::Search(request) => server.go(request, &mut inbox, &mut out),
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
}

impl Server {
    /// Carries out a line of UCI, all but a search.
    fn obey(&mut self, line: &Line, out: &mut Printer) -> Next {
        match line.command {
            _ if line.bytes.len() > LINE_LIMIT as usize => {}
            Command::Uci => {
                options::greet(out);
                return Next::Read;
            }
            Command::SetOption if self.options.set(line, &mut self.desktop, out) => {
                return Next::Read;
            }
            Command::NewGame => self.desktop.new_game(),
            _ => {}
        }
        let mut words = Words::new(line.bytes.iter().copied());
        words.next_line();
        self.heard.go_words.clear();
        self.session.obey_aloud(&mut words, out, &mut self.heard)
    }

    fn go(&mut self, request: Request, inbox: &mut Inbox, out: &mut Printer) {
        let Some(engine) = self.session.engine() else { return };
        let go = Go::read(request, &self.heard.go_words, engine, self.options.overhead, out);
        if self.options.is_desktop {
            self.desktop.go(engine, &self.options, &self.heard, go, (inbox, out));
        } else {
            search::go(engine, go, (inbox, out));
        }
    }

    /// Carries out a command that is not part of UCI, if `line` is one.
    fn obey_extra(&mut self, line: &Line, out: &mut Printer) -> Option<Result<()>> {
        let text = String::from_utf8_lossy(&line.bytes);
        // A path may hold any word, so `genfens` comes before the search for a UCI command.
        if let Some(arguments) = text.trim_start().strip_prefix("genfens") {
            return Some(genfens::run(arguments, out).context("cannot make openings"));
        }
        let desktop = self.options.is_desktop.then_some(&mut self.desktop);
        let position = self.session.engine().context("the last position was refused; send another");
        Some(match text.split_whitespace().next().filter(|_| line.command == Command::Nothing)? {
            "bench" => {
                bench::run(desktop.map(Desktop::engine), out);
                Ok(())
            }
            "d" => position.map(|engine| display(engine, out)),
            "eval" => position.and_then(|engine| {
                let centipawns = match desktop {
                    Some(desktop) => desktop.evaluate(engine, &self.heard)?,
                    None => engine.evaluate().centipawns().into(),
                };
                writeln!(out, "Evaluation: {centipawns:+} centipawns for the side to move");
                Ok(())
            }),
            _ => return None,
        })
    }
}

fn display(engine: &Engine, out: &mut Printer) {
    write!(out, "Fen: ");
    engine.write_fen(|byte| out.byte(byte));
    for rank in (0..8).rev() {
        write!(out, "\n{} ", rank + 1);
        for piece in (0..8).map(|file| engine.piece_at(Square::new(file, rank))) {
            write!(out, " {}", piece.map_or('.', |piece| piece.letter().into()));
        }
    }
    writeln!(out, "\n   a b c d e f g h");
}
