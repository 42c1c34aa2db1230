//! The `ferric` binary, driven as interfaces and scripts drive it.

mod analysis;
mod chess960;
mod command_line;
mod desktop;
mod dialogue;
mod positions;
mod tablebases;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use cozy_chess::Board;

const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

fn ferric(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferric"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(arguments: &[&str], input: &[u8]) -> Output {
    let mut child = ferric(arguments).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

/// The answer to a script that is piped in whole, without the lines of progress.
fn script(input: impl AsRef<[u8]>) -> Vec<String> {
    let output = run(&[], input.as_ref());
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().filter(|line| !line.contains(" nps ")).map(str::to_owned).collect()
}

fn assert_legal(board: &Board, best_move_line: &str) {
    let text = best_move_line.strip_prefix("bestmove ").expect(best_move_line);
    assert!(board.is_legal(cozy_chess::util::parse_uci_move(board, text).unwrap()), "{text}");
}
