//! The desktop profile, over UCI.

use cozy_chess::Board;

use crate::dialogue::Interface;
use crate::{MATE_IN_ONE, assert_legal, run};

pub const DESKTOP: &str = "setoption name Profile value desktop";

/// The whole answer, without the words that depend on the clock.
pub fn answer(script: &str) -> Vec<String> {
    let output = run(&[], format!("{DESKTOP}\n{script}").as_bytes());
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let untimed = |line: &str| match line.split_once(" nps ").zip(line.split_once(" hashfull ")) {
        Some(((before, _), (_, after))) => format!("{before} hashfull {after}"),
        None => line.to_owned(),
    };
    String::from_utf8(output.stdout).unwrap().lines().map(untimed).collect()
}

pub fn last(script: &str) -> String {
    answer(script).pop().unwrap()
}

#[test]
fn fixed_nodes_repeat_and_the_retro_profile_is_left_as_it_was() {
    let search = "position startpos moves e2e4 c7c5\ngo nodes 9000";
    let desktop = answer(search);
    assert_eq!(
        answer(&format!("go nodes 500\nucinewgame\n{search}")).last_chunk::<5>(),
        desktop.last_chunk()
    );
    assert!(
        desktop[desktop.len() - 2].contains(" nodes 9000 ") && last(search).contains(" ponder ")
    );
    let retro = crate::script(format!(
        "{DESKTOP}\ngo nodes 500\nsetoption name Profile value retro\n{search}"
    ));
    assert_eq!(retro[1..], crate::script(search));
}

#[test]
fn odd_positions_and_clocks_get_the_right_answers() {
    for go in ["go wtime 1 btime 1", "go wtime -40 btime 2000", "go nodes 0", "go depth x", "go"] {
        assert_legal(&Board::default(), last(go).split(" ponder").next().unwrap());
    }
    let castles = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 150 1 moves h1h2 e8e7\ngo depth 2";
    assert!(last(castles).starts_with("bestmove ") && last(castles) != "bestmove 0000");
    let castles = "position fen 4k3/8/8/8/8/8/8/4K2R w K -\ngo depth 2 searchmoves e1h1";
    assert!(last(castles).starts_with("bestmove e1g1"));
    for position in [
        "startpos moves e2e5",
        "fen R5k1/5ppp/8/8/8/8/8/4K3 b - -",
        "fen 4k3/3P1P2/5N2/8/8/8/8/4K3 b - -",
    ] {
        assert_eq!(last(&format!("position {position}\ngo depth 2")), "bestmove 0000");
    }
    assert_eq!(last(&format!("{MATE_IN_ONE}\ngo mate 1")), "bestmove a1a8");
}

#[test]
fn the_game_so_far_counts_towards_repetition() {
    let moves = "b1c1 h8g8 c1b1 g8h8 B1C1\th8g8 c1b1";
    let lines = answer(&format!(
        "position fen 7k/8/8/8/8/8/8/KQ6 w - - c0 \"no moves \"; MOVES {moves}\ngo depth 5"
    ));
    assert!(lines[lines.len() - 2].contains("score cp 0 "), "{lines:?}");
}

#[test]
fn a_word_that_is_no_number_counts_as_1_in_both_profiles_as_the_complaint_says() {
    for reply in [|go: String| answer(&go), |go: String| crate::script(go)] {
        for word in ["1e4", "2.5", "+3", "-7", "inf", "infinite", "ponder"] {
            for limit in ["nodes", "depth", "mate"] {
                let lines = reply(format!("{MATE_IN_ONE}\ngo {limit} {word}"));
                assert!(lines[0].ends_with(&format!("'{word}' is not a whole number; using 1")));
                assert_eq!(lines[1..], reply(format!("{MATE_IN_ONE}\ngo {limit} 1")), "{word}");
            }
        }
    }
}

#[test]
fn the_seed_changes_only_when_the_session_accepts_it() {
    let with_seed = |seed: &str| {
        let weak = "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 1350";
        let searches = ["", "e2e4", "d2d4", "c2c4", "g1f3"]
            .map(|first| format!("position startpos moves {first}\ngo depth 4\n"));
        let mut lines =
            answer(&format!("{weak}\nsetoption name Seed value {seed}\n{}", searches.concat()));
        lines.retain(|line| line.starts_with("bestmove"));
        lines
    };
    assert_ne!(with_seed("5"), with_seed("0"));
    assert_eq!(with_seed("+5"), with_seed("0"));
}

#[test]
fn several_lines_the_book_and_a_rating_are_obeyed() {
    let lines = answer("setoption name MultiPV value 3\ngo depth 2");
    assert_eq!(lines.iter().filter(|line| line.contains(" multipv 3 ")).count(), 3);
    let book = "setoption name OwnBook value true\nsetoption name Seed value 7\ngo depth 9";
    let from_book = crate::script(book).pop().unwrap();
    assert!(last(book).starts_with(&from_book) && answer(book).len() == 3);
    let weak = "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 1400\ngo depth 30";
    assert!(answer(weak).len() < 10);
}

#[test]
fn a_bad_network_is_refused_and_the_current_one_stays() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = include_bytes!("../../../../engine/desktop/network.bin").to_vec();
    let mut write = |name: &str, change: fn(&mut Vec<u8>)| {
        change(&mut bytes);
        std::fs::write(folder.path().join(name), &bytes).unwrap();
        format!("setoption name EvalFile value {}\n", folder.path().join(name).display())
    };
    let other = write("K\u{F6}ln  value.bin", |bytes| {
        let end = bytes.len() - 4;
        bytes[end - 1] ^= 0x20;
        let checksum = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());
    });
    let (built_in, changed) = (last("eval"), last(&format!("{other}eval")));
    assert!(built_in.starts_with("Evaluation: ") && built_in != changed);
    for (bad, cause) in [
        (write("damaged", |bytes| bytes[5000] ^= 1), "checksum"),
        (write("short", |bytes| bytes.truncate(999)), "bytes long"),
        (write("foreign", |bytes| bytes[0] = b'P'), "not a version 1 or 2 network"),
        ("setoption name EvalFile value no such file\n".to_owned(), "no such file"),
    ] {
        let lines = answer(&format!("{other}{bad}eval"));
        assert!(lines[0].contains(cause) && lines[1] == changed, "{lines:?}");
    }
    assert_eq!(last(&format!("{other}setoption name EvalFile value <empty>\neval")), built_in);
    assert_ne!(last("setoption name Evaluation value classical\neval"), built_in);
}

#[test]
fn pondering_and_infinite_searches_wait_for_the_word() {
    for (go, word) in [("go ponder wtime 1 btime 1", "ponderhit"), ("go infinite", "stop")] {
        let script = format!("{DESKTOP}\nsetoption name Threads value 2\n{MATE_IN_ONE}\n{go}");
        let mut engine = Interface::start(&script);
        engine.expect("info depth 100");
        engine.send("isready");
        assert_eq!(engine.expect(""), "readyok");
        engine.send(word);
        assert_eq!(engine.expect("bestmove"), "bestmove a1a8");
    }
}
