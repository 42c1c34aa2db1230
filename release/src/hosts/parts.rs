//! Other people's work that the released programs hold: the notices, and the bill of materials.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{COMPUTERS, PROGRAMS};
use crate::checkout::Checkout;
use crate::{command, format};

/// The browser's game: its package and target.
pub const PAGE: (&str, &str) = ("ferric-web", "wasm32-unknown-unknown");

/// A name and a version.
type Id = (String, String);

/// What is linked beside the crates.
struct Runtime {
    /// A part of the names of the targets that link it.
    targets: &'static str,
    name: &'static str,
    licence: &'static str,
    notice: &'static str,
}

const RUNTIMES: [Runtime; 3] = [
    Runtime {
        targets: "",
        name: "Rust standard library",
        licence: "MIT OR Apache-2.0",
        notice: "Copyright The Rust Project Contributors. It is used here under the Apache licence,\n\
                 which is in LICENSE-APACHE. Source: https://github.com/rust-lang/rust",
    },
    Runtime {
        targets: "linux-gnu",
        name: "GNU C Library",
        licence: "LGPL-2.1-or-later",
        notice: concat!(
            "Copyright Free Software Foundation, Inc. It is linked statically, and unchanged from\n\
             the package that the release's provenance.json names. Source: https://sourceware.org/glibc\n\
             To link with another copy, build Ferric from the release's ferric-src.zip.\n\n",
            include_str!("../../notices/LGPL-2.1.txt")
        ),
    },
    Runtime {
        targets: "windows-gnu",
        name: "MinGW-w64 runtime",
        licence: "ZPL-2.1",
        notice: "Copyright the mingw-w64 project. Its start-up code is linked; parts of it are in the\n\
                 public domain or under other permissive terms. Source and full terms:\n\
                 https://www.mingw-w64.org, in COPYING.MinGW-w64-runtime.txt",
    },
];

/// The outside crates that `packages` link on any of `triples`, each with its licence.
fn linked(
    checkout: &Checkout,
    packages: &[&str],
    triples: &[&str],
) -> Result<BTreeMap<Id, String>> {
    let mut cargo = checkout.command("cargo");
    cargo.args(["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"]);
    cargo.args(["--color=never", "--format={p}|{l}|"]);
    cargo.args(packages.iter().flat_map(|package| ["-p", package]));
    cargo.args(triples.iter().flat_map(|triple| ["--target", triple]));
    // One of our own crates has its path after its version.
    let outside = |line: &str| {
        let [package, licence, _] = line.split('|').collect::<Vec<_>>()[..] else { return None };
        let [name, version] = package.split(' ').collect::<Vec<_>>()[..] else { return None };
        let id = (name.to_owned(), version.strip_prefix('v')?.to_owned());
        Some((id, licence.replace(" / ", "/").replace('/', " OR ")))
    };
    Ok(command::read(&mut cargo)?.lines().filter_map(outside).collect())
}

/// The licence files of the crate in `folder`, in the order of their names.
fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let starts = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"];
        if entry.path().is_file() && starts.iter().any(|start| name.starts_with(start)) {
            files.insert(name, format::plain_text(&format::read_file(&entry.path())?));
        }
    }
    Ok(files.into_values().collect())
}

/// Those in the folders below, where a crate keeps other people's code that it builds.
fn bundled_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            let path = entry.path();
            texts
                .insert(entry.file_name(), [licence_texts(&path)?, bundled_texts(&path)?].concat());
        }
    }
    Ok(texts.into_values().flatten().collect())
}

/// For a crate that is published without its licence's text.
fn credit(folder: &Path) -> Result<String> {
    let manifest = format::plain_text(&format::read_file(&folder.join("Cargo.toml"))?);
    let package = toml::from_str::<Value>(&manifest)?["package"].take();
    let authors = package["authors"].as_array().into_iter().flatten();
    let words: Vec<_> = authors.chain([&package["repository"]]).filter_map(Value::as_str).collect();
    Ok(format!("Copyright its authors ({}), under that licence's usual text.", words.join(", ")))
}

/// Lists what `packages` link on `triple`, and then gives each licence's text once.
pub fn notices(
    checkout: &Checkout,
    packages: &[&str],
    triple: &str,
    folders: &BTreeMap<Id, PathBuf>,
) -> Result<Vec<u8>> {
    let mut page = String::from(
        "Ferric is under the MIT or the Apache 2.0 licence, at your choice. It includes the work of\n\
         others, under these terms.\n\n",
    );
    let mut texts = Vec::<(String, Vec<String>)>::new();
    for Runtime { name, licence, notice, .. } in
        RUNTIMES.iter().filter(|it| triple.contains(it.targets))
    {
        writeln!(page, "{name}: {licence}")?;
        texts.push((notice.to_string(), vec![name.to_string()]));
    }
    for (id, licence) in linked(checkout, packages, &[triple])? {
        let name = format!("{} {}", id.0, id.1);
        let folder = folders.get(&id).with_context(|| format!("cargo has no folder for {name}"))?;
        let own = licence_texts(folder)?;
        writeln!(page, "{name}: {licence}")?;
        if own.is_empty() {
            writeln!(page, "  {}", credit(folder)?)?;
        }
        for text in [own, bundled_texts(folder)?].concat() {
            match texts
                .iter_mut()
                .find(|(known, _)| known.split_whitespace().eq(text.split_whitespace()))
            {
                Some((_, names)) if names.contains(&name) => {}
                Some((_, names)) => names.push(name.clone()),
                None => texts.push((text, vec![name.clone()])),
            }
        }
    }
    for (text, names) in texts {
        writeln!(page, "\n{:=<79}\n{}\n{0:-<79}\n{}", "", names.join("\n"), text.trim_end())?;
    }
    Ok(page.into_bytes())
}

/// CycloneDX, for the programs of every computer and the browser's game. It holds no time.
pub fn bill_of_materials(checkout: &Checkout) -> Result<Vec<u8>> {
    let lock = checkout.read_toml("Cargo.lock")?;
    let locked = lock["package"].as_array().into_iter().flatten();
    let checksum = |package: &Value| {
        let text = |key: &str| package[key].as_str().map(str::to_owned);
        Some(((text("name")?, text("version")?), text("checksum")?))
    };
    let checksums: BTreeMap<Id, String> = locked.filter_map(checksum).collect();

    let mut crates = BTreeMap::<(Id, String), Vec<&str>>::new();
    let triples = COMPUTERS.map(|(triple, _)| triple);
    let programs = PROGRAMS.map(|program| (program, program, &triples[..]));
    for (file, package, triples) in
        programs.into_iter().chain([("play.html", PAGE.0, &[PAGE.1][..])])
    {
        for part in linked(checkout, &[package], triples)? {
            crates.entry(part).or_default().push(file);
        }
    }
    let runtime = |Runtime { name, licence, .. }: &Runtime| json!({ "type": "library", "name": name, "licenses": [{ "expression": licence }] });
    let mut components: Vec<_> = RUNTIMES.iter().map(runtime).collect();
    components[0]["version"] = checkout.pins()?["rust"]["version"].clone();
    for ((id, licence), files) in crates {
        let hash =
            checksums.get(&id).with_context(|| format!("Cargo.lock has no sum of {}", id.0))?;
        let purl = format!("pkg:cargo/{}@{}", id.0, id.1.replace('+', "%2B"));
        components.push(json!({
            "type": "library", "name": id.0, "version": id.1, "bom-ref": purl, "purl": purl,
            "licenses": [{ "expression": licence }],
            "hashes": [{ "alg": "SHA-256", "content": hash }],
            "properties": [{ "name": "ferric:linked-into", "value": files.join(", ") }],
        }));
    }
    format::to_json(&json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": { "component": {
            "type": "application", "name": "ferric", "version": checkout.version()?,
            "licenses": [{ "expression": "MIT OR Apache-2.0" }],
        } },
        "components": components,
    }))
}
