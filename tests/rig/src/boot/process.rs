//! An emulator's process: kept from the user's settings, and quoted when it fails.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

/// The longest wait for any one answer. It only catches a hang, so it allows for a busy host.
pub(super) const PATIENCE: Duration = Duration::from_secs(180);

/// How many lines of output an error quotes.
const QUOTED_LINES: usize = 8;

/// The first of `names` that is on PATH, or in Debian's folder for games.
pub(super) fn find(names: &[&str]) -> Result<PathBuf> {
    names.iter().find_map(|name| ferric_command::find(name)).with_context(|| {
        format!("{} is not on PATH; `./x boot` installs it, or names what to install", names[0])
    })
}

/// A command that runs in `folder` and finds none of the user's settings or displays.
pub(super) fn command(names: &[&str], folder: &Path) -> Result<Command> {
    let mut command = Command::new(find(names)?);
    command.current_dir(folder).env("HOME", folder);
    for name in ["DISPLAY", "WAYLAND_DISPLAY"] {
        command.env_remove(name);
    }
    for name in ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"] {
        command.env(name, folder);
    }
    command.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
    Ok(command)
}

/// An X server of our own, for an emulator that needs a window, and the name of its display.
pub(super) fn display(folder: &Path, size: &str) -> Result<(Process, String)> {
    let mut xvfb = command(&["Xvfb"], folder)?;
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", size, "-extension", "GLX"]);
    let mut xvfb = Process::start(xvfb)?;
    loop {
        if let Ok(number) = xvfb.expect("")?.parse::<u32>() {
            return Ok((xvfb, format!(":{number}")));
        }
    }
}

pub(super) struct Process {
    name: String,
    running: ferric_process::Process,
    recent: VecDeque<String>,
}

impl Process {
    pub fn start(mut command: Command) -> Result<Self> {
        #[cfg(target_os = "linux")]
        end_with_this_thread(&mut command);
        let running = ferric_process::Process::start_logging(&mut command)
            .map_err(|error| ferric_command::why_not_started(&command, error))?;
        let name = command.get_program().display().to_string();
        Ok(Self { name, running, recent: VecDeque::new() })
    }

    pub fn send(&mut self, text: &str) -> Result<()> {
        self.running.send(text).map_err(|failure| self.failure(failure))
    }

    /// Reads up to a line that holds `marker`, and returns what follows the marker.
    pub fn expect(&mut self, marker: &str) -> Result<String> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.running.read_line(deadline).map(Cow::into_owned);
            let line = line.map_err(|failure| self.failure(failure))?;
            match line.split_once(marker) {
                Some((_, rest)) => return Ok(rest.trim().to_owned()),
                None => self.remember(line),
            }
        }
    }

    /// Tries `attempt` until it gives something, for as long as the process lives.
    pub fn poll<T>(&mut self, mut attempt: impl FnMut() -> Option<T>) -> Result<T> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            if let Some(found) = attempt() {
                return Ok(found);
            }
            if self.running.has_ended() {
                return Err(self.failure("ended early"));
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        Err(self.failure("did not answer"))
    }

    /// Waits for the end that has been asked for.
    pub fn wait(&mut self) -> Result<()> {
        let ended = self.running.finish(Instant::now() + PATIENCE);
        ended.map(drop).map_err(|_| self.failure("did not end"))
    }

    /// Passes over the output so far. A program whose output piles up unread is held up in the end.
    pub fn skim(&mut self) {
        self.running.take_unread().lines().for_each(|line| self.remember(line.to_owned()));
    }

    /// An error that quotes the last of the output.
    pub fn failure(&mut self, what: impl Display) -> anyhow::Error {
        self.skim();
        anyhow!("{} {what}. It last said:\n{}", self.name, self.recent.make_contiguous().join("\n"))
    }

    fn remember(&mut self, line: String) {
        if self.recent.len() == QUOTED_LINES {
            self.recent.pop_front();
        }
        self.recent.push_back(line);
    }
}

/// A test run that is killed drops nothing, and would leave an emulator spinning.
#[cfg(target_os = "linux")]
fn end_with_this_thread(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}
