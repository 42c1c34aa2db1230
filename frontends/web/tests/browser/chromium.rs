//! Headless Chromium, spoken to over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::page::{PATIENCE, Page};

/// Chromium reads descriptor 3 and writes 4. As root it starts only without its sandbox.
const LAUNCH: &str = r#"[ "$(id -u)" != 0 ] || set -- "$@" --no-sandbox
    exec "${FERRIC_CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >&2"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
                     --disable-background-networking --disable-component-update --disable-sync \
                     --disable-dev-shm-usage --disable-extensions";

pub struct Chromium {
    child: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u32,
    /// All that the page has reported unasked.
    pub events: Vec<Value>,
    pub folder: Rc<TempDir>,
}

impl Chromium {
    pub fn start() -> Self {
        Self::start_in(Rc::new(tempfile::tempdir().unwrap()))
    }

    fn start_in(folder: Rc<TempDir>) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", LAUNCH, "sh"]).args(FLAGS.split(' '));
        shell.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        shell.stderr(std::fs::File::create(folder.path().join("log")).unwrap());
        let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            for message in output.split(0).map_while(Result::ok) {
                sender.send(serde_json::from_slice(&message).unwrap()).ok();
            }
        });

        let mut browser = Self { child, messages, session: None, calls: 0, events: vec![], folder };
        browser.new_tab();
        browser
    }

    /// Opens a tab, and speaks to that. Gives what [`Chromium::swap_tab`] takes to go back.
    pub fn new_tab(&mut self) -> Option<Value> {
        let before = self.session.take();
        let target =
            self.call("Target.createTarget", json!({ "url": "about:blank", "newWindow": true }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        self.session = Some(self.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Network", "Runtime", "Log"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
        self.screen(1280, 800);
        before
    }

    pub fn swap_tab(&mut self, other: &mut Option<Value>) {
        std::mem::swap(&mut self.session, other);
    }

    /// A small one is a phone's.
    pub fn screen(&mut self, width: u32, height: u32) {
        let is_phone = width.min(height) < 500;
        let screen = json!({
            "width": width, "height": height, "deviceScaleFactor": 1 + u8::from(is_phone), "mobile": is_phone,
        });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": is_phone }));
        self.wait("innerWidth == document.documentElement.scrollWidth && innerWidth", width);
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        // If Chromium has gone, the wait below says why.
        self.child.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).ok();
        loop {
            let Ok(mut message) = self.messages.recv_timeout(PATIENCE) else {
                let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap();
                panic!("Chromium did not answer {method}; `./x test` installs it.\n{log}");
            };
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{request}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// Calls a method that loads a page, and waits until that has.
    pub fn navigate(&mut self, method: &str, parameters: Value) {
        let loads =
            |it: &Self| it.events.iter().filter(|it| it["method"] == "Page.loadEventFired").count();
        let before = loads(self);
        self.call(method, parameters);
        while loads(self) == before {
            self.events.push(self.messages.recv_timeout(PATIENCE).expect("the page did not load"));
        }
    }

    pub fn tap(&mut self, selector: &str) {
        let at = self.middle(selector);
        for (kind, points) in
            [("touchStart", json!([{ "x": at[0], "y": at[1] }])), ("touchEnd", json!([]))]
        {
            self.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
        }
    }

    fn quit(&mut self) {
        // It ends when its pipe closes, and takes its helpers with it.
        drop(self.child.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(20)).is_ok() {}
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Page for Chromium {
    fn value(&mut self, script: &str) -> Value {
        let mut reply =
            self.call("Runtime.evaluate", json!({ "expression": script, "returnByValue": true }));
        reply["result"]["value"].take()
    }

    fn open(&mut self, url: &str) {
        self.navigate("Page.navigate", json!({ "url": url }));
    }

    fn close(&mut self) {
        self.quit();
        *self = Self::start_in(self.folder.clone());
    }

    fn drag_between(&mut self, from: Value, to: Value) {
        for (kind, at) in [("mousePressed", &from), ("mouseMoved", &to), ("mouseReleased", &to)] {
            let event =
                json!({ "type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn downloads(&mut self) -> Option<&Path> {
        let behaviour = json!({ "behavior": "allow", "downloadPath": self.folder.path() });
        self.call("Page.setDownloadBehavior", behaviour);
        Some(self.folder.path())
    }

    fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let text = if key == "Enter" {
                "\r"
            } else if key.len() == 1 {
                key
            } else {
                ""
            };
            for kind in ["keyDown", "keyUp"] {
                self.call(
                    "Input.dispatchKeyEvent",
                    json!({ "type": kind, "key": key, "text": text }),
                );
            }
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.quit();
    }
}
