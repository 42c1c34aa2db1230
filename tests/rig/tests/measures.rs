//! The instruments, on the real simulator image.

use std::sync::LazyLock;

use ferric_build::{Image, Machine, Variant, Workspace};
use ferric_core::Level;
use ferric_rig::{Dialogue, Game, Sample, SimEngine, Twins, same_position};
use serde_json::{Value, to_value};

static IMAGE: LazyLock<Image> = LazyLock::new(|| build(Variant::Shipped));

fn build(variant: Variant) -> Image {
    Workspace::find().unwrap().image(Machine::named("sim").unwrap(), variant).unwrap()
}

fn sum(rows: &Value, key: &str) -> u64 {
    rows.as_array().unwrap().iter().map(|row| row[key].as_u64().unwrap()).sum()
}

#[test]
fn the_profile_accounts_for_every_cycle_of_the_bench() {
    let bench = to_value(ferric_rig::bench(&IMAGE, "nodes 50").unwrap()).unwrap();
    let profile = |listed| ferric_rig::profile(&IMAGE, "nodes 50", listed).map(to_value);
    let all = profile(None).unwrap().unwrap();
    assert_eq!((&bench["nodes"], &all["nodes"]), (&600.into(), &600.into()));
    assert_eq!(bench["cycles"], sum(&all["functions"], "cycles"));

    let hottest = &all["functions"][0];
    let listed = &profile(hottest["name"].as_str()).unwrap().unwrap()["functions"][0];
    assert_eq!(hottest["cycles"], sum(&listed["instructions"], "cycles"));
    assert!(profile(Some("no such function")).is_err());
}

#[test]
fn the_memory_map_accounts_for_the_file() {
    let images = [(Machine::named("sim").unwrap(), build(Variant::Shifted(3)))];
    let map = &to_value(ferric_rig::sizes(&images, 5).unwrap()).unwrap()["machines"][0];
    let code = |image: &Image| image.program.segments.iter().find(|it| it.name == "CODE").cloned();
    assert_eq!(code(&images[0].1).unwrap().size, code(&IMAGE).unwrap().size + 3);
    let engine = map["engine"]["code_bytes"].as_u64().unwrap();
    let code_of = |name: &str| map["crates"][name]["code_bytes"].as_u64().unwrap();
    let front_end = code_of("ferric_sim") + code_of("ferric_uci_shared");
    assert_eq!(engine + front_end, u64::from(code(&images[0].1).unwrap().size));
    assert!(engine >= code_of("ferric_core"));
}

#[test]
fn a_price_repeats_and_rises_with_the_level() {
    let price = |level| {
        let sample = Sample { seed: 1, games: 1, searches: 6 };
        ferric_rig::price(&IMAGE.program.bytes, Level::new(level).unwrap(), sample).unwrap()
    };
    assert_eq!(price(1).cycles_per_move, price(1).cycles_per_move);
    assert!(price(3).cycles_per_move > 3 * price(1).cycles_per_move);
}

#[test]
fn twins_notice_one_wrong_byte() {
    let mut image = IMAGE.program.bytes.clone();
    let text = image.windows(7).position(|bytes| bytes == b"readyok").unwrap();
    image[text] = b'R';
    let error = Twins::start(&image).unwrap().send("isready").unwrap_err();
    assert!(error.to_string().contains("host and 6502 differ"), "{error}");
}

#[test]
fn the_rig_counts_nearly_what_sim65_counts() {
    let folder = tempfile::tempdir().unwrap();
    let [image, input] = ["image", "input"].map(|name| folder.path().join(name));
    std::fs::write(&image, &IMAGE.program.bytes).unwrap();
    std::fs::write(&input, "go nodes 2000\n").unwrap();
    let mut sim65 = std::process::Command::new("sim65");
    let output = sim65.arg("-c").arg(image).stdin(std::fs::File::open(input).unwrap()).output();
    let output = String::from_utf8(output.unwrap().stdout).unwrap();

    let mut engine = SimEngine::start(&IMAGE.program.bytes).unwrap();
    let count = output.strip_prefix(&engine.send("go nodes 2000").unwrap()).expect(&output);
    let theirs: u64 = count.trim().trim_end_matches(" cycles").parse().unwrap();
    // A few of sim65's timings are a cycle off.
    assert!(engine.cycles().abs_diff(theirs) < theirs / 20, "{} and {theirs}", engine.cycles());
}

#[test]
fn an_en_passant_square_counts_only_if_a_pawn_can_take() {
    for (capturer, same) in [('b', true), ('p', false)] {
        let [with, without] = ["c3", "-"].map(|square| {
            Game::from_fen(&format!("4k3/8/8/8/1{capturer}P5/8/8/7K b - {square} 0 1")).unwrap()
        });
        assert_eq!(same_position(with.board(), without.board()), same);
    }
}
