//! The file names and JSON keys that earlier releases of this tool gave. See doc/compatibility.md.

use ferric_compat::{Facts, check, dist_facts, json_facts};
use serde_json::Value;

use crate::fixture::{Project, Run, assert_says, repository};
use crate::github::{Github, TOKEN};

const IMAGES: &str = "ferric-apple2.dsk ferric-apple2.po ferric-atari.atr ferric-atari.xex \
                      ferric-c64.prg ferric-mega65.d81 ferric-mega65.prg";

#[test]
fn no_file_and_no_key_of_a_release_has_gone() {
    let project = Project::ready();
    project.make_key("stranger");
    for machine in ["apple2", "atari", "mega65"] {
        project.write(&format!("doc/screenshots/{machine}.png"), "a picture");
    }
    project.commit();
    let mut facts = Facts::default();
    // Some keys have a value only when the command fails.
    let mut run = |words: &str, (name, value): (&str, &str)| {
        let words: Vec<_> = words.split(' ').chain(["--json"]).collect();
        let output = project.tool(&words).env("FIXTURE_IMAGES", IMAGES).env(name, value).output();
        let json: Value = serde_json::from_slice(&output.unwrap().stdout).expect(words[0]);
        facts.merge(json_facts(&format!("keys {}", words[0]), &json));
        json
    };
    let plain = ("FERRIC_TOKEN", TOKEN);
    for words in ["repeat", "host-zip", "dist", "release 1.0.0", "release 2.0.0", "reproduce dist"]
    {
        run(words, plain);
    }
    let github = Github::start(&project.head());
    run(&format!("publish --to {}", github.url()), plain);
    run("reproduce dist", ("FIXTURE_LEAK", "echo"));
    run("reproduce dist", ("FIXTURE_LINKER", "2"));
    let attested = run("reproduce dist --sample 2 --attest ../stranger.key", plain);
    project.write("README.md", "<!-- ladder -->\n<!-- /ladder -->");
    run("figures", plain);
    let attestation = project.read(attested["attestation"].as_str().unwrap());
    facts.merge(json_facts("keys attestation", &serde_json::from_str(&attestation).unwrap()));
    facts.merge(dist_facts(&project.root.join("dist")).unwrap());
    // The fixture's report is a stand-in. The real one's keys are held with the arena's.
    check("release.txt", |subject| !subject.starts_with("keys strength.json"), &facts).unwrap();
}

#[test]
fn a_report_of_the_first_release_still_fills_the_pages() {
    let project = Project::new();
    let stored = repository().join("tests/compat/releases/0.1.0/stored/arena/strength.json");
    let mut report: Value = serde_json::from_slice(&std::fs::read(stored).unwrap()).unwrap();
    report["engine"]["image_sha256"] = "@IMAGE@".into();
    project.write("tests/arena/strength.json", report.to_string());
    project.tool(&["dist"]).passes();
    let results =
        ["wins", "losses", "draws"].map(|key| report["levels"][4]["rungs"][0][key].to_string());
    assert_says(&project.read("dist/strength.md"), &[&results.join("-"), "No level has a rating"]);
}
