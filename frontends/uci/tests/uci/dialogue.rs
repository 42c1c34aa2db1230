//! `go`, `stop`, `isready` and the options.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use cozy_chess::Board;

use crate::{MATE_IN_ONE, assert_legal, ferric, script};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// An interface that keeps the engine's input open.
pub struct Interface {
    child: Child,
    lines: Receiver<String>,
}

impl Interface {
    pub fn start(lines: &str) -> Self {
        let mut child = ferric(&[]).spawn().unwrap();
        let (stdout, (sender, receiver)) = (child.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        let mut interface = Self { child, lines: receiver };
        interface.send(lines);
        interface
    }

    pub fn send(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    /// The next line that begins with `start`. No move may come before it.
    pub fn expect(&mut self, start: &str) -> String {
        loop {
            let line = self.lines.recv_timeout(PATIENCE).expect(start);
            if line.starts_with(start) {
                return line;
            }
            assert!(!line.starts_with("bestmove"), "`{line}` came before `{start}`");
        }
    }

    /// Checks that the engine is awake and has not moved.
    fn expect_no_move(&mut self) {
        for _ in 0..3 {
            self.send("isready");
            self.expect("readyok");
        }
    }
}

impl Drop for Interface {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn nodes(info: &str) -> u32 {
    info.rsplit(' ').next().unwrap().parse().expect(info)
}

#[test]
fn a_spent_clock_or_a_senseless_limit_gets_a_legal_move() {
    let mut board = Board::default();
    board.play("e2e4".parse().unwrap());
    let mut engine = Interface::start("position startpos moves e2e4");
    for level in [0, 8] {
        engine.send(&format!("setoption name Level value {level}"));
        for limits in [
            "wtime 2000 btime -40",
            "wtime 1 btime 1",
            "wtime 0 btime 0 winc 0 binc 0 movestogo 0",
            "movetime 0",
            "nodes 0",
            "nodes -7",
            "nodes",
            "depth 0",
            "depth many",
            "nodes 99999999999999999999999 depth 2",
        ] {
            engine.send(&format!("go {limits}"));
            let info = loop {
                let line = engine.expect("info depth");
                if !line.contains(" nps ") {
                    break line;
                }
            };
            assert!(nodes(&info) <= 1024, "go {limits}: {info}");
            assert_legal(&board, &engine.expect("bestmove"));
        }
    }
}

#[test]
fn an_infinite_search_keeps_its_mate_until_stop() {
    let mut engine = Interface::start(&format!("{MATE_IN_ONE}\ngo infinite"));
    engine.expect("info depth 1 score mate 1");
    engine.expect_no_move();
    engine.send("stop");
    assert_eq!(engine.expect("bestmove"), "bestmove a1a8");
    assert_eq!(script(format!("{MATE_IN_ONE}\ngo infinite\nstop"))[1], "bestmove a1a8");
}

#[test]
fn isready_is_answered_while_the_search_goes_on() {
    for go in ["go infinite", "go", "setoption name Level value 1\ngo infinite"] {
        let mut engine = Interface::start(&format!("stop\n{go}\nisready"));
        engine.expect("readyok");
        engine.expect("info depth 10 ");
        engine.send("stop");
        assert_legal(&Board::default(), &engine.expect("bestmove"));
    }
}

#[test]
fn pondering_waits_for_ponderhit_and_then_for_the_clock() {
    let mut engine = Interface::start("go ponder wtime 1 btime 1");
    engine.expect("info depth 8 ");
    engine.expect_no_move();
    engine.send("ponderhit");
    assert_legal(&Board::default(), &engine.expect("bestmove"));
}

#[test]
fn quit_and_the_end_of_input_end_any_search() {
    for lines in ["go infinite", "go ponder", "go movetime 999999999\nquit", "go depth 99\nquit"] {
        assert_legal(&Board::default(), &script(lines)[1]);
    }
}

#[test]
fn a_piped_script_is_obeyed_in_order_and_in_full() {
    let reply = script("go nodes 30000\nposition startpos moves e2e4\ngo nodes 20000\nquit\nuci");
    assert_eq!((nodes(&reply[0]), nodes(&reply[2]), reply.len()), (30_000, 20_000, 4));
    assert_eq!(script("go\nquit"), script("setoption name Level value 5\ngo"));
}

#[test]
fn a_level_keeps_its_budget_on_an_ample_clock() {
    let at_level = |go| script(format!("setoption name Level value 4\n{go}"));
    assert_eq!(at_level("go wtime 9999999 btime 9999999"), at_level("go"));
    assert_eq!(nodes(&at_level("go nodes 70")[0]), 70);
}

#[test]
fn searchmoves_narrows_the_choice() {
    assert_eq!(script("go nodes 3000 searchmoves h2h4")[1], "bestmove h2h4");
    assert_eq!(script(format!("{MATE_IN_ONE}\ngo searchmoves e1e2 depth 3"))[1], "bestmove e1e2");
    assert_eq!(script("go searchmoves e2e5 nodes 99")[1..], script("go nodes 99"));
}

#[test]
fn go_mate_ends_when_the_mate_is_found() {
    assert!(script("position fen k7/8/2K5/8/8/8/8/7R w - -\ngo mate 2")[0].contains("mate 2"));
    let mut engine = Interface::start("position fen k7/8/2K5/8/8/8/8/7R w - -\ngo mate 2");
    assert!(engine.expect("info depth").contains(" pv "));
    engine.expect("bestmove");
}

#[test]
fn go_mate_sees_a_zugzwang_and_says_how_far_there_is_no_mate() {
    for profile in ["retro", "desktop"] {
        let ask = |go: &str| {
            let problem = "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - -";
            script(format!("setoption name Profile value {profile}\n{problem}\n{go}"))
        };
        let denial = |lines: Vec<String>| lines.into_iter().find(|line| line.contains("no mate"));
        assert!(ask("go mate 2").last().unwrap().starts_with("bestmove a1a6"), "{profile}");
        assert_eq!(denial(ask("go mate 2")), None, "{profile}");
        assert_eq!(denial(ask("go mate 1")).unwrap(), "info string no mate in 1", "{profile}");
    }
    let cut_short = script("go mate 9 nodes 2000");
    assert_eq!(cut_short[0], "info string no mate in 2");
}

#[test]
fn options_are_listed_and_read_in_any_case() {
    let greeting = script("uci");
    for name in ["Profile", "Level", "OwnBook", "Seed", "Hash", "Threads"] {
        assert!(greeting.iter().any(|line| line.starts_with(&format!("option name {name} type"))));
    }
    assert_eq!(greeting.last().unwrap(), "uciok");
    let plain = "setoption name Level value 2\ngo";
    let odd = "setoption name hash value 16\r\nsetoption name THREADS value 1\r\n\
               setoption name profile value Retro\r\nsetoption\tname lEVEL\tvalue 2\r\ngo\r\n";
    assert_eq!(script(odd), script(plain));
}

#[test]
fn a_bad_option_is_named_and_changes_nothing() {
    let expected = script("setoption name Level value 2\ngo");
    for (option, complaint) in [
        ("name Level value 9", "0 to 8"),
        ("name Level value -1", "0 to 8"),
        ("name Level value 65539", "0 to 8"),
        ("name Level", "0 to 8"),
        ("name Seed value 65536", "0 to 65535"),
        ("name OwnBook value maybe", "true or false"),
        ("name Profile value modern", "retro or desktop"),
        ("name Threads value 0", "1 to 256"),
        ("name Move Overhead value soon", "0 to 5000"),
        ("name UCI_Elo value 5", "1350 to"),
        ("name Skill Level value 3", "no option 'Skill'"),
        ("", "no option"),
    ] {
        let reply = script(format!("setoption name Level value 2\nsetoption {option}\ngo"));
        assert!(reply[0].starts_with("info string") && reply[0].contains(complaint), "{reply:?}");
        assert_eq!(reply[1..], expected);
    }
}

#[test]
fn perft_divides_and_sums() {
    let reply = script("go perft 3\ngo perft 0\ngo perft 999");
    assert!(reply.contains(&"e2e4: 600".to_owned()));
    assert_eq!(reply[20..24], ["", "Nodes searched: 8902", "", "Nodes searched: 1"]);
    assert!(reply[24].contains("perft refused"), "{reply:?}");
}
