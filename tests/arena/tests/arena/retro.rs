//! The real engine and its 6502 image, under the ladder and the oracle.

use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use ferric_machine::Description;
use serde_json::json;

use crate::oracle::Repository;

/// The host engine and its 6502 image, built as the oracle's rules build them.
fn ferric() -> &'static [String; 2] {
    static BUILT: OnceLock<[String; 2]> = OnceLock::new();
    BUILT.get_or_init(|| {
        let workspace = ferric_build::Workspace::at(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--release", "-p", "ferric", "--target-dir", "target"]);
        assert!(cargo.current_dir(workspace.root()).status().unwrap().success());
        let sim = ferric_build::Machine::named("sim").unwrap();
        workspace.image(sim, ferric_build::Variant::Shipped).unwrap();
        ["target/release/ferric", "target/images/ferric-sim65.bin"]
            .map(|file| workspace.root().join(file).display().to_string())
    })
}

#[test]
fn real_games_are_priced_on_the_6502() {
    let (folder, [engine, image]) = (crate::ladder::folder(), ferric());
    let command =
        format!("ladder --stockfish ./theirs --image '{image}' --level 1 --games 4 --simulate 2");
    let cost = &folder.json(&format!("{command} --engine '{engine}'"))["levels"][0]["cost"];
    let figure = |key: &str| cost[key].as_f64().unwrap();
    assert!(figure("moves") > 20.0 && figure("moves") == figure("simulated_moves"), "{cost}");
    assert!(
        (1e3..1e5).contains(&figure("cycles_per_node"))
            && figure("max_cycles") > figure("mean_cycles"),
        "{cost}"
    );
    let (times, machines) = (cost["machines"].as_array().unwrap(), Description::all());
    assert_eq!(times.len(), machines.len(), "{cost}");
    for (time, machine) in times.iter().zip(machines) {
        let seconds = figure("mean_cycles") / f64::from(machine.clock.program_hertz);
        assert_eq!(time["name"], machine.name);
        assert!((time["seconds"].as_f64().unwrap() - seconds).abs() < 0.01, "{cost}");
    }

    folder
        .refuses(&format!("{command} --engine ours"), "the 6502 image and the host engine differ");
}

#[test]
fn the_retro_profile_is_judged_in_6502_cycles() {
    let (repository, [engine, image]) = (Repository::new(&[]), ferric());
    for (from, to) in [(engine, "engine"), (image, "image")] {
        std::fs::copy(from, repository.0.path(to)).unwrap();
    }
    repository.commit("engine image", "real");
    assert_eq!(
        repository.verdict("tempo real real --profile retro"),
        json!(["rejected", "speed-up"])
    );
    let setting = "setting real real --profile retro --option Level=1 --predict fewer-nodes";
    assert_eq!(repository.verdict(setting), json!(["accepted", "speed at the default"]));

    let figures = &repository.judge("gain real real --profile retro")["checks"][0]["figures"];
    let (nodes, price) = (&figures["limits"]["base"]["nodes"], &figures["cycles_per_node"]["base"]);
    assert_eq!(nodes.as_f64().unwrap(), (50_000.0 / price.as_f64().unwrap()).round());
    assert_eq!(figures["wins"], figures["losses"]);
}
