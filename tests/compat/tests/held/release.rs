//! A signed release: its sums, manifest, provenance, signatures and an attestation.

use anyhow::Result;
use ferric_compat::Tools;

use crate::{assert_nothing_lost, stored_json};

#[test]
fn a_signed_release_still_verifies() -> Result<()> {
    let then = stored_json("verify.json");
    let key = then["public_key"].as_str().unwrap();
    let folder = "tests/compat/releases/0.1.0/stored/release";
    let now = Tools::get()?.json(&format!("ferric-release verify {folder} --public-key {key}"))?;
    assert_nothing_lost(&then, &now);
    Ok(())
}
