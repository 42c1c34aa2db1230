//! `dist`, and the pages that it writes.

use crate::fixture::{Project, Run, assert_says};

#[test]
fn stock_tools_accept_the_folder() {
    let project = Project::new();
    let manifest = project.tool(&["dist"]).json();
    assert_eq!(manifest["pins"]["rust"]["version"], "1.95.0");
    assert_eq!(manifest["ladder"], "short");
    let checked =
        project.command("sh", &["-c", "cd dist && sha256sum --strict -c SHA256SUMS"]).passes();
    assert_eq!(
        checked.replace(": OK\n", " "),
        "ferric-c64.d64 ferric-sbom.cdx.json ferric-sim65.bin ferric-site.zip ferric-src.zip \
         ferric-x86_64-unknown-linux-gnu.zip games.zip manifest.json strength.html strength.json \
         strength.md "
    );
    project.command("unzip", &["-tq", "dist/*.zip"]).passes();
    assert_says(&project.tool(&["verify", "dist"]).passes(), &["NOT SIGNED"]);
}

#[test]
fn the_pages_show_the_figures_and_ask_nothing_of_other_hosts() {
    let project = Project::ready();
    let manual = "# Keys `&`\n\n[up](#keys-) [uci](uci.md#go) [inner](lowering.md) <script>\n\n![A C64](screenshots/c64.png)";
    project.write("doc/playing.md", manual);
    project.write("doc/uci.md", "## go");
    project.commit();
    project.tool(&["dist", "--hosts"]).passes();
    let row = "| 5 | 25.0M | 27 s | 1,000 | 20 | 9-7-4 | 1, 2, 3, 2, 2 | +35 ± 30 |";
    assert_says(
        &project.read("dist/strength.md"),
        &[row, "| 5 | 27 s | 1850 ± 120 |", "not FIDE's", "`$0801–$7D30`", "&lt;b>Text"],
    );

    project.command("unzip", &["-q", "dist/ferric-site.zip", "-d", "target/site"]).passes();
    let (index, report) =
        (project.read("target/site/index.html"), project.read("target/site/strength.html"));
    for file in
        project.dist().keys().filter(|name| name.ends_with(".zip") && *name != "ferric-site.zip")
    {
        assert_says(&index, &[&format!("href=\"{file}\"")]);
    }
    let manual = project.read("target/site/playing.html");
    assert_says(&manual, &["id=\"keys-\"", "href=\"uci.html#go\"", " inner &lt;script&gt;"]);
    assert_says(&project.tool(&["verify", "target/site"]).passes(), &["files here match"]);
    assert_says(
        &index,
        &[
            &project.command("sha256sum", &["dist/ferric-c64.d64"]).passes()[..64],
            "c64.png",
            "<code>LOAD\"*\",8</code>",
        ],
    );
    assert_says(&index, &["href=\"play.html\""]);
    assert_eq!(project.read("target/site/play.html"), project.read("target/web/play.html"));
    assert!(!index.contains("have-atari"), "a machine with no image is not offered");
    assert_says(&report, &["Seconds a move on a C64", "&lt;b&gt;Text stays text", "./x size"]);
    for page in [index, report, manual] {
        for link in page.split("href=\"").skip(1).chain(page.split("src=\"").skip(1)) {
            let link = link.split(['"', '#']).next().unwrap();
            assert!(
                link.is_empty()
                    || link.starts_with("data:")
                    || project.root.join("target/site").join(link).is_file(),
                "{link}"
            );
        }
    }
}

#[test]
fn a_ladder_is_reused_until_its_inputs_change() {
    let project = Project::new();
    let plays = || {
        project.tool(&["dist"]).passes();
        project.calls().contains("-- ladder")
    };
    assert!(plays());
    project.write("README.md", "Other words.");
    assert!(!plays());
    project.set_version("2.0.0");
    project.write("tests/arena/anchor/games.pgn", "");
    assert!(!plays());
    for input in ["engine/weights", "tests/arena/books/ladder.pgn", "tests/cpu/src/lib.rs"] {
        project.write(input, "changed");
        project.commit();
        assert!(plays(), "{input}");
    }
}

#[test]
fn each_zip_has_notices_and_a_readme_and_the_release_a_bill_of_materials() {
    let project = Project::new();
    project.tool(&["dist", "--hosts"]).passes();
    let member =
        |zip: &str, name| project.command("unzip", &["-p", &format!("dist/{zip}"), name]).passes();
    let (linux, windows) =
        ("ferric-aarch64-unknown-linux-gnu.zip", "ferric-x86_64-pc-windows-gnu.zip");
    for (zip, runtime) in
        [(linux, "LESSER GENERAL"), (windows, "mingw-w64"), ("ferric-site.zip", "Rust")]
    {
        let notices = member(zip, "THIRD-PARTY-NOTICES.txt");
        assert_says(
            &notices,
            &[
                "lib 2.0.0: MIT OR Zlib",
                "the library's author",
                "the bundled code's author",
                runtime,
            ],
        );
        assert_eq!(notices.contains("GNU C Library"), zip == linux);
    }
    assert_says(&member(windows, "README.md"), &[r".\ferric.exe play"]);
    assert!(!member(linux, "README.md").contains("]("), "no link can be dead");

    let bill: serde_json::Value =
        serde_json::from_str(&project.read("dist/ferric-sbom.cdx.json")).unwrap();
    let crates: Vec<_> =
        bill["components"].as_array().unwrap().iter().filter(|it| it["purl"].is_string()).collect();
    let [only] = crates[..] else { panic!("{bill}") };
    assert!(only["purl"] == "pkg:cargo/lib@2.0.0" && only["hashes"][0]["content"] == "c0ffee");
}

#[test]
fn a_tool_that_differs_from_its_pin_is_named() {
    let project = Project::new();
    let manifest = project.tool(&["dist"]).env("FIXTURE_CC65", "V2.20").json();
    assert_eq!(manifest["unpinned"][0], "cc65");
    project
        .tool(&["dist", "--pinned"])
        .env("FIXTURE_CC65", "V2.20")
        .fails(&["cc65 differs from its pin, 2.19", "V2.20"]);

    let report = "tests/arena/strength.json";
    project.write(report, project.read(report).replace("3467381", "7"));
    assert_eq!(project.tool(&["dist", "--full"]).json()["unpinned"][0], "stockfish");
    let mut pinned = project.tool(&["dist", "--pinned"]);
    pinned.env("FIXTURE_BENCH", "7").fails(&["stockfish differs", "searches 7 nodes"]);
}

#[test]
fn a_failure_loses_nothing() {
    let project = Project::new();
    project.tool(&["dist"]).passes();
    let before = project.dist();
    project.write("engine/weights", "other");
    project.tool(&["dist"]).env("FIXTURE_BROKEN", "1").fails(&["ferric-gate"]);
    assert_eq!(project.dist(), before);
    project.tool(&["dist", "--out", "engine"]).fails(&["no build put there"]);
    assert_eq!(project.read("engine/weights"), "other");
}

#[test]
fn a_second_build_notices_whatever_leaks_into_a_file() {
    let project = Project::new();
    assert_says(&project.tool(&["repeat"]).passes(), &["Both builds gave", "ferric-src.zip"]);
    let leaks = [
        "pwd",
        "date +%Y",
        "date +%z",
        "echo ${LC_ALL-}",
        "umask",
        "echo ${USER-}",
        "echo ~",
        "ls -d .git*",
    ];
    for leak in leaks {
        project
            .tool(&["repeat"])
            .env("FIXTURE_LEAK", leak)
            .fails(&["ferric-c64.d64: track 18, sector 0"]);
    }
    project.tool(&["repeat"]).env("FIXTURE_PAGE_LEAK", "pwd").fails(&["site.zip", "play.html"]);
}
