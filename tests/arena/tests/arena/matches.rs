//! `match`, `merge` and `diff`.

use std::io::Write;

use serde_json::json;

use crate::Folder;

/// With `./greedy`, which takes what it can, and `./random`.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.mock("greedy", "--depth 1 --name Greedy");
    folder.mock("random", "--name Random");
    folder
}

#[test]
fn a_configuration_against_itself_is_exactly_level() {
    let report =
        folder().json("match --a stockfish --b stockfish --nodes 20 --pairs 4 --workers 1");
    assert_eq!(
        (&report["penta"], &report["identical_pairs"]),
        (&json!([0, 0, 4, 0, 0]), &json!(4))
    );
    assert_eq!((&report["wins"], &report["elo"]), (&report["losses"], &json!(0.0)));
}

#[test]
fn an_agreed_result_is_the_one_that_playing_on_gives() {
    let folder = folder();
    let command = "match --a stockfish --b stockfish --a-nodes 3000 --b-nodes 20 --pairs 2";
    let whole = folder.json(&format!("{command} --pgn whole.pgn"));
    let short = folder.json(&format!("{command} --adjudicate --journal a.jsonl --pgn short.pgn"));
    assert_eq!((&short["wins"], &whole["wins"]), (&json!(4), &json!(4)));
    assert!(folder.read("short.pgn").contains("[Termination \"adjudication\"]"));
    assert!(folder.read("short.pgn").len() < folder.read("whole.pgn").len());
    assert_eq!(folder.json("merge a.jsonl"), short);
    folder.refuses(&format!("{command} --journal a.jsonl"), "belongs to a run with other");
}

#[test]
fn an_engine_that_outlives_ucinewgame_is_noticed_and_can_be_restarted() {
    let folder = folder();
    folder.mock("stateful", "--remember");
    let command = "match --a ./stateful --b ./stateful --nodes 1 --pairs 2";
    assert!(String::from_utf8_lossy(&folder.run(command).stderr).contains("try --restart"));
    assert_eq!(folder.json(&format!("{command} --restart"))["identical_pairs"], 2);
}

#[test]
fn workers_shards_and_interruptions_change_no_byte() {
    let folder = folder();
    let command = "match --a ./greedy --b ./random --nodes 1 --pairs 18";
    let outputs = |name: &str| format!("--report {name}.json --pgn {name}.pgn");
    folder.json(&format!("{command} --workers 1 {}", outputs("one")));
    folder.json(&format!("{command} --workers 5 {}", outputs("five")));
    let shard = |index| format!("{command} --workers 1 --shard {index}/3 --journal {index}.jsonl");
    folder.json(&shard(1));
    folder.interrupt(&shard(2), "2.jsonl", 3);
    folder.json(&shard(3));
    folder.refuses("merge 1.jsonl 2.jsonl 3.jsonl", "has not been played");
    folder.json(&shard(2));
    folder.write("1.jsonl", folder.read("1.jsonl").trim_end());
    folder.write("3.jsonl", folder.read("3.jsonl") + "\n");
    folder.json(&format!("merge 3.jsonl 1.jsonl 2.jsonl 1.jsonl {}", outputs("merged")));
    for name in ["five", "merged"] {
        assert_eq!(folder.read("one.json"), folder.read(&format!("{name}.json")));
        assert_eq!(folder.read("one.pgn"), folder.read(&format!("{name}.pgn")));
    }
    assert_eq!(folder.json("diff one.pgn merged.pgn")["games_differing"], 0);

    let other = "match --a ./greedy --b ./greedy --nodes 1 --pairs 18";
    folder.refuses(&format!("{other} --journal 1.jsonl"), "belongs to a run with other engines");
    assert_eq!(
        folder.json(&format!("{other} --journal other.jsonl --against one.pgn"))["games_differing"],
        36
    );
    folder.refuses("merge 1.jsonl other.jsonl", "other.jsonl belongs to another run");
    folder.refuses(&format!("{other} --journal one.pgn"), "one.pgn:1: this is not a journal");
    assert_eq!(folder.read("one.pgn"), folder.read("five.pgn"));
}

#[test]
fn a_sequential_test_stops_at_the_same_pair_on_any_number_of_workers() {
    let folder = folder();
    let [one, four] = [1, 4].map(|workers| {
        folder.json(&format!(
            "match --a ./greedy --b ./random --nodes 1 --sprt 0,100 --workers {workers}"
        ))
    });
    assert_eq!(one, four);
    assert!(one["decision"] == "H1" && one["games"].as_u64().unwrap() < 512, "{one}");
}

#[test]
fn every_forfeit_is_named_and_counted() {
    for (flags, limit, kind) in [
        ("--fault crash", "--nodes 1", "crash"),
        ("--fault illegal", "--nodes 1", "illegal"),
        ("--fault hang", "--nodes 1 --timeout 1", "hang"),
        ("--fault chatter", "--nodes 1 --timeout 1", "hang"),
        ("--pause 200", "--tc 0.3 --b-nodes 1", "flag"),
    ] {
        let folder = folder();
        folder.mock("faulty", &format!("--name 'Bad \"one\"' {flags}"));
        let report = folder
            .json(&format!("match --a ./faulty --b ./random --pairs 1 {limit} --pgn games.pgn"));
        let fault = &report["faults"][0];
        assert_eq!(
            (&fault["engine"], &fault["kind"], &fault["games"]),
            (&json!("Bad \"one\""), &json!(kind), &json!(2))
        );
        assert_eq!((&report["losses"], &report["penta"][0]), (&json!(2), &json!(1)), "{flags}");
        assert_eq!(
            folder.json("diff games.pgn games.pgn")["games"],
            2,
            "the PGN must stay readable"
        );
    }
}

#[test]
fn repeated_games_never_count() {
    let folder = folder();
    folder.write("two.pgn", "1. e4 *\n1. d4 *\n1. e4 *\n");
    let command = "match --a ./greedy --b ./random --book two.pgn";
    folder.refuses(
        &format!("{command} --pairs 50 --nodes 100"),
        "replayed games carry no information",
    );
    folder.refuses(&format!("{command} --pairs 3 --nodes 100"), "has 2 different openings");
    for limit in ["--movetime 60000", "--tc 600+1"] {
        let report = folder.json(&format!("{command} --pairs 40 --sprt 0,100 {limit}"));
        let counts = ["games", "repeated_pairs", "faults"].map(|key| report[key].clone());
        assert_eq!(counts, [json!(4), json!(38), json!([])]);
        assert_eq!(report["decision"], "continue");
    }
    folder.mock("varied", "--remember");
    let varied = "match --a ./varied --b ./random --book two.pgn --pairs 5 --tc 600 --workers 1";
    assert_eq!(folder.json(varied)["games"], 10, "new games from an old opening count");
}

#[test]
fn a_journal_that_was_changed_is_refused_with_its_line() {
    let folder = folder();
    folder
        .json("match --a ./greedy --b ./random --nodes 1 --pairs 3 --workers 1 --journal j.jsonl");
    let lines: Vec<_> = folder.read("j.jsonl").lines().map(str::to_owned).collect();
    let changed = |change: &dyn Fn(&mut serde_json::Value)| {
        let mut entry = serde_json::from_str(&lines[2]).unwrap();
        change(&mut entry);
        entry.to_string()
    };
    let score = changed(&|entry| {
        let points = &mut entry["games"][0]["half_points"];
        *points = json!((points.as_u64().unwrap() + 1) % 3);
    });
    let ending = changed(&|entry| entry["games"][1]["moves"] = json!(""));
    let renumbered = changed(&|entry| entry["index"] = json!(2));
    for (last_lines, cause) in [
        (format!("{score}\n{}", lines[3]), "bad.jsonl:3: this line is damaged: a game's score"),
        (format!("{ending}\n{}", lines[3]), "bad.jsonl:3: this line is damaged"),
        (
            format!("{0}\n{1}\n{0}", lines[2], lines[3]),
            "bad.jsonl:5: this pair is also at bad.jsonl:3",
        ),
        (format!("{}\n{renumbered}", lines[2]), "bad.jsonl:4: this pair is also at bad.jsonl:3"),
    ] {
        folder.write("bad.jsonl", format!("{}\n{}\n{last_lines}\n", lines[0], lines[1]));
        folder.refuses("merge bad.jsonl", cause);
    }
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let folder = folder();
    folder.mock("loud", "--name 'Loud\x1b[2J\u{9b}'");
    folder.write("games.pgn", "[White \"A\x1b]0;x\x07\"]\n[Black \"B\"]\n1/2-1/2\n");
    for command in [
        "match --a ./loud --b ./random --nodes 1 --pairs 1",
        "rate games.pgn --known B=1500",
        "rate games.pgn --known C=1500",
    ] {
        let output = folder.run(command);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(r"\u{1b}"), "{said}");
        assert!(!said.contains(|c: char| c.is_control() && c != '\n'), "{said:?}");
    }
}

#[test]
fn xboard_engines_play_by_the_clock() {
    let folder = folder();
    folder.mock("old", "--xboard --depth 1 --name 'Old Timer'");
    folder.write("book.pgn", "1. e4 *\n[FEN \"4k3/1P6/8/8/8/8/6p1/4K3 b - - 0 1\"]\n*");
    let command = "match --a xboard:./old --a-option Hash=8 --b ./random --book book.pgn";
    let report = folder.json(&format!("{command} --tc 600+1 --pgn games.pgn"));
    assert_eq!((&report["a"]["name"], &report["faults"]), (&json!("Old Timer"), &json!([])));
    let as_uci = "match --a ./greedy --b ./random --book book.pgn --nodes 1 --against games.pgn";
    assert_eq!(folder.json(as_uci)["games_differing"], 0);
    folder.refuses(&format!("{command} --nodes 100"), "give it --tc or --movetime");
}

#[test]
fn equal_cycles_buy_nodes_at_each_engines_price() {
    let report = folder().json(
        "match --a ./random --b ./random --pairs 1 --cycles 3000000 --a-price 5000 --b-price 4000",
    );
    assert_eq!([&report["a"]["limit"]["nodes"], &report["b"]["limit"]["nodes"]], [600, 750]);
}

#[test]
fn the_referee_ends_games_by_the_rules() {
    for (fen, script, ending) in [
        (
            "4r1k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1",
            "d7d5 h1g3 g8h8 g3h1 h8g8 h1g3 g8h8 g3h1 h8g8 0000",
            "threefold repetition",
        ),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a8", "checkmate"),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - hmvc 99; fmvn 80;", "a1a7", "the fifty-move rule"),
    ] {
        let folder = Folder::new();
        folder.mock("actor", &format!("--script '{script}'"));
        folder.write("book.epd", fen);
        let report =
            folder.json("match --a ./actor --b ./actor --book book.epd --pairs 1 --nodes 1");
        assert_eq!(report["endings"], json!({ ending: 2 }));
    }
}

#[test]
fn books_are_read_as_they_are_found() {
    let folder = folder();
    let plain =
        "[Site \"Koln\"]\n\n1. e4 e5 *\n\n[FEN \"4k3/8/8/3pP3/8/8/8/4K2R w - d6\"]\n\n1. exd6 *\n";
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(plain.as_bytes()).unwrap();
    let with_mark = format!("\u{feff}{plain}");
    let hash = |bytes: Vec<u8>| {
        folder.write("book", bytes);
        folder.json("match --a ./random --b ./random --book book --pairs 2 --nodes 1")["book"]
            .clone()
    };
    let expected = hash(plain.into());
    for bytes in [
        with_mark.clone().into_bytes(),
        with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        plain.replace('\n', "\r\n").into_bytes(),
        plain.replace("Koln", "Köln").chars().map(|c| c as u8).collect(),
        gzip.finish().unwrap(),
    ] {
        assert_eq!(hash(bytes), expected);
    }
}

#[test]
fn bad_input_is_refused_before_any_game() {
    let folder = folder();
    folder.write("bad.pgn", "1. d4 *\n\n1. e4 e5 2. Ke3 Nc6 *\n");
    folder.write("long.epd", format!("4k3/8/8/8/8/8/4P3/4K3 w - - c0 \"{}\";", "x".repeat(70_000)));
    folder.write("book.zip", b"PK\x03\x04");
    std::fs::File::create(folder.path("huge.pgn")).unwrap().set_len(300 << 20).unwrap();
    for (flags, cause) in [
        ("--book bad.pgn --pairs 1", "bad.pgn:3: move 2 for White, \"Ke3\""),
        ("--book long.epd", "long.epd:1: the line is over the limit"),
        ("--book huge.pgn", "over the limit of 256 MiB"),
        ("--book book.zip", "unpack it first"),
        ("--book missing.pgn", "cannot read missing.pgn"),
        ("--book bad.pgn --pgn ./bad.pgn", "named twice"),
        ("--a-option Hsah=1", "has no option \"Hsah\""),
        ("--shard 0/3 --journal j", "I from 1 to N"),
        ("--pgn .", "is a folder"),
    ] {
        folder.refuses(&format!("match --a ./greedy --b ./random --nodes 1 {flags}"), cause);
    }
    folder.refuses("match --a ./greedy --b ./absent --nodes 1", "cannot run `./absent`");
    folder.refuses("match --a ./greedy --b true --nodes 1", "check that it is a UCI engine");
    folder.refuses("match --a ./greedy --b ./random", "has no limit");
}
