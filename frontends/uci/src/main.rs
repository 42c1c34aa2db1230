//! The `ferric` command.

fn main() -> std::process::ExitCode {
    ferric::program::main(false)
}
