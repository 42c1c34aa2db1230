//! Names the network that is built in: `$FERRIC_NETWORK`, or else `network.bin`.
//!
//! `src/nnue/mod.rs` includes it, and a relative path counts from there.

fn main() {
    let usual = || "../../network.bin".to_owned();
    println!("cargo::rerun-if-env-changed=FERRIC_NETWORK");
    println!(
        "cargo::rustc-env=NETWORK={}",
        std::env::var("FERRIC_NETWORK").unwrap_or_else(|_| usual())
    );
}
