//! A tiny checkout that can be released, and ways to run things in it.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const TOOL: &str = env!("CARGO_BIN_EXE_ferric-release");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub trait Run {
    /// Standard output, of a command that must succeed.
    fn passes(&mut self) -> String;
    /// Both outputs, of a command that must fail and say all of `words`.
    fn fails(&mut self, words: &[&str]) -> String;
    fn json(&mut self) -> Value;
}

fn outputs(command: &mut Command) -> (bool, String, String) {
    let output = command.output();
    let output =
        output.unwrap_or_else(|error| panic!("{command:?}: {error}; `./x test` installs it"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (output.status.success(), text(&output.stdout), text(&output.stderr))
}

impl Run for Command {
    #[track_caller]
    fn passes(&mut self) -> String {
        let (success, out, err) = outputs(self);
        assert!(success, "{:?} failed:\n{out}{err}", self.get_args());
        out
    }

    #[track_caller]
    fn fails(&mut self, words: &[&str]) -> String {
        let (success, out, err) = outputs(self);
        let all = out + &err;
        assert!(!success, "{:?} passed:\n{all}", self.get_args());
        assert!(!all.contains("panicked"), "{all}");
        assert_says(&all, words);
        all
    }

    #[track_caller]
    fn json(&mut self) -> Value {
        serde_json::from_str(&self.arg("--json").passes()).unwrap()
    }
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "expected {word:?} in:\n{text}");
    }
}

pub struct Project {
    scratch: TempDir,
    pub root: PathBuf,
}

impl Project {
    /// At version 1.0.0, committed, with a signing key.
    pub fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let project = Self { root: scratch.path().join("project"), scratch };
        let fixture = repository().join("release/tests/fixture");
        fs::create_dir(project.beside("bin")).unwrap();
        // Run by the shell on PATH: under Nix, faketime's library does not suit the system's. A
        // child writes it, since a file that any thread has open to write cannot be run.
        let copy = r##"{ echo "#!$(command -v sh)"; tail -n +2 "$0"; } >"$1" && chmod +x "$1""##;
        let stand_in = project.beside("stand-in");
        Command::new("sh").args(["-c", copy]).arg(fixture.join("stand-in")).arg(&stand_in).passes();
        let compilers = ["x86_64-w64-mingw32-gcc", "aarch64-linux-gnu-gcc"];
        for name in ["cargo", "rustc", "ca65", "stockfish", "ld"].into_iter().chain(compilers) {
            symlink(&stand_in, project.beside("bin").join(name)).unwrap();
        }
        project.write("x", fs::read(fixture.join("stand-in")).unwrap());
        project
            .write("tests/arena/strength.json", fs::read(fixture.join("strength.json")).unwrap());
        let anchor = ["tests/arena/anchor/list.toml", "tests/arena/anchor/games.pgn"];
        for name in
            ["pins.toml", ".gitignore", "LICENSE-MIT", "LICENSE-APACHE"].iter().chain(&anchor)
        {
            project.write(name, fs::read(repository().join(name)).unwrap());
        }
        project.write("README.md", "# Fixture\n\n<!-- ladder -->\n<!-- /ladder -->\n\nThe end.\n");
        project.write("frontends/c64/Cargo.toml", "a board");
        project.write(
            "Cargo.lock",
            "#\n[[package]]\nname = 'lib'\nversion = '2.0.0'\nchecksum = 'c0ffee'\n",
        );
        project.write("vendor/lib/LICENSE", "Copyright the library's author");
        project.write("vendor/lib/c/inner/LICENSE", "Copyright the bundled code's author");
        project.write("engine/weights", "weights");
        project.write("engine/elo", "34.9");
        project.set_version("1.0.0");
        project.git(&["init", "-q", "-b", "main"]).passes();
        project.commit();
        project.make_key("maintainer");
        project
    }

    /// With its pictures and figures current, as a maintainer would leave it before a release.
    pub fn ready() -> Self {
        let project = Self::new();
        project.prepare("1.0.0");
        project
    }

    /// With a signed release in `dist`.
    pub fn released() -> Self {
        let project = Self::ready();
        project.tool(&["release", "1.0.0"]).passes();
        project
    }

    pub fn prepare(&self, version: &str) {
        self.tool(&["prepare", version]).passes();
        self.git(&["commit", "-qam", "Prepare"]).passes();
    }

    pub fn set_version(&self, version: &str) {
        self.write("Cargo.toml", format!("[workspace.package]\nversion = \"{version}\"\n"));
        self.write(
            "CHANGELOG.md",
            format!("# Changes\n\n## {version}\n\n- News of {version}.\n\n## 0.9.0\n\n- Stale.\n"),
        );
    }

    /// By stock minisign. Returns the path of the secret key; the public one ends in `.pub`.
    pub fn make_key(&self, name: &str) -> PathBuf {
        let secret = self.beside(&format!("{name}.key"));
        let mut minisign = Command::new("minisign");
        minisign
            .args(["-G", "-W", "-s"])
            .arg(&secret)
            .arg("-p")
            .arg(secret.with_extension("pub"))
            .passes();
        secret
    }

    /// A path outside the checkout.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        ferric_files::write_atomically(self.root.join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    pub fn dist(&self) -> BTreeMap<String, Vec<u8>> {
        let read = |entry: std::io::Result<fs::DirEntry>| {
            let entry = entry.unwrap();
            (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
        };
        fs::read_dir(self.root.join("dist")).unwrap().map(read).collect()
    }

    /// The calls of cargo since this was last asked.
    pub fn calls(&self) -> String {
        let calls = fs::read_to_string(self.beside("log")).unwrap();
        fs::remove_file(self.beside("log")).unwrap();
        calls
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        let path = format!("{}:{}", self.beside("bin").display(), std::env::var("PATH").unwrap());
        command.args(arguments).current_dir(&self.root).env("PATH", path);
        command.env("FIXTURE_TOOL", TOOL).env("FIXTURE_LOG", self.beside("log"));
        command.env("FERRIC_KEY_FILE", self.beside("maintainer.key"));
        command
            .env_remove("FERRIC_STOCKFISH")
            .env_remove("FERRIC_TOKEN")
            .env_remove("GITHUB_ACTIONS")
            .env("NO_PROXY", "*");
        command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_SYSTEM", "/dev/null")]);
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Fixture");
            command.env(format!("GIT_{role}_EMAIL"), "fixture@example.invalid");
        }
        // Loopback servers need no certificates, and loading them is most of a run's time.
        command.env("SSL_CERT_FILE", "/dev/null").env_remove("SSL_CERT_DIR");
        command
    }

    pub fn tool(&self, arguments: &[&str]) -> Command {
        self.command(TOOL, arguments)
    }

    pub fn git(&self, arguments: &[&str]) -> Command {
        self.command("git", arguments)
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"]).passes().trim().to_owned()
    }

    pub fn commit(&self) {
        self.git(&["add", "-A"]).passes();
        self.git(&["commit", "-qm", "Change"]).passes();
    }
}
