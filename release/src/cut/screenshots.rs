//! Screenshots are committed, so that no emulator shapes a released byte. A record beside them
//! says which source drew each one.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use ferric_machine::Description;
use serde::{Deserialize, Serialize};

use crate::checkout::Checkout;
use crate::format::{self, Files};

const RECORD: &str = "doc/screenshots/sources.json";

#[derive(Default, Serialize, Deserialize)]
struct Record {
    format: u32,
    machines: BTreeMap<String, String>,
}

pub fn path(machine: &str) -> String {
    format!("doc/screenshots/{machine}.png")
}

/// The name under which a machine's sheet of all its screens is kept.
pub fn sheet(machine: &str) -> String {
    format!("{machine}-screens")
}

/// Covers the picture, the game, the kit and the machine's front end, but not their tests.
fn fingerprint(source: &Files, machine: &str) -> String {
    let folders = ["game", "kit", machine].map(|folder| format!("frontends/{folder}/"));
    format::fingerprint(source, |name| {
        let draws =
            folders.iter().any(|folder| name.starts_with(folder)) && !name.contains("/tests");
        draws || name == path(machine)
    })
}

fn read_record(source: &Files) -> Result<Record> {
    if source.contains_key(RECORD) {
        format::from_json(source, RECORD)
    } else {
        Ok(Record::default())
    }
}

/// The machines whose picture is missing, or older than their source.
fn stale(source: &Files) -> Result<Vec<&'static Description>> {
    let record = read_record(source)?;
    let mut machines: Vec<_> = Description::all().iter().collect();
    machines.retain(|machine| {
        let exists = source.contains_key(&format!("frontends/{}/Cargo.toml", machine.id));
        exists && record.machines.get(&machine.id) != Some(&fingerprint(source, &machine.id))
    });
    Ok(machines)
}

/// The pictures that are stale, and that `./x` has an emulator to take again.
pub fn due(source: &Files) -> Result<Vec<String>> {
    let machines = stale(source)?.into_iter().filter(|machine| !machine.rig.rare_emulator);
    Ok(machines.map(|machine| path(&machine.id)).collect())
}

pub fn check(source: &Files) -> Result<()> {
    for machine in stale(source)?.iter().filter(|machine| machine.rig.rare_emulator) {
        eprintln!(
            "warning: {} is not current, and takes an emulator that ./x cannot install",
            path(&machine.id)
        );
    }
    let paths = due(source)?;
    ensure!(
        paths.is_empty(),
        "not current: {}. Run `./x prepare VERSION` or `./x screenshots`, look at them, and commit",
        paths.join(", ")
    );
    Ok(())
}

/// Boots every machine that has an emulator here, and keeps its pictures. Returns the paths.
pub fn update(checkout: &Checkout) -> Result<Vec<String>> {
    let machines = Description::all();
    let fresh = |machine: &str| checkout.root.join(format!("target/boot/{machine}.png"));
    let names = machines.iter().flat_map(|machine| [machine.id.clone(), sheet(&machine.id)]);
    for picture in names.map(|name| fresh(&name)).filter(|picture| picture.exists()) {
        std::fs::remove_file(picture)?;
    }
    crate::command::show(checkout.tested_tool("rig").args(["boot", "--screens"]))?;

    let mut source = checkout.source()?;
    let mut record = Record { format: 1, ..read_record(&source)? };
    let mut taken = Files::new();
    for machine in machines.iter().filter(|machine| fresh(&machine.id).exists()) {
        let (name, picture) = (path(&machine.id), format::read_file(&fresh(&machine.id))?);
        source.insert(name.clone(), picture.clone());
        record.machines.insert(machine.id.clone(), fingerprint(&source, &machine.id));
        taken.insert(name, picture);
        let sheet = sheet(&machine.id);
        taken.insert(path(&sheet), format::read_file(&fresh(&sheet))?);
    }
    taken.insert(RECORD.into(), format::to_json(&record)?);
    checkout.write(&taken)?;
    check(&checkout.source()?)?;
    Ok(taken.into_keys().filter(|name| name != RECORD).collect())
}
