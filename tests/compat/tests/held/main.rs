//! Today's programs against what each release offered, and against the files that it wrote.

mod arena;
mod bench;
mod offered;
mod release;
mod saves;
mod training;

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use serde_json::Value;

/// A file that 0.1.0 wrote.
fn stored(name: &str) -> PathBuf {
    ferric_compat::root().join("tests/compat/releases/0.1.0/stored").join(name)
}

fn stored_text(name: &str) -> String {
    fs::read_to_string(stored(name)).unwrap()
}

fn stored_json(name: &str) -> Value {
    serde_json::from_str(&stored_text(name)).unwrap()
}

/// One that is kept as `NAME.gz`.
fn unzipped(name: &str) -> Vec<u8> {
    let (file, mut bytes) = (fs::File::open(stored(&format!("{name}.gz"))).unwrap(), Vec::new());
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

/// Ferric is the same player whether or not its name has its version.
fn without_version(text: &str) -> String {
    text.replace("Ferric 0.1.0", "Ferric")
}

#[track_caller]
fn assert_nothing_lost(then: &Value, now: &Value) {
    let plain = |json: &Value| without_version(&json.to_string()).parse().unwrap();
    let lost = ferric_compat::lost_values(&plain(then), &plain(now));
    assert!(lost.is_empty(), "a file of 0.1.0 no longer opens whole:\n{}", lost.join("\n"));
}
