// Written by `./x hold`. Do not edit; see doc/compatibility.md.
mod v0_1_0 { include!("0.1.0/program.rs"); }
