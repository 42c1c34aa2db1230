//! `hosts`: builds every zip that this computer can, and runs the others under Wine and qemu.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::cross::{self, ARM, WINDOWS};
use super::{DESKTOP, ENGINE, TOOL, zip_name};
use crate::build::{self, step};
use crate::checkout::Checkout;
use crate::command;
use crate::format::manifest::Manifest;
use crate::format::statement::{Origin, Provenance};
use crate::format::{self, Files, MANIFEST, archive};

/// Rust's `std` takes its random numbers from a library that Wine 8 lacks.
const BCRYPT: &str = "int __stdcall SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long n) { return SystemFunction036(to, n); }";

/// A module for looking up names, which ends any program that loads it.
const FATAL_MODULE: &str =
    "__attribute__((constructor)) static void end(void) { __builtin_trap(); }";

#[derive(Serialize)]
pub struct Trials {
    zips: Vec<Trial>,
}

#[derive(Serialize)]
struct Trial {
    path: PathBuf,
    sha256: String,
    /// The emulator, if it needed one.
    under: Option<&'static str>,
    /// In the retro profile, and in the desktop one.
    bench_nodes: Vec<u64>,
}

pub fn hosts(checkout: &Checkout, out: &Path) -> Result<Trials> {
    step("Programs for this computer");
    let (native, bytes) = super::native(checkout)?;
    let mut zips = cross::zips(checkout)?;
    zips.insert(native.clone(), bytes);

    step("Running them");
    let scratch = tempfile::tempdir()?;
    write_releases(checkout, &zips, scratch.path())?;
    let runs = [
        (native, None),
        (zip_name(WINDOWS.triple), Some("wine")),
        (zip_name(ARM.triple), Some("qemu-aarch64")),
    ];
    let mut trials = Vec::<Trial>::new();
    for (name, under) in runs {
        let unpacked = Unpacked { folder: scratch.path().join(&name), under };
        let bench_nodes =
            unpacked.try_out(&zips[&name], scratch.path()).with_context(|| name.clone())?;
        if let Some(native) = trials.first().map(|trial| &trial.bench_nodes) {
            ensure!(
                bench_nodes == *native,
                "{name} searches {bench_nodes:?} nodes, not {native:?}"
            );
        }
        ferric_files::write_atomically(out.join(&name), &zips[&name])?;
        let sha256 = format::sha256(&zips[&name]);
        trials.push(Trial { path: out.join(name), sha256, under, bench_nodes });
    }
    Ok(Trials { zips: trials })
}

/// Two small releases for the zips' tools to verify: `whole` and `damaged`.
fn write_releases(checkout: &Checkout, zips: &Files, folder: &Path) -> Result<()> {
    let manifest =
        Manifest::new(&checkout.version()?, "short", checkout.pins()?, vec![], &Files::new());
    let mut files = zips.clone();
    files.insert(MANIFEST.into(), format::to_json(&manifest)?);
    let mut files = build::seal(files, Provenance::new("short", [].into(), Origin::default()))?;
    archive::extract(&files, &folder.join("whole"))?;
    files.insert(zip_name(ARM.triple), Vec::new());
    archive::extract(&files, &folder.join("damaged"))
}

struct Unpacked {
    folder: PathBuf,
    under: Option<&'static str>,
}

impl Unpacked {
    fn command(&self, program: &str) -> Command {
        let path = self.folder.join(program);
        let Some(emulator) = self.under else { return command::new(path) };
        let mut command = command::new(emulator);
        if emulator == "wine" {
            command.arg(path.with_extension("exe")).env("WINEPREFIX", self.folder.join("wine"));
            command.envs([("WINEDLLOVERRIDES", "mscoree=;mshtml="), ("WINEDEBUG", "-all")]);
        } else {
            command.arg(path);
        }
        command
    }

    /// Returns the bench counts. `releases` holds what [`write_releases`] wrote.
    fn try_out(&self, zip: &[u8], releases: &Path) -> Result<Vec<u64>> {
        archive::extract(&archive::unpack(zip, &mut { format::MAX_BYTES })?, &self.folder)?;
        if self.under == Some("wine") {
            let mut cc = command::new(WINDOWS.compiler);
            cc.args(["-shared", "-xc", "-", "-o", "bcryptprimitives.dll"])
                .current_dir(&self.folder);
            command::converse(&mut cc, BCRYPT).context("cannot build Wine's missing library")?;
        }
        let bench = |program| {
            let said = command::read(self.command(program).arg("bench"))?;
            let nodes = said.lines().last().and_then(|line| line.split(' ').next()?.parse().ok());
            nodes.with_context(|| format!("`ferric bench` gave no count:\n{said}"))
        };
        let counts = [ENGINE, DESKTOP].into_iter().map(bench).collect::<Result<_>>()?;
        let verify =
            |folder| self.command(TOOL).args(["verify", folder]).current_dir(releases).output();
        let (whole, damaged) = (verify("whole")?, verify("damaged")?);
        let complaint = String::from_utf8_lossy(&whole.stderr);
        ensure!(whole.status.success(), "its {TOOL} refuses a whole release: {complaint}");
        ensure!(
            String::from_utf8_lossy(&damaged.stderr).contains("has changed")
                && !damaged.status.success(),
            "its {TOOL} does not refuse a damaged release"
        );
        if self.under.is_none() {
            self.try_foreign_module()?;
        }
        Ok(counts)
    }

    /// The tool must not load the modules that a system's `nsswitch.conf` names.
    fn try_foreign_module(&self) -> Result<()> {
        let mut cc = command::new("cc");
        cc.args(["-shared", "-xc", "-", "-o", "libnss_fatal.so.2"]).current_dir(&self.folder);
        command::converse(&mut cc, FATAL_MODULE).context("cannot build a module for names")?;
        std::fs::write(self.folder.join("nsswitch.conf"), "hosts: fatal files\n")?;
        let with_module = |then: &str| {
            let script = format!("mount --bind nsswitch.conf /etc/nsswitch.conf && exec {then}");
            let mut unshare = command::new("unshare");
            unshare.args(["--map-root-user", "--mount", "sh", "-c", &script]);
            unshare.current_dir(&self.folder).env("LD_LIBRARY_PATH", ".").env("NO_PROXY", "*");
            unshare.output().ok().map(|output| output.status)
        };
        if !with_module("true").is_some_and(|status| status.success()) {
            eprintln!(
                "SKIPPED: another system's nsswitch.conf, since `unshare` does not work here"
            );
            return Ok(());
        }
        // Nothing listens there, so the right end is an error.
        let status = with_module(&format!("./{TOOL} verify http://localhost:1/dist"));
        ensure!(
            status.and_then(|status| status.code()) == Some(1),
            "its {TOOL} loads the system's modules for names"
        );
        Ok(())
    }
}

impl fmt::Display for Trials {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Trial { path, sha256, under, bench_nodes } in &self.zips {
            let how = under.map_or("Here".into(), |emulator| format!("Under {emulator}"));
            writeln!(f, "{sha256}  {}", path.display())?;
            writeln!(f, "  {how}: benches of {bench_nodes:?} nodes, and a release verified.")?;
        }
        Ok(())
    }
}
