//! The zips for Windows and ARM Linux, built on x86-64 Linux.
//!
//! `std` is compiled from rust-src, as `core` is for the 6502, so no other download is needed.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use ferric_ship::Shipyard;

use crate::build::step;
use crate::checkout::Checkout;
use crate::command;
use crate::format::{self, Files};

pub struct Target {
    pub triple: &'static str,
    /// Debian's C compiler for it, which also links.
    pub compiler: &'static str,
}

pub const WINDOWS: Target =
    Target { triple: "x86_64-pc-windows-gnu", compiler: "x86_64-w64-mingw32-gcc" };
pub const ARM: Target =
    Target { triple: "aarch64-unknown-linux-gnu", compiler: "aarch64-linux-gnu-gcc" };
pub const TARGETS: [Target; 2] = [WINDOWS, ARM];

/// dlltool fails on a path with a space, and names its symbols after the paths that it is given.
/// So it is run in the folder of its files, with their bare names.
const DLLTOOL: &str = r#"for word; do
  shift
  case $word in /*) cd "${word%/*}" || exit; word=${word##*/} ;; esac
  set -- "$@" "$word"
done
exec x86_64-w64-mingw32-dlltool "$@"
"#;

pub fn check_compilers() -> Result<()> {
    for Target { triple, compiler } in TARGETS {
        command::converse(command::new(compiler).arg("--version"), "").with_context(|| {
            format!("the zip for {triple} needs {compiler}; `./x hosts` installs it")
        })?;
    }
    Ok(())
}

/// Both zips, by name.
pub fn zips(checkout: &Checkout) -> Result<Files> {
    check_compilers()?;
    let zip = |Target { triple, compiler }| {
        step(&format!("Programs for {triple}"));
        let mut shipyard = Shipyard::new(&checkout.root, Some(triple))?;
        shipyard.flags.push(format!("-Clinker={compiler}"));
        if triple == WINDOWS.triple {
            let (folder, name) = (checkout.root.join("target/host"), "dlltool".to_owned());
            let _ = fs::remove_file(folder.join(&name));
            format::archive::extract([(&name, &command::script(DLLTOOL)?)], &folder)?;
            shipyard.flags.push(format!("-Cdlltool={}", folder.join(name).display()));
        }
        let sysroot = sysroot(checkout, &shipyard)?;
        shipyard.flags.push(format!("--sysroot={}", sysroot.display()));
        super::zip(checkout, &shipyard)
    };
    TARGETS.into_iter().map(zip).collect()
}

/// A sysroot that holds `std` for the shipyard's target, built first if there is none.
fn sysroot(checkout: &Checkout, shipyard: &Shipyard) -> Result<PathBuf> {
    let rustc = |flag| command::read(checkout.command("rustc").arg(flag));
    let (triple, host) = (&shipyard.triple, checkout.root.join("target/host"));
    let sysroot =
        host.join(format!("sysroot-{triple}-{:.8}", format::sha256(rustc("-V")?.as_bytes())));
    if sysroot.is_dir() {
        return Ok(sysroot);
    }
    let library = match env::var_os("FERRIC_RUST_SRC").filter(|path| !path.is_empty()) {
        Some(path) => std::path::absolute(path)?,
        None => {
            Path::new(rustc("--print=sysroot")?.trim_end()).join("lib/rustlib/src/rust/library")
        }
    };
    let mut flags = shipyard.flags.clone();
    flags.push(format!("--remap-path-prefix={}=/library", library.display()));
    // The bitcode lets the engine's link-time optimisation see into `std`.
    flags.extend(["-Zforce-unstable-if-unmarked", "-Cembed-bitcode=yes"].map(String::from));

    // Built aside and renamed, so an interrupted build is never taken for a finished one.
    fs::create_dir_all(&host)?;
    let scratch = tempfile::tempdir_in(&host)?;
    flags.push(format!("--remap-path-prefix={}=/target", scratch.path().display()));
    let mut cargo = checkout.command("cargo");
    cargo.args(["build", "--release", "-p", "std", "--features", "panic-unwind"]);
    cargo.arg("--manifest-path").arg(library.join("Cargo.toml")).env("RUSTC_BOOTSTRAP", "1");
    shipyard.configure(&mut cargo, scratch.path(), &flags);
    command::show(&mut cargo).with_context(|| format!("cannot build std for {triple}"))?;

    let unfinished = scratch.path().join("sysroot");
    let crates = unfinished.join("lib/rustlib").join(triple).join("lib");
    fs::create_dir_all(&crates)?;
    for entry in fs::read_dir(scratch.path().join(triple).join("release/deps"))? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "rlib") {
            fs::rename(entry.path(), crates.join(entry.file_name()))?;
        }
    }
    fs::rename(unfinished, &sysroot)?;
    Ok(sysroot)
}
