//! `release`.

use crate::fixture::{Project, Run, assert_says};

#[test]
fn a_release_is_signed_tagged_and_compared_with_the_last() {
    let project = Project::released();
    project.command("minisign", &["-VHm", "dist/SHA256SUMS", "-p", "../maintainer.pub"]).passes();
    project.command("sh", &["-c", "cd dist && sha256sum --strict -c SHA256SUMS"]).passes();
    assert_eq!(project.git(&["describe"]).passes(), "v1.0.0\n");
    assert_eq!(project.calls().matches("-- ladder").count(), 1, "the measured ladder is reused");

    project.set_version("1.1.0");
    project.write("engine/elo", "84.9");
    project.write("engine/weights", "better");
    project.prepare("1.1.0");
    std::fs::copy(
        project.root.join("dist/games.zip"),
        project.beside("ferric-aarch64-apple-darwin.zip"),
    )
    .unwrap();
    project
        .tool(&["release", "v1.1.0", "--include", "../ferric-aarch64-apple-darwin.zip"])
        .passes();
    let notes = project.read("dist/notes.md");
    assert_says(
        &notes,
        &[
            "- News of 1.1.0.",
            "+85 ± 30",
            "**1850 ± 120** on the scale of A List",
            "| Windows | `ferric-x86_64-pc-windows-gnu.zip` |\n| macOS, on Apple silicon |",
            "## Since v1.0.0",
            "| 5 | 1000 | +35 | +85 | +50 ± 42 |",
        ],
    );
    assert!(notes.starts_with("## Which file?") && !notes.contains("Stale"), "{notes}");
    let other = project.tool(&["reproduce", "dist"]).passes();
    assert_says(
        &other,
        &[
            "apple-darwin.zip: from another environment",
            "same     ferric-site.zip",
            "same     ferric-x86_64-pc-windows-gnu.zip",
        ],
    );
}

#[test]
fn a_dry_run_changes_nothing() {
    let project = Project::ready();
    project.tool(&["dist"]).passes();
    let before = project.dist();
    project.calls();
    assert_says(
        &project.tool(&["release", "1.0.0", "--dry-run"]).passes(),
        &["Run ./x test", "full ladder", "as v1.0.0"],
    );
    assert_eq!((project.dist(), project.git(&["tag"]).passes()), (before, String::new()));
    assert_eq!(project.calls().trim(), "run --locked --bin ferric-build -- images --json sim");
}

#[test]
fn every_obstacle_is_listed_at_once() {
    let project = Project::ready();
    project.write("frontends/c64/Cargo.toml", "another board");
    project.write("engine/weights", "a knob");
    let mut release = project.tool(&["release", "2.0.0", "--key", "no.key", "--dry-run"]);
    release.env("FIXTURE_CC65", "V3").env("FIXTURE_BENCH", "7").fails(&[
        "README.md:3: these figures are not this engine's",
        "stockfish differs from its pin",
        "the tree has changes",
        "Cargo.toml has version 1.0.0",
        "no heading `## 2.0.0`",
        "not current: doc/screenshots/c64.png",
        "cc65 differs from its pin",
        "no signing key",
    ]);
    project.tool(&["release", "1.0"]).fails(&["not a version"]);
}

#[test]
fn a_version_is_used_once_and_never_goes_back() {
    let project = Project::released();
    project.write("NEWS", "more");
    project.commit();
    project.tool(&["release", "1.0.0"]).fails(&["v1.0.0 already tags commit"]);
    project.set_version("1.0.0-rc.1");
    project.commit();
    project.tool(&["release", "1.0.0-rc.1"]).fails(&["older than the last release, v1.0.0"]);
}

#[test]
fn figures_of_another_engine_are_refused() {
    let project = Project::ready();
    let readme = project.read("README.md");
    assert!(
        readme.starts_with("# Fixture\n\n<!-- ladder full")
            && readme.ends_with("-->\n\nThe end.\n")
    );
    for (name, text, cause) in [
        ("README.md", readme.replace("+35", "+435"), "README.md:3: these figures are not what"),
        ("README.md", "Plus 400 Elo!".to_owned(), "README.md does not say which engine"),
        (
            "doc/engine.md",
            "\n<!-- engine 0123456789ab -->".to_owned(),
            "doc/engine.md:2: these figures are not",
        ),
        ("tests/arena/anchor/games.pgn", String::new(), "anchor or cycle counter have changed"),
        ("engine/weights", "retrained".to_owned(), "README.md:3: these figures are not"),
    ] {
        project.write(name, text);
        project.commit();
        project.tool(&["release", "1.0.0", "--dry-run"]).fails(&[cause]);
        project.tool(&["release", "1.0.0"]).fails(&[cause]);
        project.git(&["reset", "-q", "--hard", "HEAD~"]).passes();
    }
}

#[test]
fn a_failed_test_or_second_build_leaves_no_tag() {
    let project = Project::ready();
    project.tool(&["release", "1.0.0"]).env("FIXTURE_BROKEN", "1").fails(&["x test` failed"]);
    project
        .tool(&["release", "1.0.0"])
        .env("FIXTURE_LEAK", "pwd")
        .fails(&["two builds of one source differ"]);
    assert_eq!(project.git(&["tag"]).passes(), "");
    assert!(!project.root.join("dist").exists());
}

#[test]
fn provenance_names_the_repository_and_tells_a_workflow_from_a_laptop() {
    let project = Project::new();
    project.git(&["remote", "add", "origin", "https://me:secret@forge.example/o/r.git"]).passes();
    project.tool(&["dist"]).passes();
    assert!(!project.read("dist/provenance.json").contains("secret"));
    let said = project.tool(&["verify", "dist"]).passes();
    assert_says(&said, &["of https://forge.example/o/r, on somebody's own computer"]);

    let mut dist = project.tool(&["dist"]);
    dist.envs([("GITHUB_ACTIONS", "true"), ("GITHUB_SERVER_URL", "https://hub.example")]);
    dist.envs([("GITHUB_REPOSITORY", "a/b"), ("GITHUB_RUN_ID", "7")]);
    dist.env("GITHUB_WORKFLOW_REF", "a/b/release.yml@main").passes();
    let verified = project.tool(&["verify", "dist"]).json();
    assert_eq!(verified["repository"], "https://hub.example/a/b");
    assert_eq!(verified["workflow"]["file"], "https://hub.example/a/b/release.yml@main");
    assert_eq!(verified["workflow"]["run"], "https://hub.example/a/b/actions/runs/7");
}
