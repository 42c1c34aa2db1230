//! `reproduce`, and attestations.

use crate::fixture::{Project, Run, assert_says};

#[test]
fn attestations_are_signed_and_each_stranger_counts_once() {
    let project = Project::released();
    project.make_key("first");
    project.make_key("second");
    project.calls();
    // From outside any checkout, as an installed copy is run.
    let mut outside = project.tool(&["reproduce", "project/dist", "--attest", "first.key"]);
    let report = outside.current_dir(project.beside("")).json();
    assert!(report["files"].as_array().unwrap().iter().all(|file| file["verdict"] == "same"));
    assert_says(&project.calls(), &["-- ladder", "--full"]);
    let attestation = report["attestation"].as_str().unwrap();
    project
        .command("minisign", &["-Vm", &format!("../{attestation}"), "-p", "../first.pub"])
        .passes();

    for key in ["../second.key", "../second.key", "../maintainer.key"] {
        project.tool(&["reproduce", "dist", "--sample", "3", "--attest", key]).passes();
    }
    let calls = project.calls();
    assert!(calls.contains("--sample 3") && !calls.contains("-- ladder"), "{calls}");
    assert_says(
        &project.tool(&["verify", "dist"]).passes(),
        &["reproduced it: 2", "replayed 3 games", "every game"],
    );

    let attestation = format!("../{attestation}");
    project.write(&attestation, project.read(&attestation).replace("ld 1", "ld 2"));
    project.tool(&["verify", "dist"]).fails(&["signature of attestation-"]);
}

#[test]
fn the_images_are_compared_alone_and_with_another_stockfish() {
    let project = Project::released();
    project.calls();
    let report = project.tool(&["reproduce", "dist", "--images"]).env("FIXTURE_BENCH", "7").json();
    assert_eq!(report["files"].as_array().unwrap().len(), 2);
    assert!(report["reproduced"] == true && !project.beside("log").exists(), "no tool was built");
    let mut changed = project.tool(&["reproduce", "dist", "--images"]);
    changed.env("FIXTURE_LEAK", "echo").fails(&["DIFFERS  ferric-c64.d64: track 18"]);

    let said = project.tool(&["reproduce", "dist"]).env("FIXTURE_BENCH", "7").passes();
    assert_says(&said, &["same     ferric-c64.d64", "Only Ferric's own moves", "searches 7 nodes"]);
    assert_says(&project.calls(), &["--without-stockfish"]);
    let mut attest = project.tool(&["reproduce", "dist", "--attest", "../maintainer.key"]);
    attest.env("FIXTURE_BENCH", "7").fails(&["needs the pinned Stockfish"]);
}

#[test]
fn a_mismatch_names_the_file_the_place_and_the_tool() {
    let project = Project::released();
    project.make_key("stranger");
    let mut reproduce = project.tool(&["reproduce", "dist", "--attest", "../stranger.key"]);
    reproduce
        .env("FIXTURE_LEAK", "echo")
        .env("FIXTURE_CC65", "V2.18 patched")
        .env("FIXTURE_ELO", "35.0");
    reproduce.fails(&[
        "DIFFERS  ferric-c64.d64: track 18, sector 0, byte 7",
        "strength.json: .levels[1].rungs[0].elo is 34.9, and rebuilt 35.0",
        "had cc65 \"V2.18\"; this machine has \"V2.18 patched\"",
        "same     ferric-sim65.bin",
        "NOT reproduced",
    ]);
    assert!(!project.dist().keys().any(|name| name.starts_with("attestation")));
    project
        .tool(&["reproduce", "dist", "--sample", "1"])
        .env("FIXTURE_ELO", "35.0")
        .fails(&["NOT reproduced"]);
    project.tool(&["reproduce", "dist"]).env("FIXTURE_CC65", "V2.20").fails(&[
        "cc65 differs from its pin",
        "same     ferric-c64.d64",
        "the rebuild stopped",
    ]);
}

#[test]
fn a_host_zip_may_differ_only_if_the_environment_does() {
    let project = Project::released();
    let elsewhere = project.tool(&["reproduce", "dist"]).env("FIXTURE_LINKER", "2").passes();
    assert_says(
        &elsewhere,
        &["linux-gnu.zip: from another environment", "had linker", "is reproduced"],
    );
    project
        .tool(&["reproduce", "dist"])
        .env("FIXTURE_PATCH", "x")
        .fails(&["DIFFERS  ferric-x86_64"]);
}
