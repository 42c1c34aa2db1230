//! WebAssembly, from a sysroot of our own: the pinned rustc and rust-src are all that it takes.

use std::fs;

use anyhow::{Context, Result};

use super::{BITCODE, Recipe};
use crate::Workspace;

const RECIPE: Recipe = Recipe {
    target: "wasm32-unknown-unknown",
    // Panics carry no file or line, so no path reaches the module.
    flags: &["-Copt-level=s", "-Cpanic=abort", "-Ccodegen-units=1", "-Zlocation-detail=none"],
    crates: &[
        ("core", Some("core/src/lib.rs"), BITCODE),
        (
            "compiler_builtins",
            Some("compiler-builtins/compiler-builtins/src/lib.rs"),
            &["--cfg=feature=\"compiler-builtins\"", "--cfg=feature=\"mem\""],
        ),
        ("alloc", Some("alloc/src/lib.rs"), BITCODE),
    ],
};

/// Spelt out, so that the host's profiles cannot reach the module.
const PROFILE: &str = "inherits='release' opt-level='s' lto='fat' strip=true debug=false \
                       panic='abort' codegen-units=1 debug-assertions=false overflow-checks=false \
                       package.'*'.opt-level='s'";

impl Workspace {
    /// Compiles a `no_std` package of the workspace, which may use `alloc`, to a module.
    pub fn package_to_wasm(&self, package: &str) -> Result<Vec<u8>> {
        let (sysroot, target) = (self.sysroot_from(&RECIPE)?, RECIPE.target);
        let mut flags = RECIPE.flags.join("\x1f");
        flags += &format!("\x1f--sysroot={}", sysroot.display());

        let _lock = self.lock("crates")?;
        let mut cargo = self.rust_tool("cargo");
        cargo.args(["rustc", "--quiet", "--locked", "--lib", "--crate-type=cdylib"]);
        cargo.args(["--profile=web", "--package", package, "--target", target]);
        cargo.args(PROFILE.split(' ').map(|setting| format!("--config=profile.web.{setting}")));
        cargo.arg("--target-dir").arg(self.cross_folder());
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags).env("CARGO_INCREMENTAL", "0");
        cargo.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
        ferric_command::run(&mut cargo)
            .with_context(|| format!("cannot compile {package} for {target}"))?;

        let name = format!("{target}/web/{}.wasm", package.replace('-', "_"));
        let module = self.cross_folder().join(name);
        fs::read(&module).with_context(|| format!("cannot read {}", module.display()))
    }
}
