//! From the names in a machine's description to the rig's parts.

use std::path::Path;

use anyhow::{Context, Result, bail};
use ferric_machine::{Description, File, Trial};

use super::drivers::{DRIVERS, Driver};
use super::formats::{FORMATS, Load, Loaded};
use super::models::{MODELS, Model, New};

/// What a description may name.
pub(super) struct Parts {
    pub formats: &'static [(&'static str, Load)],
    pub models: &'static [(&'static str, New)],
    pub drivers: &'static [(&'static str, Driver)],
}

/// Those that any machine may name, after its own.
const SHARED: Parts = Parts { formats: FORMATS, models: MODELS, drivers: DRIVERS };

pub(super) fn description(machine: &str) -> Result<&'static Description> {
    Description::of(machine).with_context(|| format!("frontends/{machine} has no machine.toml"))
}

/// The description of the released file that `path` is a copy of.
pub(super) fn file<'a>(machine: &'a Description, path: &Path) -> Result<&'a File> {
    let file = path.extension().and_then(|extension| machine.file(extension.to_str()?));
    file.with_context(|| format!("{} is no file for the {}", path.display(), machine.name))
}

pub(super) fn model(machine: &Description) -> Result<Box<dyn Model>> {
    Ok(row(|parts| parts.models, machine, "model", &machine.rig.model)?())
}

pub(super) fn load(machine: &Description, file: &File, bytes: &[u8]) -> Result<Loaded> {
    row(|parts| parts.formats, machine, "format", &file.format)?(bytes)
}

pub(super) fn driver(machine: &Description, trial: &Trial) -> Result<&'static Driver> {
    driver_with(machine, &trial.settings)
}

pub(super) fn driver_with(machine: &Description, settings: &[String]) -> Result<&'static Driver> {
    let name = machine.rig.emulator.as_deref().unwrap_or_default();
    let driver = row(|parts| parts.drivers, machine, "emulator", name)?;
    match settings.iter().find(|word| !driver.settings.contains(&word.as_str())) {
        Some(word) => bail!(unknown(machine, "setting", word, driver.settings)),
        None => Ok(driver),
    }
}

fn row<T>(
    table: fn(&Parts) -> &'static [(&'static str, T)],
    machine: &Description,
    kind: &str,
    name: &str,
) -> Result<&'static T> {
    let own = super::own::ALL.iter().filter(|(id, _)| *id == machine.id).map(|(_, parts)| parts);
    let rows = Vec::from_iter(own.chain([&SHARED]).flat_map(table));
    let found = rows.iter().copied().find(|(known, _)| *known == name);
    let names: Vec<_> = rows.iter().map(|(known, _)| *known).collect();
    found.map(|(_, row)| row).with_context(|| unknown(machine, kind, name, &names))
}

fn unknown(machine: &Description, kind: &str, name: &str, known: &[&str]) -> String {
    format!(
        "frontends/{}/machine.toml: the rig has no {kind} `{name}`; choose from {}, or add it in \
         that folder's tools/rig.rs",
        machine.id,
        known.join(", ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Also where the emulator is absent, and its trials are skipped.
    #[test]
    fn the_rig_has_every_emulator_and_setting_that_is_named() -> Result<()> {
        for machine in Description::all() {
            machine.rig.trials.iter().try_for_each(|trial| driver(machine, trial).map(drop))?;
        }
        Ok(())
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        let [c64, apple] = ["c64", "apple2"].map(|id| description(id).unwrap());
        let error = row(|parts| parts.models, c64, "model", "pet").unwrap_err().to_string();
        assert!(error.contains("c64/machine.toml: the rig has no model `pet`; choose"), "{error}");
        let error = driver(apple, &c64.rig.trials[0]).err().unwrap().to_string();
        assert!(error.contains("no setting `pal`; choose from floppy, block-device"), "{error}");
    }
}
