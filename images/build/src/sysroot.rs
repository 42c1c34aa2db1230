//! The cross target, its compiler flags, and a sysroot for it that is built once and kept.

mod wasm;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::Workspace;

/// Has 16-bit pointers and byte alignment, as the 6502 does. Its code generator is never run.
pub(crate) const TARGET: &str = "avr-none";

/// Given to every compiler run, from `core` to the final link-time optimisation.
pub(crate) const FLAGS: &[&str] = &[
    "-Ctarget-cpu=atmega328p",
    "-Copt-level=s",
    "-Cpanic=abort",
    "-Ccodegen-units=1",
    "-Csymbol-mangling-version=v0",
    // Panics carry no file or line, so neither a path nor an edited comment changes an image.
    "-Zlocation-detail=none",
    "-Zfewer-names=no",
    // These keep byte-wide loop counters and real branches, where LLVM would widen and select.
    "-Cllvm-args=-indvars-widen-indvars=false",
    "-Cllvm-args=-disable-loop-idiom-all",
    "-Cllvm-args=-two-entry-phi-node-folding-threshold=0",
    "-Cllvm-args=-phi-node-folding-threshold=0",
    "-Cllvm-args=-simplifycfg-branch-fold-threshold=0",
    "-Cllvm-args=-bonus-inst-threshold=0",
    // Merging like instructions of two arms turns their fixed addresses into a pointer.
    "-Cllvm-args=-simplifycfg-sink-common=false",
    "-Cllvm-args=-simplifycfg-hoist-common=false",
    // Loading again costs no more than fetching a kept copy.
    "-Cllvm-args=-enable-load-pre=false",
    "-Cllvm-args=-enable-pre=false",
];

/// Every `no_std` crate links this one. The lowering's runtime supplies what it would hold.
const EMPTY_BUILTINS: &str = "#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]";

/// What a sysroot is built from.
#[derive(Hash)]
struct Recipe {
    target: &'static str,
    flags: &'static [&'static str],
    /// In order: each crate's name, its root in rust-src (or none, for [`EMPTY_BUILTINS`]), and
    /// its own flags.
    crates: &'static [(&'static str, Option<&'static str>, &'static [&'static str])],
}

/// Keeps a crate as bitcode, so that no code is generated for the parts that go unused.
const BITCODE: &[&str] = &["-Clinker-plugin-lto"];

const FOR_THE_6502: Recipe = Recipe {
    target: TARGET,
    flags: FLAGS,
    crates: &[("core", Some("core/src/lib.rs"), BITCODE), ("compiler_builtins", None, BITCODE)],
};

impl Workspace {
    /// A sysroot that holds `core` for [`TARGET`], built first if there is none for this compiler.
    pub(crate) fn sysroot(&self) -> Result<PathBuf> {
        self.sysroot_from(&FOR_THE_6502)
    }

    fn sysroot_from(&self, recipe: &Recipe) -> Result<PathBuf> {
        let mut key = DefaultHasher::new();
        (ferric_command::read(self.rust_tool("rustc").arg("-V"))?, recipe).hash(&mut key);
        let sysroot = self.cross_folder().join(format!("sysroot-{:016x}", key.finish()));

        let _lock = self.lock("sysroot")?;
        if !sysroot.is_dir() {
            // Built aside and renamed, so an interrupted build is never taken for a finished one.
            let scratch = tempfile::tempdir_in(self.cross_folder())?;
            let unfinished = scratch.path().join("sysroot");
            self.build_sysroot(recipe, &unfinished)?;
            fs::rename(unfinished, &sysroot)?;
        }
        Ok(sysroot)
    }

    fn build_sysroot(&self, recipe: &Recipe, sysroot: &Path) -> Result<()> {
        let (library, target) = (self.rust_source()?, recipe.target);
        eprintln!("Building `core` for {target}, once.");
        let crates = sysroot.join("lib/rustlib").join(target).join("lib");
        fs::create_dir_all(&crates)?;
        fs::write(sysroot.join("builtins.rs"), EMPTY_BUILTINS)?;
        for &(name, root, own_flags) in recipe.crates {
            let (folder, file) = root.map_or((sysroot, "builtins.rs"), |root| (&library, root));
            let mut rustc = self.rust_tool("rustc");
            rustc.args(["--edition=2024", "--crate-type=rlib", "--crate-name", name]);
            rustc.args(["--target", target]).args(own_flags).args(recipe.flags);
            rustc.args(["-Zforce-unstable-if-unmarked", "--cap-lints=allow"]);
            rustc.arg(format!("--remap-path-prefix={}=library", folder.display()));
            rustc.arg("--sysroot").arg(sysroot).arg("--out-dir").arg(&crates);
            ferric_command::run(rustc.arg(folder.join(file)))
                .with_context(|| format!("cannot build `{name}` for {target}"))?;
        }
        Ok(())
    }

    /// The folder that holds `core/src/lib.rs`.
    fn rust_source(&self) -> Result<PathBuf> {
        let library = match std::env::var_os("FERRIC_RUST_SRC").filter(|path| !path.is_empty()) {
            Some(path) => std::path::absolute(path)?,
            None => {
                let sysroot = ferric_command::read(self.rust_tool("rustc").arg("--print=sysroot"))?;
                Path::new(sysroot.trim_end()).join("lib/rustlib/src/rust/library")
            }
        };
        ensure!(
            library.join("core/src/lib.rs").is_file(),
            "{} has no core/src/lib.rs. Run this through ./x, which installs rust-src, or set \
             FERRIC_RUST_SRC to the `library` folder of that component",
            library.display()
        );
        Ok(library)
    }
}
