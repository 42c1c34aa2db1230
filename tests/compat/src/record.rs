//! The folder of each release: writing it, and holding today's facts to it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{Facts, Tools, api, dist, flags, json_facts, outputs, root, tasks, uci};

type Gather = fn(&Tools) -> Result<Facts>;

/// Each list in a release's folder, and what gathers today's facts for it.
pub const LISTS: [(&str, Gather); 5] = [
    ("tasks.txt", tasks::facts),
    ("flags.txt", flags::facts),
    ("uci.txt", uci::facts),
    ("images.txt", dist::image_facts),
    ("json.txt", outputs::facts),
];

/// The list whose facts take a whole release to gather. The release tool's tests check it.
const RELEASE_LIST: &str = "release.txt";
const PROGRAM: &str = "program.rs";

fn releases_folder() -> PathBuf {
    root().join("tests/compat/releases")
}

/// Each recorded version, and its folder.
pub fn releases() -> Result<Vec<(String, PathBuf)>> {
    let mut releases = Vec::new();
    for entry in fs::read_dir(releases_folder())? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            releases.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
        }
    }
    releases.sort();
    Ok(releases)
}

/// Fails unless `today` keeps each fact of `list`, in every release, whose subject is `wanted`.
///
/// It also fails if no recorded subject is wanted.
pub fn check(list: &str, wanted: impl Fn(&str) -> bool, today: &Facts) -> Result<()> {
    let (mut broken, mut is_recorded) = (Vec::new(), false);
    for (version, folder) in releases()? {
        let mut recorded = read(&folder.join(list))?;
        recorded.retain(&wanted);
        is_recorded |= !recorded.is_empty();
        let lines = recorded.broken_by(today).into_iter();
        broken.extend(lines.map(|line| format!("{version}/{list}: {line}")));
    }
    ensure!(is_recorded, "no release has such a fact in {list}");
    ensure!(
        broken.is_empty(),
        "{}\nPrograms rely on these. Put them back, and add the new beside the old; see \
         doc/compatibility.md",
        broken.join("\n")
    );
    Ok(())
}

/// Records this version, whose built files are in `dist`, and returns its folder.
///
/// If the version has been recorded before, its lists only grow and its program stays.
pub fn record(dist: &Path) -> Result<PathBuf> {
    let mut lists = vec![(RELEASE_LIST, dist::dist_facts(dist)?)];
    for (name, gather) in LISTS {
        lists.push((name, gather(Tools::get()?)?));
    }
    let folder = own_folder();
    // A second program would forget whatever has gone since the first.
    let program = (!folder.join(PROGRAM).exists()).then(api::program).transpose()?;
    fs::create_dir_all(&folder)?;
    for (name, facts) in lists {
        extend(&folder.join(name), facts)?;
    }
    if let Some(program) = program {
        fs::write(folder.join(PROGRAM), program)?;
    }
    let module = |(version, _): (String, PathBuf)| {
        let name = version.replace(['.', '-'], "_");
        format!("mod v{name} {{ include!(\"{version}/{PROGRAM}\"); }}\n")
    };
    let modules: String = releases()?.into_iter().map(module).collect();
    fs::write(releases_folder().join("programs.rs"), api::NOTICE.to_owned() + &modules)?;
    Ok(folder)
}

/// Adds the keys of one of the release tool's outputs to this version's list, which it returns.
pub fn record_keys(name: &str, json: &Value) -> Result<PathBuf> {
    let list = own_folder().join(RELEASE_LIST);
    ensure!(list.exists(), "{} is not there; run `./x hold` first", list.display());
    extend(&list, json_facts(&format!("keys {name}"), json))?;
    Ok(list)
}

fn own_folder() -> PathBuf {
    releases_folder().join(env!("CARGO_PKG_VERSION"))
}

fn extend(list: &Path, mut facts: Facts) -> Result<()> {
    if list.exists() {
        facts.merge(read(list)?);
    }
    fs::write(list, facts.to_string()).with_context(|| format!("cannot write {}", list.display()))
}

fn read(list: &Path) -> Result<Facts> {
    let read = || fs::read_to_string(list)?.parse();
    read().with_context(|| format!("cannot read {}", list.display()))
}
