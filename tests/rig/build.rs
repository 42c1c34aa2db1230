//! Writes what must be known while compiling, from the machines' descriptions: the rows of
//! `TRIALS`, which is a static, and a call of `machine!` that gives each machine its own tests.

#[path = "../../images/machine/gather.rs"]
mod gather;

use std::path::PathBuf;
use std::{env, fs, io};

use ferric_machine::Description;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    gather::gather("rig", Some("super::described::Parts"))?;
    gather::gather("tests", None)?;
    let (mut trials, mut tests) = (String::new(), String::new());
    for Description { id, rig, .. } in Description::all() {
        for index in 0..rig.trials.len() {
            trials += &format!("Trial {{ machine: {id:?}, index: {index} }},\n");
        }
        tests += &format!("machine!({}, {id:?});\n", id.replace('-', "_"));
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("trials.rs"), format!("&[{trials}]"))?;
    fs::write(out.join("machines.rs"), tests)
}
