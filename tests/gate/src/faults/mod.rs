//! Proving the gate: each fault is planted in a scratch copy, whose gate must then fail.

mod list;

use std::fmt;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use ferric_build::Workspace;
use serde::Serialize;

use crate::{REPORT_VERSION, Report};

/// Folders of the checkout that the copy does without.
const LEFT_OUT: [&str; 4] = ["target", "dist", "result", ".git"];

/// One small wrong edit.
struct Fault {
    name: &'static str,
    file: &'static str,
    /// Text that occurs exactly once in the file.
    right: &'static str,
    wrong: &'static str,
}

/// How the gate fared.
#[derive(Serialize)]
pub struct FaultReport {
    version: u32,
    /// Whether no fault got past.
    pub all_caught: bool,
    faults: Vec<Trial>,
}

#[derive(Serialize)]
struct Trial {
    name: &'static str,
    file: &'static str,
    /// The first check to fail.
    caught_by: Option<String>,
    detail: String,
}

/// Tries the faults whose names contain one of `only`, or all. The checkout is never written to.
pub fn plant_faults(workspace: &Workspace, only: &[String]) -> Result<FaultReport> {
    for part in only {
        let known = list::FAULTS.iter().any(|fault| fault.name.contains(part));
        ensure!(known, "no fault's name contains `{part}`; see tests/gate/src/faults/list.rs");
    }
    let chosen = |fault: &&Fault| only.is_empty() || only.iter().any(|it| fault.name.contains(it));
    let faults: Vec<_> = list::FAULTS.iter().filter(chosen).collect();

    // The copy and its build folder are kept, so that a later run compiles only what has changed.
    let copy = workspace.root().join("target/faults");
    fs::create_dir_all(&copy)?;
    let lock = File::create(copy.with_extension("lock"))?;
    lock.try_lock().context("another run is using target/faults; wait for it")?;
    mirror(workspace.root(), &copy, &LEFT_OUT).context("cannot copy the checkout")?;
    let patches = faults.iter().map(|fault| fault.patch(&copy)).collect::<Result<Vec<_>>>()?;

    eprintln!("First, with no fault:");
    let sound = run_gate_in(&copy)?;
    ensure!(sound.passed, "the gate must pass before a fault is planted:\n{sound}");

    let mut trials = Vec::new();
    for (fault, (right, wrong)) in faults.into_iter().zip(patches) {
        eprintln!("Planting {}:", fault.name);
        fs::write(copy.join(fault.file), wrong)?;
        let report = run_gate_in(&copy);
        fs::write(copy.join(fault.file), right)?;
        let report = report.with_context(|| format!("cannot try the fault {}", fault.name))?;
        let failed = report.checks.into_iter().find(|verdict| !verdict.passed);
        let detail = failed.as_ref().map_or(String::new(), |verdict| verdict.detail.clone());
        // An image that does not build says nothing about the checks.
        ensure!(!detail.starts_with("cannot build"), "the fault {}: {detail}", fault.name);
        let caught_by = failed.map(|verdict| verdict.name);
        trials.push(Trial { name: fault.name, file: fault.file, caught_by, detail });
    }
    let all_caught = trials.iter().all(|trial| trial.caught_by.is_some());
    Ok(FaultReport { version: REPORT_VERSION, all_caught, faults: trials })
}

impl Fault {
    /// The file's text without the fault, and with it.
    fn patch(&self, root: &Path) -> Result<(String, String)> {
        let text = fs::read_to_string(root.join(self.file)).unwrap_or_default();
        let places = text.matches(self.right).count();
        ensure!(
            places == 1,
            "the fault {} is stale: {} has `{}` in {places} places, not 1. \
             Bring it up to date in tests/gate/src/faults/list.rs",
            self.name,
            self.file,
            self.right
        );
        let wrong = text.replace(self.right, self.wrong);
        Ok((text, wrong))
    }
}

/// Makes `to` a copy of `from`. A file that is already right keeps its time, and so is not rebuilt.
fn mirror(from: &Path, to: &Path, left_out: &[&str]) -> Result<()> {
    fs::create_dir_all(to)?;
    let entries = |folder: &Path| -> Result<Vec<fs::DirEntry>> {
        let all = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
        Ok(all
            .into_iter()
            .filter(|it| left_out.iter().all(|name| it.file_name() != *name))
            .collect())
    };
    for old in entries(to)? {
        let source = from.join(old.file_name());
        match old.file_type()?.is_dir() {
            true if !source.is_dir() => fs::remove_dir_all(old.path())?,
            false if !source.is_file() => fs::remove_file(old.path())?,
            _ => {}
        }
    }
    for entry in entries(from)? {
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            mirror(&entry.path(), &target, &[])?;
        } else if entry.path().is_file() {
            let bytes = fs::read(entry.path())?;
            if fs::read(&target).ok().as_ref() != Some(&bytes) {
                fs::write(target, bytes)?;
            }
        }
    }
    Ok(())
}

fn run_gate_in(copy: &Path) -> Result<Report> {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(copy).stdin(Stdio::null()).env("CARGO_INCREMENTAL", "1");
    cargo.args(["run", "--quiet", "--package=ferric-gate", "--target-dir=target"]);
    // A release's lowering has no verifiers. Here they would refuse a fault before the gate saw it.
    cargo.arg("--config=profile.dev.package.ferric-lower.debug-assertions=false");
    let output =
        cargo.args(["--", "--fail-fast", "--json"]).output().context("cannot run cargo")?;
    let report: Report = serde_json::from_slice(&output.stdout).with_context(|| {
        format!("the copy's gate gave no report:\n{}", String::from_utf8_lossy(&output.stderr))
    })?;
    match report.checks.iter().find(|verdict| !verdict.passed) {
        Some(verdict) => eprintln!("  {} fails", verdict.name),
        None => eprintln!("  the gate passes"),
    }
    Ok(report)
}

impl fmt::Display for FaultReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Trial { name, caught_by, .. } in &self.faults {
            match caught_by {
                Some(check) => writeln!(f, "{name:<40}caught by {check}")?,
                None => writeln!(f, "{name:<40}MISSED")?,
            }
        }
        let caught = self.faults.iter().filter(|trial| trial.caught_by.is_some()).count();
        writeln!(f, "The gate caught {caught} of {} planted faults.", self.faults.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_must_fit_exactly_one_place() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let fault = |right| Fault { name: "trial", file: "Cargo.toml", right, wrong: "[parcel]" };
        assert!(fault("[package]").patch(root).unwrap().1.starts_with("[parcel]\n"));
        for stale in ["no such text", "workspace"] {
            assert!(fault(stale).patch(root).unwrap_err().to_string().contains("trial is stale"));
        }
    }
}
