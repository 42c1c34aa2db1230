//! Firefox and WebKit, which take the commands of WebDriver on a loopback port: the first in its own
//! framing, Marionette, and the second over HTTP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::page::{PATIENCE, Page};

/// A command's name in Marionette, and its path in a session over HTTP.
type Order = (&'static str, &'static str);

const NAVIGATE: Order = ("Navigate", "url");
const EXECUTE: Order = ("ExecuteScript", "execute/sync");
const ACT: Order = ("PerformActions", "actions");
const RESIZE: Order = ("SetWindowRect", "window/rect");

enum Link {
    Marionette(BufReader<TcpStream>),
    /// With the path of the session.
    Http(SocketAddr, String),
}

/// Ends a process with the test.
struct Owned(Child);

impl Owned {
    fn start(command: &mut Command, folder: &Path) -> Self {
        command.env("HOME", folder).stderr(std::fs::File::create(folder.join("log")).unwrap());
        let child = command.spawn();
        Self(child.unwrap_or_else(|error| panic!("{command:?}: {error}; `./x test` installs it")))
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Driven {
    link: Link,
    processes: Vec<Owned>,
    folder: TempDir,
}

fn free_address() -> SocketAddr {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap()
}

fn connect(address: SocketAddr) -> BufReader<TcpStream> {
    let began = Instant::now();
    loop {
        match TcpStream::connect(address) {
            Ok(stream) => {
                stream.set_read_timeout(Some(PATIENCE)).unwrap();
                return BufReader::new(stream);
            }
            Err(error) => assert!(began.elapsed() < PATIENCE, "the browser did not start: {error}"),
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn read_json(stream: &mut impl Read, length: &str) -> Value {
    serde_json::from_reader(stream.take(length.trim().parse().unwrap())).unwrap()
}

fn read_frame(stream: &mut BufReader<TcpStream>) -> Value {
    let mut length = Vec::new();
    stream.read_until(b':', &mut length).unwrap();
    read_json(stream, str::from_utf8(&length).unwrap().trim_end_matches(':'))
}

fn marionette(stream: &mut BufReader<TcpStream>, name: &str, parameters: &Value) -> Value {
    let request = json!([0, 1, name, parameters]).to_string();
    write!(stream.get_mut(), "{}:{request}", request.len()).unwrap();
    let mut reply = read_frame(stream);
    assert!(reply[2].is_null(), "{request}: {reply}");
    reply[3]["value"].take()
}

fn http(address: SocketAddr, method: &str, path: &str, body: &Value) -> Value {
    let (mut stream, body) = (connect(address), body.to_string());
    let head =
        format!("{method} {path} HTTP/1.1\r\nHost: {address}\r\nContent-Length: {}", body.len());
    write!(stream.get_mut(), "{head}\r\n\r\n{body}").unwrap();
    let head =
        Vec::from_iter((&mut stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()));
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length:"));
    let mut reply = read_json(&mut stream, length.expect("the driver gave no answer"));
    assert!(head[0].contains(" 200 "), "{path} {body}: {reply}");
    reply["value"].take()
}

fn start_firefox(folder: &Path) -> (Link, Owned) {
    let (address, profile) = (free_address(), folder.join("profile"));
    let preferences = json!({
        "marionette.port": address.port(),
        "browser.download.folderList": 2,
        "browser.download.dir": folder,
        "browser.download.alwaysOpenPanel": false,
    });
    let lines = preferences.as_object().unwrap().iter();
    let lines: String =
        lines.map(|(name, value)| format!("user_pref({name:?}, {value});\n")).collect();
    std::fs::create_dir_all(&profile).unwrap();
    std::fs::write(profile.join("user.js"), lines).unwrap();
    let is_there = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let mut firefox = Command::new(["firefox"].into_iter().find(is_there).unwrap_or("firefox-esr"));
    firefox
        .args(["--headless", "--marionette", "--offline", "--no-remote", "--profile"])
        .arg(profile);
    let process = Owned::start(firefox.stdout(Stdio::null()), folder);
    let mut stream = connect(address);
    read_frame(&mut stream);
    marionette(&mut stream, "WebDriver:NewSession", &json!({}));
    (Link::Marionette(stream), process)
}

impl Driven {
    pub fn firefox() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (link, process) = start_firefox(folder.path());
        Self { link, processes: vec![process], folder }
    }

    pub fn webkit() -> Self {
        let (folder, address) = (tempfile::tempdir().unwrap(), free_address());
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]);
        let mut xvfb = Owned::start(xvfb.stdout(Stdio::piped()), folder.path());
        let display =
            BufReader::new(xvfb.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let mut driver = Command::new("WebKitWebDriver");
        driver.arg(format!("--port={}", address.port())).env("DISPLAY", format!(":{display}"));
        let driver =
            Owned::start(driver.env("WEBKIT_DISABLE_COMPOSITING_MODE", "1"), folder.path());
        let session = http(address, "POST", "/session", &json!({ "capabilities": {} }));
        let link =
            Link::Http(address, format!("/session/{}", session["sessionId"].as_str().unwrap()));
        Self { link, processes: vec![driver, xvfb], folder }
    }

    fn order(&mut self, (name, path): Order, parameters: Value) -> Value {
        match &mut self.link {
            Link::Marionette(stream) => {
                marionette(stream, &format!("WebDriver:{name}"), &parameters)
            }
            Link::Http(address, session) => {
                http(*address, "POST", &format!("{session}/{path}"), &parameters)
            }
        }
    }

    fn quit(&mut self) {
        match &mut self.link {
            Link::Marionette(stream) => {
                marionette(stream, "Marionette:Quit", &json!({}));
                self.processes[0].0.wait().unwrap();
            }
            Link::Http(address, session) => _ = http(*address, "DELETE", session, &json!({})),
        }
    }
}

impl Page for Driven {
    fn value(&mut self, script: &str) -> Value {
        let script = format!("try {{ with (window) return ({script}) }} catch {{ return null }}");
        self.order(EXECUTE, json!({ "script": script, "args": [] }))
    }

    fn open(&mut self, url: &str) {
        self.order(RESIZE, json!({ "width": 1280, "height": 950 }));
        self.order(NAVIGATE, json!({ "url": url }));
    }

    /// A driven WebKit has no store beyond its session, so there only the page is left.
    fn close(&mut self) {
        if matches!(self.link, Link::Http(..)) {
            self.value("sessionStorage.clear()");
            return self.open("about:blank");
        }
        self.quit();
        (self.link, self.processes[0]) = start_firefox(self.folder.path());
    }

    fn drag_between(&mut self, from: Value, to: Value) {
        let go =
            |at: Value| json!({ "type": "pointerMove", "x": at[0], "y": at[1], "duration": 0 });
        let button = |kind| json!({ "type": kind, "button": 0 });
        let actions = [go(from), button("pointerDown"), go(to), button("pointerUp")];
        self.order(
            ACT,
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
    }

    fn press(&mut self, keys: &str) {
        let keys = keys.split(' ').map(|key| if key == "Enter" { "\u{E006}" } else { key });
        let strokes =
            keys.flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({ "type": it, "value": key })));
        let actions = Vec::from_iter(strokes);
        self.order(
            ACT,
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }),
        );
    }

    fn downloads(&mut self) -> Option<&Path> {
        matches!(self.link, Link::Marionette(_)).then(|| self.folder.path())
    }
}

impl Drop for Driven {
    fn drop(&mut self) {
        // A browser that has failed may not answer, and that must not hide the failure.
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.quit())).ok();
    }
}
