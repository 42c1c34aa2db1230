//! `publish`, `verify` and `reproduce` against a real Gitea on loopback.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use reqwest::blocking::Client;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{Project, Run, assert_says};

const NOBODY: u32 = 65534;

struct Gitea {
    server: Child,
    url: String,
    token: String,
    _home: TempDir,
}

fn installed_gitea() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    let mut programs = std::env::split_paths(&path).map(|folder| folder.join("gitea"));
    programs
        .find(|program| program.is_file())
        .expect("gitea is not on PATH; `./x test` installs it")
}

/// Gitea refuses to run as root. Any other user may be unable to reach root's copy of it.
fn gitea(home: &Path, arguments: &str) -> Command {
    let mut program = installed_gitea();
    let is_root = fs::metadata(home).unwrap().uid() == NOBODY;
    if is_root {
        if !home.join("gitea").exists() {
            Command::new("cp").arg(program).arg(home.join("gitea")).passes();
        }
        program = home.join("gitea");
    }
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).arg("--config").arg(home.join("app.ini"));
    command.current_dir(home).env("HOME", home).env("GITEA_WORK_DIR", home);
    if is_root {
        command.uid(NOBODY).gid(NOBODY).env("USER", "nobody");
    }
    command
}

impl Gitea {
    fn start() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let (url, port) = (format!("http://{address}"), address.port());
        let settings = format!(
            "[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = {url}/\n\
             OFFLINE_MODE = true\nDISABLE_SSH = true\n\
             [database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\n\
             [cron.update_checker]\nENABLED = false\n"
        );
        fs::write(home.join("app.ini"), settings).unwrap();
        if fs::metadata(home).unwrap().uid() == 0 {
            for path in [home, &home.join("app.ini")] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        gitea(home, "migrate").passes();
        let user = "admin user create --username o --email o@example.invalid --random-password";
        gitea(home, user).arg("--must-change-password=false").passes();
        let token = gitea(home, "admin user generate-access-token --username o --scopes all --raw")
            .passes();
        let token = token.lines().last().unwrap().to_owned();
        let server = gitea(home, "web").stdout(Stdio::null()).spawn().unwrap();
        let gitea = Self { server, url, token, _home: scratch };
        let is_up = |_| {
            std::thread::sleep(Duration::from_millis(100));
            TcpStream::connect(address).is_ok()
        };
        assert!((0..1200).any(is_up), "Gitea did not start");
        gitea
    }

    fn call(&self, method: &str, path: &str, body: Value) -> Value {
        let client = Client::builder().no_proxy().build().unwrap();
        let request =
            client.request(method.parse().unwrap(), format!("{}/api/v1/{path}", self.url));
        let request = request.bearer_auth(&self.token).header("Content-Type", "application/json");
        let response = request.body(body.to_string()).send().unwrap().error_for_status().unwrap();
        serde_json::from_slice(&response.bytes().unwrap()).unwrap()
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
fn a_release_is_published_and_verified_by_url() {
    let (project, gitea) = (Project::released(), Gitea::start());
    gitea.call("POST", "user/repos", json!({ "name": "r" }));
    let repository = format!("{}/o/r", gitea.url);
    let publish = || {
        let mut publish = project.tool(&["publish", "--to", &repository]);
        publish.env("FERRIC_TOKEN", &gitea.token);
        publish
    };
    publish().fails(&["git push REMOTE v1.0.0"]);
    let header = format!("http.extraHeader=Authorization: Bearer {}", gitea.token);
    let push = |what| project.git(&["-c", &header, "push", "-q", &repository, what]).passes();
    push("v1.0.0");
    let refusal = publish().fails(&["push the branch"]);
    assert!(!refusal.contains("again"), "{refusal}");
    push("main");
    // At once, while Gitea is still digesting the push.
    let url = format!("{repository}/releases/tag/v1.0.0");
    let first = publish().json();
    assert_eq!((first["url"].as_str(), first["already"].as_bool()), (Some(&*url), Some(false)));

    // What a clumsier run might have left: a draft, with one name twice.
    let id = gitea.call("GET", "repos/o/r/releases/latest", Value::Null)["id"].clone();
    gitea.call("PATCH", &format!("repos/o/r/releases/{id}"), json!({ "draft": true }));
    let assets = format!("repos/o/r/releases/{id}/assets");
    gitea.call("POST", &format!("{assets}?name=games.zip"), json!("stump"));
    project.tool(&["verify", &url]).fails(&["no such public release"]);

    assert_eq!(publish().json()["already"], false);
    assert_eq!(publish().json()["already"], true);
    let releases = gitea.call("GET", "repos/o/r/releases", Value::Null);
    assert_eq!(releases.as_array().unwrap().len(), 1);
    assert_eq!(releases[0]["assets"].as_array().unwrap().len(), project.dist().len());
    assert_says(releases[0]["body"].as_str().unwrap(), &["News of 1.0.0"]);

    project.tool(&["verify", &url, "--public-key", "../maintainer.pub"]).passes();
    project.tool(&["reproduce", &format!("{repository}/releases/latest")]).passes();

    // One stranger's attestation comes through the maintainer, and one through the repository.
    for (name, folder) in [("first", "dist"), ("second", "release/attestations/v1.0.0")] {
        let key = project.make_key(name);
        project
            .tool(&["reproduce", &url, "--sample", "1", "--out", folder, "--attest"])
            .arg(key)
            .passes();
    }
    assert_eq!(publish().json()["already"], true);
    assert_eq!(project.tool(&["verify", &url]).json()["attestations"], 1);
    project.commit();
    push("main");
    assert_eq!(project.tool(&["verify", &url]).json()["attestations"], 2);

    gitea.call("POST", &format!("{assets}?name=more.zip"), json!("more"));
    project.tool(&["verify", &url]).fails(&["\"more.zip\" is extra"]);
}
