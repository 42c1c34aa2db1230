//! Builds a second time, from the source archive, with everything changed that should not matter.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{ladder, step};
use crate::checkout::Checkout;
use crate::command::{self, converse};
use crate::format::manifest::Manifest;
use crate::format::{self, Files, PROVENANCE, SOURCE, archive};
use crate::report::PLAY;
use crate::reproduce::difference::describe;

/// rustc's allocator and faketime deadlock at start-up, so rustc alone sees the true time, which
/// is still later than in the first build.
const RUSTC: &str = "unset LD_PRELOAD\nPATH=$FERRIC_TRUE_PATH exec rustc \"$@\"\n";

/// A copy of the source, in a path with a space, written in reverse order and without `.git`.
struct Elsewhere {
    scratch: TempDir,
    checkout: Checkout,
}

impl Elsewhere {
    fn new(source_zip: &[u8]) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("ferric-repeat-").tempdir()?;
        let root = scratch.path().join("a second build");
        archive::extract(super::unpack_source(source_zip)?.iter().rev(), &root)?;
        std::fs::create_dir(scratch.path().join("home"))?;
        let script = command::script(RUSTC)?;
        archive::extract([(&"bin/rustc".to_owned(), &script)], scratch.path())?;
        Ok(Self { scratch, checkout: Checkout { root } })
    }

    /// Starts `program` there, as another user at another time. Says what it could not change.
    fn command(&self, program: &Path) -> Command {
        let one_core = std::fs::read_to_string("/proc/self/status").ok().and_then(|status| {
            let list = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"))?;
            Some(list.trim().split(['-', ',']).next()?.to_owned())
        });
        let wrappers: [(&str, &[&str]); 3] = [
            ("user id", &["unshare", "--map-user=6502", "--map-group=6502"]),
            ("core count", &["taskset", "-c", one_core.as_deref().unwrap_or("0")]),
            ("time", &["faketime", "-m", "-f", "+400d"]),
        ];
        let mut varied = vec!["path", "zone", "locale", "umask", "home", "user name", "file order"];
        let mut command = self.checkout.command("sh");
        let umask = r#"case $(umask) in *77) umask 002 ;; *) umask 077 ;; esac; exec "$@""#;
        command.args(["-c", umask, "sh"]);
        for (what, words) in wrappers {
            if converse(command::new(words[0]).args(&words[1..]).arg("true"), "").is_some() {
                command.args(words);
                varied.push(what);
            } else {
                eprintln!("NOT varied: the {what}, since `{}` does not work here.", words[0]);
            }
        }
        eprintln!("Varied: {}. The copy has no .git.", varied.join(", "));

        // The tools stay where they are, though the home moves.
        let home = env::home_dir().unwrap_or_default();
        let cache = env::var_os("XDG_CACHE_HOME").map_or(home.join(".cache"), PathBuf::from);
        for (name, default) in [
            ("CARGO_HOME", home.join(".cargo")),
            ("RUSTUP_HOME", home.join(".rustup")),
            ("FERRIC_CACHE", cache.join("ferric")),
        ] {
            command.env(name, env::var_os(name).unwrap_or(OsString::from(default)));
        }
        let locale =
            if env::var("LC_ALL").is_ok_and(|now| now == "POSIX") { "C.UTF-8" } else { "POSIX" };
        command.env("HOME", self.scratch.path().join("home")).env_remove("CARGO_TARGET_DIR");
        command.envs([("TZ", "XXX-13:45"), ("LC_ALL", locale), ("LANGUAGE", "tr")]);
        command.envs([
            ("USER", "sceptic"),
            ("LOGNAME", "sceptic"),
            ("SOURCE_DATE_EPOCH", "400000000"),
        ]);
        // No certificate is valid 400 days on, and the first build has fetched every crate.
        command.envs([("CARGO_NET_OFFLINE", "true"), ("FAKETIME_DONT_FAKE_MONOTONIC", "1")]);
        let (bin, path) =
            (self.scratch.path().join("bin"), env::var_os("PATH").unwrap_or_default());
        command.env("FERRIC_TRUE_PATH", &path).env("RUSTC", bin.join("rustc"));
        command.env("PATH", [bin.into_os_string(), path].join(":".as_ref()));
        command.arg(program);
        command
    }
}

/// Fails unless a second whole build gives the files of `first`. It replays a sample of the games.
/// `included` are zips from other computers, which the first build's site offers.
pub fn whole(first: &Files, included: &Files) -> Result<()> {
    step("Second build");
    let elsewhere = Elsewhere::new(format::get(first, SOURCE)?)?;
    let games = elsewhere.scratch.path().join("ladder");
    archive::extract(&ladder::of_release(first)?, &games)?;
    let mut x = elsewhere.command(Path::new("bash"));
    x.args(["x", "dist", "--skip-gate", "--ladder-from"]).arg(games);
    let offered = first.iter().chain(included).map(|(name, bytes)| (name.clone(), bytes.clone()));
    super::lend_host_zips(&mut x, &offered.collect(), &elsewhere.scratch.path().join("zips"))?;
    command::show(x.args((Manifest::read(first)?.ladder == "full").then_some("--full")))?;
    let mut second = format::read_folder(&elsewhere.checkout.root.join("dist"))?;
    second.insert(PROVENANCE.into(), format::get(first, PROVENANCE)?.to_vec());
    compare(first, &second, &elsewhere.checkout)
}

/// The same for the images and the browser's game alone, which one copy of each builder makes twice.
pub fn images(checkout: &Checkout) -> Result<Files> {
    let mut first = super::images(checkout, &[])?.files;
    first.insert(PLAY.into(), super::page(checkout)?);
    first.insert(SOURCE.into(), super::source_zip(checkout.source()?)?);
    let elsewhere = Elsewhere::new(format::get(&first, SOURCE)?)?;
    let again = |name: &str, arguments: &[&str]| {
        // `cargo run` has just built it, beside this program.
        let tool = env::current_exe()?.with_file_name(name);
        ensure!(tool.is_file(), "{} is not there; run `./x repeat --images`", tool.display());
        command::read(elsewhere.command(&tool).args(arguments))
    };
    let listing = again("ferric-build", &["images", "--json"])?;
    let mut second = super::read_images(&elsewhere.checkout, &listing)?.files;
    second.insert(PLAY.into(), super::read_page(&elsewhere.checkout, &again("ferric-page", &[])?)?);
    second.insert(SOURCE.into(), super::source_zip(elsewhere.checkout.source()?)?);
    compare(&first, &second, &elsewhere.checkout).context("the images do not repeat")?;
    Ok(first)
}

fn compare(first: &Files, second: &Files, built_in: &Checkout) -> Result<()> {
    let names: std::collections::BTreeSet<_> = first.keys().chain(second.keys()).collect();
    let differences = names.into_iter().filter_map(|name| {
        Some(format!("{name}: {}", describe(name, first.get(name), second.get(name), built_in)?))
    });
    let differences: Vec<_> = differences.collect();
    ensure!(differences.is_empty(), "two builds of one source differ:\n{}", differences.join("\n"));
    Ok(())
}
