//! Rust in, one module of LLVM IR out.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::Workspace;
use crate::sysroot::{FLAGS, TARGET};

/// A cargo profile with every setting spelt out, so that the host's profiles cannot reach an image.
const PROFILE: &[&str] = &[
    "inherits='release'",
    "opt-level='s'",
    "lto='fat'",
    "panic='abort'",
    "codegen-units=1",
    "debug=false",
    "debug-assertions=false",
    "overflow-checks=false",
    "package.'*'.opt-level='s'",
];

impl Workspace {
    /// Compiles one `#![no_std]` source file, which brings its own panic handler.
    pub fn source_to_ir(&self, source: &str) -> Result<String> {
        self.optimise_whole_program(source, |_| {})
    }

    /// Compiles a package of the workspace with all that it depends on.
    pub fn package_to_ir(&self, package: &str) -> Result<String> {
        let sysroot = self.sysroot()?;
        let _lock = self.lock("crates")?;
        let library = self
            .compile_to_bitcode(package, &sysroot)
            .with_context(|| format!("cannot compile {package} for {TARGET}"))?;
        // Cargo would run AVR's code generator on a staticlib. A root crate of our own stops at IR.
        self.optimise_whole_program("#![no_std] extern crate machine;", |rustc| {
            rustc.arg(format!("--extern=machine={}", library.display()));
            for dependencies in [Path::new(TARGET).join("image/deps"), "image/deps".into()] {
                let folder = self.cross_folder().join(dependencies);
                rustc.arg(format!("-Ldependency={}", folder.display()));
            }
        })
    }

    /// Has cargo build `package` as an rlib of bitcode, and returns that file.
    fn compile_to_bitcode(&self, package: &str, sysroot: &Path) -> Result<PathBuf> {
        let mut flags = FLAGS.join("\x1f");
        flags += &format!("\x1f--sysroot={}", sysroot.display());
        flags += &format!("\x1f--remap-path-prefix={}=ferric", self.root().display());

        let mut cargo = self.rust_tool("cargo");
        cargo.args(["build", "--quiet", "--lib", "--package", package, "--target", TARGET]);
        cargo.args(["--profile=image", "--message-format=json-render-diagnostics"]);
        cargo.args(PROFILE.iter().map(|setting| format!("--config=profile.image.{setting}")));
        cargo.arg("--target-dir").arg(self.cross_folder());
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags).env("CARGO_INCREMENTAL", "0");
        cargo.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");

        let name = package.replace('-', "_");
        ferric_command::read(&mut cargo)?
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|message| message["target"]["name"] == name.as_str())
            .filter_map(|message| message["filenames"].as_array().cloned())
            .flatten()
            .filter_map(|file| file.as_str().map(PathBuf::from))
            .find(|file| file.extension().is_some_and(|extension| extension == "rlib"))
            .context("cargo built no rlib; a machine crate must be an ordinary library")
    }

    /// Compiles `root` as a whole program under fat LTO.
    fn optimise_whole_program(&self, root: &str, link: impl Fn(&mut Command)) -> Result<String> {
        let sysroot = self.sysroot()?;
        let scratch = tempfile::tempdir_in(self.cross_folder())?;
        let source = scratch.path().join("program.rs");
        fs::write(&source, root)?;

        let mut rustc = self.rust_tool("rustc");
        rustc.args(["--edition=2024", "--crate-type=staticlib", "-Clto=fat"]);
        // LTO runs only if a library is asked for. One of bitcode needs no code generator.
        rustc.args(["--emit=llvm-ir,link", "-Clinker-plugin-lto"]);
        rustc.args(["--target", TARGET]).args(FLAGS).arg("--sysroot").arg(sysroot);
        rustc.arg(format!("--remap-path-prefix={}=", scratch.path().display()));
        rustc.arg("--out-dir").arg(scratch.path()).arg(&source);
        link(&mut rustc);
        ferric_command::run(&mut rustc)?;
        fs::read_to_string(source.with_extension("ll")).context("rustc wrote no IR")
    }
}
