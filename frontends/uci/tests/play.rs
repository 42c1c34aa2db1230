//! `ferric play`, driven through a pseudo-terminal and judged by its screen.
#![cfg(unix)]

use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use cozy_chess::util::{display_san_move, parse_uci_move};
use cozy_chess::{Board, Color, Square};
use ferric_game::host::Session;
use pty_process::blocking::Pty;

const FERRIC: &str = env!("CARGO_BIN_EXE_ferric");
const PATIENCE: Duration = Duration::from_secs(30);

struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
}

impl Terminal {
    /// Starts the game in 80 by 24, where a square is 7 by 3.
    fn start(folder: &Path, arguments: &[&str]) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(24, 80)).unwrap();
        let command = pty_process::blocking::Command::new(FERRIC).arg("play").args(arguments);
        let child = command.current_dir(folder).env("TERM", "xterm").spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let reader = pty.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = (&*reader).read(&mut bytes) {
                sender.send(bytes[..length].to_vec()).ok();
            }
        });
        let mut terminal = Self { pty, child, output, parser: vt100::Parser::default() };
        terminal.see("F E R R I C");
        terminal
    }

    fn send(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// The left button goes down on one square and up on another.
    fn drag(&mut self, from: Square, to: Square) -> &mut Self {
        let [from, to] = [from, to].map(middle).map(|(row, x)| format!("{};{}", x + 1, row + 1));
        self.send(&format!("\x1b[<0;{from}M\x1b[<0;{to}m"))
    }

    #[track_caller]
    fn wait(&mut self, what: &str, is_met: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let began = std::time::Instant::now();
        while !is_met(self.parser.screen()) {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) if began.elapsed() < PATIENCE => self.parser.process(&bytes),
                _ => panic!("no {what} in:\n{}", self.parser.screen().contents()),
            }
        }
        self
    }

    #[track_caller]
    fn see(&mut self, text: &str) -> &mut Self {
        self.wait(text, |screen| screen.contents().contains(text))
    }

    /// Waits for the board and the last move of the game on the disks, which must have moved.
    #[track_caller]
    fn see_game_of(&mut self, disk: &Session) -> &mut Self {
        let (mut board, mut last) = (Board::default(), String::new());
        for uci in disk.moves() {
            let played = parse_uci_move(&board, &uci).unwrap();
            last = display_san_move(&board, played).to_string();
            board.play(played);
        }
        let shows = |screen: &vt100::Screen| {
            Square::ALL.into_iter().all(|square| owner(screen, square) == board.color_on(square))
        };
        self.see(&last).wait(&board.to_string(), shows)
    }

    /// Waits for the program to give the terminal back and end well.
    #[track_caller]
    fn see_end(&mut self) {
        self.wait("end", |screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert!(self.child.wait().unwrap().success());
        assert_eq!(self.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        let pty = self.pty.as_fd().try_clone_to_owned().unwrap();
        let modes = Command::new("stty").arg("-a").stdin(pty).output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&modes).contains(" icanon "), "it is still in raw mode");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn middle(square: Square) -> (u16, u16) {
    (3 * (7 - square.rank() as u16) + 1, 7 * square.file() as u16 + 3)
}

/// Whose piece is drawn on a square. Every piece covers the middle of its bottom row.
fn owner(screen: &vt100::Screen, square: Square) -> Option<Color> {
    let (row, column) = middle(square);
    let cell = screen.cell(row + 1, column).unwrap();
    let has = |colour| [cell.fgcolor(), cell.bgcolor()].contains(&vt100::Color::Idx(colour));
    has(231).then_some(Color::White).or(has(16).then_some(Color::Black))
}

#[test]
fn moves_by_mouse_and_keyboard_get_the_replies_of_the_disks() {
    let folder = tempfile::tempdir().unwrap();
    let (mut terminal, mut disk) =
        (Terminal::start(folder.path(), &["--seed", "5"]), Session::new(5));
    terminal.send("e5\r").see("e5 is not legal");
    terminal.drag(Square::A2, Square::A3).see_game_of(disk.press("a2a3"));
    terminal.drag(Square::H2, Square::H2).drag(Square::H3, Square::H3);
    terminal.see_game_of(disk.press("h2h3"));
    terminal.send("l4Ra2\r").see_game_of(disk.press("l4a1a2"));
    terminal.send("u").see_game_of(disk.press("u"));
    terminal.send("h1h2").see_game_of(disk.press("h1h2"));

    terminal.send("s\r").see("Saved the game");
    let saved = std::fs::read(folder.path().join("ferric.pgn")).unwrap();
    let sheet = ferric_pgn::Games::decode(&saved).unwrap().get(0).unwrap();
    assert_eq!(Vec::from_iter(sheet.moves.iter().map(|it| it.played.to_string())), disk.moves());
    terminal.send("qy").see_end();
}

#[test]
fn files_are_loaded_as_text_and_never_overwritten_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    let old = b"1. Ke2 *\r\n[White \"K\xF6ln\x1B[2J\"]\r\n1. f3 {Hm} e5 2. g4 Qh4# 0-1";
    std::fs::write(folder.path().join("ferric.pgn"), old).unwrap();

    let mut terminal = Terminal::start(folder.path(), &["ferric.pgn"]);
    terminal
        .see("Which game, from 1 to 2?")
        .send("1\r")
        .see("line 1: move 1. \"Ke2\" is not legal");
    terminal.send("\x152\r").see("Köln?[2J").see("Checkmate");
    terminal.send("s\r").see("already exists");
    assert_eq!(read("ferric.pgn"), old);
    terminal.send("a").see("Saved the game");
    let both = read("ferric.pgn");
    assert!(
        both.starts_with(old) && both.ends_with(b"{Hm} 1... e5 2. g4 Qh4# {Black mates} 0-1\n\n")
    );

    terminal.send("omissing.pgn\r").see("cannot load missing.pgn");
    terminal
        .send("\x157k/P7/8/8/8/8/8/K7 w - - 0 9\rp1a7a8rs\x15now.fen\r")
        .see("Saved the position");
    assert_eq!(read("now.fen"), b"R6k/8/8/8/8/8/8/K7 b - - 0 9\n");
    terminal.send("\x1b[200~1. d4 d5\r2. c4\x1b[201~").see("you pasted").send("y").see("2. c4");
    terminal.send("\x03").see("Quit?").send("\x03").see_end();
}

#[test]
fn a_long_search_can_be_hurried_and_a_signal_restores_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &[]);
    terminal.send("m").see("Quit").see("Back").send("m");
    terminal.send("lea4\r").see("Depth").see("Thinking").send(" ");
    terminal.wait("reply", |screen| !screen.contents().contains("Thinking"));
    terminal.send("h3\r").see("2. h3").see("Thinking");
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", terminal.child.id())])
            .status()
            .unwrap()
            .success()
    );
    terminal.see_end();
}

#[test]
fn the_desktop_profile_finds_the_only_mates() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &["--profile", "desktop"]);
    terminal.see("desktop").send("l3");
    for (fen, mate) in
        [("6nb/5Ppk/6pp/8/8/8/8/K7 w - -", "f8=N#"), ("8/8/8/8/4ppp1/4pkp1/8/2N1K2R w K -", "O-O#")]
    {
        terminal.send(&format!("o{fen}\rw "));
        terminal.see(mate);
    }
    terminal.send("s\r").see("Saved the game");
    let saved = std::fs::read_to_string(folder.path().join("ferric.pgn")).unwrap();
    assert!(saved.contains("[White \"Ferric desktop, level 3\"]"), "{saved}");
}

#[test]
fn a_review_names_the_better_move_and_tab_brings_back_the_game_that_was_left() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.pgn"), "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0")
        .unwrap();
    let mut terminal = Terminal::start(folder.path(), &["a.pgn"]);
    terminal.see("Qxf7#").send("!,").see("Nf6?? Better was");
    terminal.send("p1a2a3").see("Another game").send("\t").see("Qxf7#");
}

#[test]
fn a_pipe_or_a_missing_file_is_refused_with_the_cause() {
    for (arguments, cause) in [(&["play"][..], "needs a terminal"), (&["play", "no.pgn"], "no.pgn")]
    {
        let output = Command::new(FERRIC).args(arguments).output().unwrap();
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
