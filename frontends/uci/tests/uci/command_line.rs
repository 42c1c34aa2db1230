//! Arguments, as people and OpenBench give them.

use std::collections::BTreeSet;

use cozy_chess::Board;

use crate::run;

fn stdout(arguments: &[&str]) -> (bool, String) {
    let output = run(arguments, b"");
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

fn openings(command: &str) -> Vec<Board> {
    let (success, text) = stdout(&[command, "quit"]);
    assert!(success, "{text}");
    let fens = text.lines().map(|line| line.strip_prefix("info string genfens ").expect(line));
    fens.map(|fen| fen.parse().expect(fen)).collect()
}

#[test]
fn bench_ends_with_a_count_that_repeats() {
    let counts = [&["bench"][..], &["bench", "quit"]].map(|arguments| {
        let (_, text) = stdout(arguments);
        let words: Vec<_> = text.lines().last().unwrap().split(' ').collect();
        let [nodes, "nodes", speed, "nps"] = words[..] else { panic!("{text}") };
        assert!(speed.parse::<u64>().unwrap() > 0);
        nodes.parse::<u64>().unwrap()
    });
    assert!(counts[0] == counts[1] && counts[0] > 10_000, "{counts:?}");
}

#[test]
fn arguments_are_lines_and_a_stray_one_is_an_error() {
    assert!(stdout(&["go", "perft", "2"]).1.ends_with("Nodes searched: 400\n"));
    let (_, text) = stdout(&["position startpos moves e2e4 f7f6 d1h5", "go perft 1"]);
    assert_eq!(text, "g7g6: 1\n\nNodes searched: 1\n");
    assert_eq!(stdout(&["bnech"]), (false, String::new()));
}

#[test]
fn genfens_follows_its_seed() {
    let first = openings("genfens 20 seed 18446744073709551615 book None extra words");
    assert_eq!(first.iter().map(Board::hash).collect::<BTreeSet<_>>().len(), 20);
    assert_eq!(first, openings("genfens 20 seed 18446744073709551615 book None"));
    assert_ne!(first, openings("genfens 20 seed 4294967295 book None"));
}

#[test]
fn genfens_reads_a_book_or_says_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let command = |bytes: &[u8]| {
        let path = folder.path().join("my book.epd");
        std::fs::write(&path, bytes).unwrap();
        format!("genfens 3 seed 1 book {} extra", path.display())
    };
    let from_book = openings(&command(
        b"\xEF\xBB\xBF4k3/pp6/8/8/8/8/PP6/4K3 w - - id \"K\xF6ln\"; fmvn 30;\r\n\r\n",
    ));
    assert!(from_book.len() == 3 && from_book.iter().all(|board| board.fullmove_number() == 31));
    let of_game = openings(&command("1. e4 e5 2. ♘f3 1–0".as_bytes()));
    assert!(of_game.iter().all(|board| (3..=4).contains(&board.fullmove_number())));

    for (bytes, cause) in [
        (&b"4k3/8/8/8/8/8/8/4K3 w - -\n\n8/8/8/8/8/8/8/4K3 w - -"[..], "book.epd: line 3: "),
        (b"\x1F\x8B\x08", "gzipped"),
        (b"1. e4 e4", "line 1: move 1..."),
        (b"\n", "no game or position"),
        (b"4k3/8/8/8/8/8/8/4K3 w - -", "no balanced position"),
    ] {
        let (success, text) = stdout(&[&command(bytes)]);
        assert!(!success && text.contains(cause), "{text}");
    }
    assert!(stdout(&["genfens 1 seed 1 book missing.epd"]).1.contains("missing.epd"));
    assert!(stdout(&["genfens lots"]).1.contains("the form is"));
}

#[test]
fn ferric_desktop_is_that_profile_with_no_option() {
    let answer = |program: &str, lines: &[&str]| {
        let output = std::process::Command::new(program).args(lines).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let desktop = env!("CARGO_BIN_EXE_ferric-desktop");
    assert!(answer(desktop, &["uci"]).contains("Profile type combo default desktop "));
    let by_option = stdout(&["setoption name Profile value desktop", "eval"]).1;
    assert_eq!(answer(desktop, &["isready", "eval"]), format!("readyok\n{by_option}"));
    assert!(answer(desktop, &["play", "--help"]).contains("[default: desktop]"));
}
