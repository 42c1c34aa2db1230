//! `prepare`, and the figures in the docs.

use crate::fixture::{Project, Run, assert_says};

fn status(project: &Project) -> String {
    project.git(&["status", "--porcelain"]).passes()
}

#[test]
fn one_command_and_a_commit_lead_to_a_release() {
    let project = Project::new();
    project.write(
        "CHANGELOG.md",
        "# Changes\r\n\r\n## Unreleased\r\n\r\n- New.\r\n\r\n## 0.9.0\r\n\r\n- Old.\r\n",
    );
    project.write(
        "doc/engine.md",
        "<!-- size -->\n<!-- /size -->\n\n<!-- headline -->\n<!-- /headline -->\n",
    );
    project.commit();
    let prepare = |flags: &[&str]| {
        let mut prepare = project.tool(&["prepare", "1.1.0", "--key", "../keys/new.key"]);
        prepare.args(flags).passes()
    };
    let edits = [
        "Cargo.toml",
        "Cargo.lock",
        "CHANGELOG.md",
        "Make the secret key",
        "c64.png",
        "full ladder",
    ];
    assert_says(&prepare(&["--dry-run"]), &edits);
    assert!(status(&project).is_empty() && !project.beside("keys").exists());

    prepare(&[]);
    assert_eq!(
        project.read("CHANGELOG.md"),
        "# Changes\n\n## 1.1.0\n\n- New.\n\n## 0.9.0\n\n- Old.\n"
    );
    assert_says(&project.read("Cargo.lock"), &["1.1.0"]);
    assert_says(&project.read("doc/engine.md"), &["is 7 bytes of code", "**1850 ± 120**"]);
    project.git(&["commit", "-qam", "Release"]).passes();
    assert_says(&prepare(&[]), &["No edit is needed"]);
    project.tool(&["release", "1.1.0", "--key", "../keys/new.key"]).passes();
    project.command("minisign", &["-Vm", "dist/SHA256SUMS", "-p", "release/keys/1.pub"]).passes();
    project
        .command("minisign", &["-Sm", "README.md", "-s", "../keys/new.key", "-x", "../s"])
        .passes();
}

#[test]
fn a_release_that_changes_only_words_measures_nothing() {
    let project = Project::released();
    project.write("doc/notes.md", "More words.");
    project.git(&["add", "-A"]).passes();
    project.git(&["commit", "-qm", "Explain more"]).passes();
    project.tool(&["prepare", "1.0.0"]).fails(&["v1.0.0 already tags"]);
    project.calls();
    project.tool(&["prepare", "1.0.1"]).passes();
    assert_eq!(status(&project), " M CHANGELOG.md\n M Cargo.lock\n M Cargo.toml\n");
    assert_says(&project.read("CHANGELOG.md"), &["## 1.0.1\n\n- Explain more\n\n## 1.0.0"]);
    project.commit();
    project.tool(&["release", "1.0.1"]).passes();
    assert!(!project.calls().contains("-- ladder"));

    // Elsewhere, the last release has the games.
    project.command("sh", &["-c", "rm -r target && mv dist ../last"]).passes();
    project.tool(&["release", "1.0.1", "--ladder-from", "../last"]).passes();
    assert!(!project.calls().contains("-- ladder"));
}

#[test]
fn a_release_waits_until_the_docs_list_the_machines_as_described() {
    let project = Project::ready();
    project.write("doc/playing.md", "# Playing\n<!-- loading -->\nA PET.\n<!-- /loading -->\n");
    project.commit();
    let release = || project.tool(&["release", "1.0.0", "--dry-run"]);
    release().fails(&["doc/playing.md: the machines are not as", "figures --machines"]);
    project.tool(&["figures", "--machines"]).passes();
    assert_eq!(status(&project), " M doc/playing.md\n");
    assert_says(&project.read("doc/playing.md"), &["`ferric-c64.d64`", "(screenshots/c64.png)"]);
    project.commit();
    release().passes();
}

#[test]
fn every_obstacle_is_found_before_any_edit() {
    let project = Project::released();
    project.write("engine/weights", "retrained");
    project.write("doc/own.md", "<!-- engine 0123456789ab -->\nIt is fast.");
    project.commit();
    for flags in [&["--dry-run"][..], &[]] {
        let mut prepare = project.tool(&["prepare", "0.5.0", "--ladder-from", "dist"]);
        prepare.args(flags).env("FIXTURE_BENCH", "7").fails(&[
            "older than the last release",
            "stockfish differs",
            "not of this engine",
            "doc/own.md:1: these figures are not",
        ]);
    }
    assert_eq!(status(&project), "");
}

#[test]
fn figures_are_all_rewritten_and_never_from_a_short_ladder_unasked() {
    let project = Project::ready();
    project.write(
        "doc/engine.md",
        "<!-- size full, engine 0123456789ab -->\nOld words.\n<!-- /size -->\n",
    );
    project.write("engine/weights", "heavier weights");
    project.write("engine/elo", "99.0");
    project.commit();
    project.tool(&["dist"]).passes();
    project.tool(&["figures"]).fails(&["of a short ladder"]);
    assert_eq!(status(&project), "");
    project.tool(&["figures", "--short"]).passes();
    project.commit();
    project.tool(&["release", "1.0.0", "--dry-run"]).fails(&["of a short ladder"]);
    project.tool(&["release", "1.0.0", "--dry-run", "--short"]).passes();

    project.tool(&["dist", "--full"]).passes();
    project.tool(&["figures"]).passes();
    assert_says(&project.read("README.md"), &["<!-- ladder full", "+99 ± 30"]);
    assert_says(&project.read("doc/engine.md"), &["is 15 bytes of code"]);
    project.commit();
    assert_says(&project.tool(&["prepare", "1.0.0", "--short"]).passes(), &["No edit is needed"]);

    project.write("engine/weights", "newer than dist");
    project.tool(&["figures"]).fails(&["not of this engine"]);
}
