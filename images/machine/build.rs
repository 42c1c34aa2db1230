//! Gathers the text of every `frontends/*/machine.toml`, so that a tool needs no checkout.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // A new machine is a new crate, and so changes the lock file. To watch all of `frontends/`
    // would rebuild every tool after each edit to the game.
    println!("cargo::rerun-if-changed=../../Cargo.lock");
    let mut texts = Vec::new();
    for folder in fs::read_dir("../../frontends")? {
        let folder = folder?;
        let file = folder.path().join("machine.toml");
        if file.is_file() {
            println!("cargo::rerun-if-changed={}", file.display());
            texts.push((folder.file_name().display().to_string(), fs::read_to_string(file)?));
        }
    }
    texts.sort();
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("texts.rs"), format!("&{texts:?}"))
}
