//! Runs cargo as the released programs are built: static, and free of every path of this machine.
//!
//! `./x dist` starts the release tool through this crate. So the tool that makes a release is the
//! one in it, and shares its compiled libraries with the other tools. Nothing here is part of the
//! stable interface.
#![doc(hidden)]

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

/// Set for a tool that was started through this crate.
pub const MARK: &str = "FERRIC_SHIP";
/// The engine's package and program.
pub const ENGINE: &str = "ferric";
/// That package's other program.
pub const DESKTOP: &str = "ferric-desktop";
/// All are named in every build of one, so that each library has one set of features.
const TOOLS: [&str; 6] =
    ["ferric-arena", "ferric-build", "ferric-gate", "ferric-release", "ferric-rig", "ferric-web"];

/// Whether `cargo run`, cargo-make or this crate adds this variable to the environment. It describes
/// this checkout, and would mislead a build of another one or make a nested cargo start over.
pub fn is_inherited(variable: &str) -> bool {
    let starts = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_MAKE", "RUSTUP_TOOLCHAIN", MARK];
    starts.iter().any(|start| variable.starts_with(start))
}

/// Builds for one kind of computer.
pub struct Shipyard {
    root: PathBuf,
    /// The target's name.
    pub triple: String,
    /// The folder of each outside crate, by name and version.
    pub crates: BTreeMap<(String, String), PathBuf>,
    /// For rustc.
    pub flags: Vec<String>,
}

fn read(root: &Path, words: &[&str]) -> Result<String> {
    let mut command = Command::new(words[0]);
    ferric_command::read(command.args(&words[1..]).current_dir(root).stderr(Stdio::inherit()))
}

/// The folder of each outside crate that a build for `triple` may use, by name and version.
pub fn crates(root: &Path, triple: &str) -> Result<BTreeMap<(String, String), PathBuf>> {
    let words =
        ["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", triple];
    let metadata: Value = serde_json::from_str(&read(root, &words)?)?;
    let outside = |package: &Value| {
        let text = |key: &str| package[key].as_str().map(str::to_owned);
        text("source")?;
        let folder = Path::new(&text("manifest_path")?).parent()?.to_owned();
        Some(((text("name")?, text("version")?), folder))
    };
    Ok(metadata["packages"].as_array().into_iter().flatten().filter_map(outside).collect())
}

impl Shipyard {
    /// For the checkout at `root`, and for this computer unless `triple` names another.
    pub fn new(root: &Path, triple: Option<&str>) -> Result<Self> {
        let about = read(root, &["rustc", "-vV"])?;
        let says = |key| about.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
        let is_native = triple.is_none();
        let triple = triple.or(says("host:")).context("rustc does not name its host")?.to_owned();
        let crates = crates(root, &triple)?;
        let sysroot = PathBuf::from(read(root, &["rustc", "--print=sysroot"])?.trim_end());

        // The last match wins. A registry's folder and a vendor folder get one name. With
        // rust-src installed, rustc would name the library's real folder.
        let mut places = vec![(root.to_owned(), "/ferric".to_owned())];
        let holder = crates.values().next().and_then(|folder| folder.parent());
        places.extend(holder.map(|folder| (folder.to_owned(), "/crates".to_owned())));
        let library = format!("/rustc/{}", says("commit-hash:").unwrap_or_default());
        places.push((sysroot.join("lib/rustlib/src/rust"), library));
        let remap =
            |(from, to): (PathBuf, _)| format!("--remap-path-prefix={}={to}", from.display());
        let mut flags: Vec<_> = places.into_iter().map(remap).collect();
        flags.push("-Cstrip=symbols".into());
        // macOS has no static C library.
        if !triple.contains("apple") {
            flags.push("-Ctarget-feature=+crt-static".into());
        }
        if triple.ends_with("windows-msvc") {
            flags.push("-Clink-arg=/Brepro".into());
        } else if triple.ends_with("windows-gnu") {
            flags.push("-Clink-arg=-Wl,--no-insert-timestamp".into());
        }
        // Under Nix the static C library lies apart from the shared one.
        if let (true, Ok(folder)) = (is_native, env::var("FERRIC_STATIC_LIBC")) {
            flags.push(format!("-Lnative={folder}"));
        }
        Ok(Self { root: root.to_owned(), triple, crates, flags })
    }

    /// Makes `cargo` run a build in `folder`, with `flags` and none of the user's own.
    pub fn configure(&self, cargo: &mut Command, folder: &Path, flags: &[String]) {
        // Naming the target keeps the flags away from build scripts, which cannot be static.
        cargo.args(["--locked", "--target", &self.triple]).arg("--target-dir").arg(folder);
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if is_inherited(&text)
                || text.starts_with("CARGO_PROFILE_")
                || text == "FERRIC_NETWORK"
                || text.contains("CFLAGS")
            {
                cargo.env_remove(&name);
            }
        }
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    }

    /// Builds the engine or one of the tools, with `cargo`, and returns the program's path.
    pub fn build(&self, mut cargo: Command, program: &str) -> Result<PathBuf> {
        let (profile, packages) = if [ENGINE, DESKTOP].contains(&program) {
            ("release", &[ENGINE][..])
        } else {
            ("tool", &TOOLS[..])
        };
        let folder = self.root.join("target/host");
        cargo.current_dir(&self.root).args(["build", "--bin", program, "--profile", profile]);
        self.configure(&mut cargo, &folder, &self.flags);
        cargo.args(packages.iter().flat_map(|package| ["-p", package]));
        ferric_command::show(&mut cargo)
            .with_context(|| format!("cargo could not build {program} for {}", self.triple))?;
        let suffix = if self.triple.contains("windows") { ".exe" } else { "" };
        Ok(folder.join(&self.triple).join(profile).join(format!("{program}{suffix}")))
    }
}
