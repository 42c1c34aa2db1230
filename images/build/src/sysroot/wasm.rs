//! WebAssembly, from a sysroot of our own: the pinned rustc and rust-src are all that it takes.

use std::fs;

use anyhow::{Context, Result};

use super::{BITCODE, Recipe};
use crate::Workspace;

const RECIPE: Recipe = Recipe {
    target: "wasm32-unknown-unknown",
    // Panics carry no file or line, so no path reaches the module.
    flags: &[
        "-Copt-level=s",
        "-Cpanic=abort",
        "-Ccodegen-units=1",
        "-Zlocation-detail=none",
        "-Ctarget-feature=+simd128",
    ],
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
const PROFILE: &str = "inherits='release' opt-level=2 lto='fat' strip=true debug=false \
                       panic='abort' codegen-units=1 debug-assertions=false overflow-checks=false \
                       package.'*'.opt-level=2";
/// Room for the desktop engine's deepest search.
const STACK: &str = "-Clink-arg=-zstack-size=4194304";

impl Workspace {
    /// Runs cargo's `task`, and then the words `after`, on the library of a package as WebAssembly.
    fn cargo_for_wasm(&self, task: &str, package: &str, after: &[&str]) -> Result<()> {
        let (sysroot, target) = (self.sysroot_from(&RECIPE)?, RECIPE.target);
        // The first flag is the sysroot's alone.
        let mut flags = RECIPE.flags[1..].join("\x1f");
        flags += &format!("\x1f{STACK}\x1f--sysroot={}", sysroot.display());

        let _lock = self.lock("crates")?;
        let mut cargo = self.rust_tool("cargo");
        cargo.args([task, "--quiet", "--locked", "--lib"]);
        cargo.args(["--profile=web", "--package", package, "--target", target]);
        cargo.args(PROFILE.split(' ').map(|setting| format!("--config=profile.web.{setting}")));
        cargo.arg("--target-dir").arg(self.cross_folder()).args(after);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags).env("CARGO_INCREMENTAL", "0");
        cargo.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
        let ran = ferric_command::run(&mut cargo);
        ran.map(drop).with_context(|| format!("cannot compile {package} for {target}"))
    }

    /// Runs clippy on a package as [`Workspace::package_to_wasm`] compiles it.
    #[doc(hidden)]
    pub fn lint_wasm(&self, package: &str) -> Result<()> {
        self.cargo_for_wasm("clippy", package, &["--", "-D", "warnings"])
    }

    /// Compiles a `no_std` package of the workspace, which may use `alloc`, to a module.
    pub fn package_to_wasm(&self, package: &str) -> Result<Vec<u8>> {
        self.cargo_for_wasm("rustc", package, &["--crate-type=cdylib"])?;
        let target = RECIPE.target;
        let name = format!("{target}/web/{}.wasm", package.replace('-', "_"));
        let module = self.cross_folder().join(name);
        fs::read(&module).with_context(|| format!("cannot read {}", module.display()))
    }
}
