//! For the build scripts of the tools that a machine's folder can add to. It uses no crate, so that
//! the `ferric` program need not wait for a reader of TOML.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

/// Writes `own_NAME.rs` in `OUT_DIR`, with a module for each `frontends/*/tools/NAME.rs`. If those have a
/// constant `PARTS` of some type, `ALL` lists it for each folder.
pub fn gather(name: &str, parts: Option<&str>) -> io::Result<()> {
    // A new machine is a new crate, and so changes the lock file.
    println!("cargo::rerun-if-changed=../../Cargo.lock");
    let package = env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets CARGO_MANIFEST_DIR");
    let root = Path::new(&package).ancestors().nth(2).expect("a package is two folders down");
    let mut folders = fs::read_dir(root.join("frontends"))?.collect::<io::Result<Vec<_>>>()?;
    folders.sort_by_key(fs::DirEntry::file_name);
    let (mut text, mut rows) = (String::new(), String::new());
    for folder in folders {
        let (id, file) = (folder.file_name(), folder.path().join(format!("tools/{name}.rs")));
        let module = id.to_string_lossy().replace('-', "_");
        if file.is_file() {
            _ = writeln!(text, "#[path = {file:?}] pub mod {module};");
            _ = write!(rows, "({id:?}, {module}::PARTS),");
        }
    }
    if let Some(parts) = parts {
        _ = writeln!(text, "pub(super) const ALL: &[(&str, {parts})] = &[{rows}];");
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join(format!("own_{name}.rs")), text)
}
