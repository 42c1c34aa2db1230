//! `check`, on a release with the real engine, its 6502 image, and real games against Stockfish.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::process::Command;

use ferric_arena::ladder;
use ferric_build::{Machine, Variant, Workspace};
use sha2::{Digest, Sha256};

use crate::fixture::{Project, Run, TOOL, assert_says, repository};
use crate::verify::replace;

/// With a small ladder in `dist`.
fn project() -> Project {
    let (project, root) = (Project::new(), repository());
    let build = ["build", "--quiet", "--release", "-p", "ferric", "--target-dir", "target"];
    Command::new(env!("CARGO")).args(build).current_dir(root).passes();
    let sim = Workspace::at(root).unwrap().image(Machine::named("sim").unwrap(), Variant::Shipped);
    let mut options = ladder::Options::default();
    (options.engine, options.image) =
        (root.join("target/release/ferric"), sim.unwrap().files.remove(0));
    (options.level, options.rung, options.games, options.simulate) =
        (Some(2), Some(1000), Some(4), Some(1));
    options.schedule.journal = Some(project.beside("journal"));
    // Another file than the pinned Stockfish, which searches alike.
    let stockfish = std::env::var("FERRIC_STOCKFISH").unwrap_or("stockfish".into());
    let wrapper = format!(r#"sh -c 'PATH=$PATH:/usr/games; exec "$0" "$@"' '{stockfish}'"#);
    options.stockfish = Some(wrapper.into());
    let outcome = ladder::run(&options).unwrap();
    assert!(outcome.report.levels[0].rating.is_some(), "the rung is anchored");
    let first = repository().join("tests/compat/releases/0.1.0/stored/arena/strength.json");
    let first: ladder::Report = serde_json::from_slice(&fs::read(first).unwrap()).unwrap();
    assert_eq!(
        (&*outcome.report.engine.name, &outcome.report.stockfish),
        ("Ferric", &first.stockfish)
    );

    project.write("../real/strength.json", serde_json::to_string_pretty(&outcome.report).unwrap());
    project.write("../real/games.pgn", outcome.pgn);
    fs::copy(options.engine, project.beside("real/ferric")).unwrap();
    fs::copy(options.image, project.beside("real/ferric-sim65.bin")).unwrap();
    project.set_version(env!("CARGO_PKG_VERSION"));
    project.tool(&["dist"]).env("FIXTURE_REAL", project.beside("real")).passes();
    project
}

/// Changes one member of `games.zip`, and mends the lists. Returns its text before and after.
fn change_games(project: &Project, name: &str, change: &dyn Fn(&str) -> String) -> [String; 2] {
    let mut old =
        zip::ZipArchive::new(Cursor::new(project.dist().remove("games.zip").unwrap())).unwrap();
    let (mut new, mut texts) = (zip::ZipWriter::new(Cursor::new(Vec::new())), None);
    for index in 0..old.len() {
        let (mut member, mut text) = (old.by_index(index).unwrap(), String::new());
        member.read_to_string(&mut text).unwrap();
        let member = member.name().unwrap().into_owned();
        if member == name {
            let changed = change(&text);
            assert_ne!(changed, text);
            texts = Some([std::mem::replace(&mut text, changed.clone()), changed]);
        }
        new.start_file(member, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(text.as_bytes()).unwrap();
    }
    replace(project, "games.zip", &new.finish().unwrap().into_inner());
    texts.unwrap()
}

#[test]
fn the_downloads_alone_confirm_the_figures_and_no_forgery_passes() {
    let project = project();
    let check = || {
        let mut check = Command::new(TOOL);
        check.args(["check", "--sample", "4"]).arg(project.root.join("dist"));
        check
    };
    let alone = || {
        let mut check = check();
        check.env("FERRIC_STOCKFISH", "/no/stockfish");
        check
    };
    assert_says(
        &check().passes(),
        &["All 4 games", "So did Stockfish", "On the 6502", "strength.html"],
    );
    assert_says(&alone().passes(), &["played 4 of the games", "Only Ferric's moves"]);

    let honest = project.dist();
    let refuses = |cause: &str| {
        alone().fails(&[cause]);
        honest.iter().for_each(|(name, bytes)| project.write(&format!("dist/{name}"), bytes));
    };
    let edit = |name: &str, from: &str, to: &str| {
        let text = project.read(&format!("dist/{name}"));
        assert_says(&text, &[from]);
        replace(&project, name, text.replacen(from, to, 1).as_bytes());
    };
    project.write("dist/strength.json", "{}");
    refuses("strength.json is truncated");
    for (key, path) in [
        ("\"losses\": ", ".losses is"),
        ("\"rating\": ", ".rating is"),
        ("\"mean_cycles\": ", ".mean_cycles is"),
    ] {
        edit("strength.json", key, &format!("{key}1"));
        refuses(path);
    }
    edit("strength.md", " ± ", " ± 1");
    refuses("strength.md does not give the figures");
    change_games(&project, "anchor/list.toml", &|list| {
        list.replace(" = 1", " = 2").replace("format = 2", "format = 1")
    });
    refuses(".rating is");
    change_games(&project, "games.pgn", &|games| games.replacen("0-1", "1-0", 2));
    refuses("games.pgn:1: this game is not sound");
    change_games(&project, "games.pgn", &|games| games.replacen("1. e3", "1. e4", 1));
    refuses("games.pgn:");

    // A forger who also mends the report's hash of the games is caught by playing them.
    let forge = |change: &dyn Fn(&str) -> String| {
        let [old, new] = change_games(&project, "games.pgn", change)
            .map(|text| format!("{:x}", Sha256::digest(text)));
        edit("strength.json", &old, &new);
    };
    forge(&|games| {
        let depth = games.find(" n=").unwrap() - 1;
        format!("{}9{}", &games[..depth], &games[depth + 1..])
    });
    refuses("differs at move 3 for White");
    forge(&|games| {
        let last_digit =
            games.find(" c=").map(|at| at + games[at..].find('}').unwrap() - 1).unwrap();
        let other = char::from(games.as_bytes()[last_digit] ^ 1);
        format!("{}{other}{}", &games[..last_digit], &games[last_digit + 1..])
    });
    refuses("cycles, and takes");

    fs::remove_file(project.root.join("dist/games.zip")).unwrap();
    refuses("games.zip is missing");
}
