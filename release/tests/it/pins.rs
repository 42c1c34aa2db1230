//! One file holds the pins. Whatever else names one must agree, and Nix must accept the flake.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::fixture::{Run, assert_says, repository};
use crate::script::with_x;

fn read(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

fn toml(name: &str) -> Value {
    toml::from_str(&read(name)).unwrap()
}

#[test]
fn the_script_reads_every_pin_as_toml_does() {
    for (tool, keys) in toml("pins.toml").as_object().unwrap() {
        for (key, value) in keys.as_object().unwrap() {
            let theirs = with_x(r#"pin "$@""#).args([tool, key]).passes();
            assert_eq!(theirs.trim(), value.to_string().trim_matches('"'));
        }
    }
}

#[test]
fn the_toolchain_the_lock_and_the_ladder_agree_with_the_pins() {
    let pins = toml("pins.toml");
    let rust = pins["rust"]["version"].as_str().unwrap();
    assert_eq!(toml("rust-toolchain.toml")["toolchain"]["channel"], rust);
    assert_eq!(
        toml("Cargo.toml")["workspace"]["package"]["rust-version"],
        rust.rsplit_once('.').unwrap().0
    );

    let lock: Value = serde_json::from_str(&read("flake.lock")).unwrap();
    for input in ["nixpkgs", "rust-overlay"] {
        let locked = &lock["nodes"][input]["locked"];
        assert_eq!(
            (&locked["rev"], &locked["narHash"]),
            (&pins[input]["rev"], &pins[input]["nar_hash"])
        );
        assert_says(&read("flake.nix"), &[&format!("{input}/{}", locked["rev"].as_str().unwrap())]);
    }
    for tool in ["stockfish", "llvm-mos", "open-roms"] {
        assert_says(
            pins[tool]["url"].as_str().unwrap(),
            &[pins[tool]["version"].as_str().unwrap()],
        );
    }
    let ladder = read("tests/arena/src/ladder/tools.rs").replace('_', "");
    assert_says(&ladder, &[&format!("= {};", pins["stockfish"]["bench_nodes"])]);
}

#[test]
fn the_container_is_the_pinned_image_with_the_archive_of_that_day() {
    let pins = toml("pins.toml");
    let [image, digest, snapshot] =
        ["image", "digest", "snapshot"].map(|key| pins["container"][key].as_str().unwrap());
    assert_says(image, &[&snapshot[..8]]);
    assert_says(&read("release/Containerfile"), &[&format!("\nFROM {image}@{digest}\n"), snapshot]);
}

/// A copy of the flake, and a store of its own.
struct Nix(TempDir);

impl Nix {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["flake.nix", "flake.lock", "pins.toml", "Cargo.toml", "Cargo.lock"] {
            ferric_files::write_atomically(folder.path().join("flake").join(name), read(name))
                .unwrap();
        }
        for input in ["nixpkgs", "rust-overlay"] {
            let stand_in = read(&format!("release/tests/fixture/{input}.nix"));
            ferric_files::write_atomically(folder.path().join(input).join("flake.nix"), stand_in)
                .unwrap();
        }
        fs::write(folder.path().join("registry.json"), r#"{"version": 2, "flakes": []}"#).unwrap();
        Self(folder)
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let home = self.0.path().display().to_string();
        let settings = format!(
            "experimental-features = nix-command flakes\nsubstituters =\nbuild-users-group =\n\
             flake-registry = {home}/registry.json\nstore = {home}/store\n"
        );
        let mut nix = Command::new(program);
        nix.args(arguments.split(' ').map(|word| word.replace('~', &home)))
            .current_dir(self.0.path().join("flake"));
        nix.env("NIX_CONFIG", settings).env("HOME", &home).env("XDG_CACHE_HOME", &home);
        nix
    }

    /// What `nix` prints, with the stand-ins in place of the flake's inputs.
    fn with_stand_ins(&self, arguments: &str) -> String {
        let inputs = "--offline --no-write-lock-file --override-input nixpkgs path:~/nixpkgs \
                      --override-input rust-overlay path:~/rust-overlay";
        self.command("nix", &format!("{arguments} {inputs}")).passes()
    }

    /// The names of the derivations that an output needs, its own among them, in order.
    fn needs(&self, output: &str) -> Vec<String> {
        let paths = self.with_stand_ins(&format!("path-info --derivation -r path:.#{output}"));
        let name = |path: &str| Some(path.strip_suffix(".drv")?.split_once('-')?.1.to_owned());
        let mut names: Vec<_> = paths.lines().filter_map(name).collect();
        names.sort();
        names
    }
}

impl Drop for Nix {
    fn drop(&mut self) {
        // The store's folders are read-only. If this fails, a temporary folder is left behind.
        Command::new("chmod").args(["-R", "u+w"]).arg(self.0.path()).status().ok();
    }
}

/// Real nixpkgs cannot be had offline, so this finds slips in our expressions, not in their use.
#[test]
fn nix_accepts_the_flake_as_far_as_it_goes_offline() {
    let nix = Nix::new();
    nix.command("nix-instantiate", "--parse flake.nix").passes();
    nix.command("nix", "flake metadata --offline --no-update-lock-file path:.").passes();
    assert_eq!(nix.command("nix", "eval --offline path:.#lib.pins").json(), toml("pins.toml"));
    nix.with_stand_ins("flake check --no-build path:.");
}

#[test]
fn nix_builds_the_engine_from_rust_alone_on_four_systems() {
    let nix = Nix::new();
    for system in ["x86_64-linux", "aarch64-linux", "x86_64-darwin", "aarch64-darwin"] {
        let eval = |output: String| nix.with_stand_ins(&format!("eval --raw path:.#{output}"));
        assert_eq!(nix.needs(&format!("packages.{system}.ferric")), ["ferric", "rust"]);
        assert_eq!(eval(format!("checks.{system}.ferric.system")), system);
        let package = eval(format!("packages.{system}.default.outPath"));
        assert_eq!(eval(format!("apps.{system}.default.program")), package + "/bin/ferric");
    }
}

#[test]
fn nix_keeps_llvm_mos_in_a_shell_of_its_own() {
    let nix = Nix::new();
    let has = |shell: &str, tool: &str| {
        nix.needs(&format!("devShells.x86_64-linux.{shell}")).contains(&tool.to_owned())
    };
    assert!(has("default", "vice") && !has("default", "llvm-mos"));
    assert!(has("llvm-mos", "llvm-mos") && has("llvm-mos", "cc65"));
}
