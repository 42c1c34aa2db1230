//! `ferric-desktop`: the same program as `ferric`, which starts in the desktop profile.

fn main() -> std::process::ExitCode {
    ferric::program::main(true)
}
