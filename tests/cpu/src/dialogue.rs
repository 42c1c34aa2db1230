//! Talking UCI to the engine on the 6502.

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::{Sim65, Stop};

/// What a search came to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Answer {
    /// In UCI's notation; `0000` if there is none.
    pub best_move: String,
    /// As printed: `cp 17` or `mate -2`.
    pub score: String,
    /// 0 for a book move.
    pub depth: u8,
    /// Positions entered.
    pub nodes: u64,
    /// 6502 cycles from the first byte of `go` to the last of `bestmove`. 0 on the host.
    pub cycles: u64,
}

impl Answer {
    /// Reads the last `info` line with a score, and `bestmove`.
    pub fn parse(reply: &str) -> Result<Self> {
        let info = reply.lines().rfind(|line| line.contains(" score ")).unwrap_or_default();
        let words: Vec<_> = info.split(' ').collect();
        let after = |key, skip| words.iter().skip_while(|&&word| word != key).nth(skip);
        let parse = || {
            Some(Self {
                best_move: reply
                    .lines()
                    .last()?
                    .strip_prefix("bestmove ")?
                    .split(' ')
                    .next()?
                    .to_owned(),
                score: format!("{} {}", after("score", 1)?, after("score", 2)?),
                depth: after("depth", 1)?.parse().ok()?,
                nodes: after("nodes", 1)?.parse().ok()?,
                cycles: 0,
            })
        };
        parse().with_context(|| format!("a search was answered with {reply:?}"))
    }
}

/// An engine that answers each command before it reads the next.
pub trait Dialogue {
    /// Sends one or more lines, and returns all that the engine printed in reply.
    fn send(&mut self, lines: &str) -> Result<String>;

    /// 6502 cycles spent so far.
    fn cycles(&self) -> u64;

    /// Sends lines that should draw no reply, such as `position` and `setoption`.
    fn tell(&mut self, lines: &str) -> Result<()> {
        let reply = self.send(lines)?;
        ensure!(reply.is_empty(), "`{lines}` was answered with {reply:?}");
        Ok(())
    }

    /// Sends `go` with `limits`, which may be empty.
    fn go(&mut self, limits: &str) -> Result<Answer> {
        let before = self.cycles();
        let answer = Answer::parse(&self.send(&format!("go {limits}"))?)?;
        Ok(Answer { cycles: self.cycles() - before, ..answer })
    }
}

/// `ferric-sim65.bin`, of any commit, running in the rig.
#[derive(Clone)]
pub struct SimEngine {
    machine: Sim65,
    /// A reply that takes more cycles than this is taken for a hang.
    patience: u64,
}

impl SimEngine {
    /// Loads the image and runs it until it waits for its first line.
    pub fn start(image: &[u8]) -> Result<Self> {
        let mut engine = Self { machine: Sim65::load(image)?, patience: 20_000_000 };
        engine.send("").context("the image does not start")?;
        engine.patience = 100_000_000_000;
        Ok(engine)
    }

    /// The most stack that it has used.
    pub fn stack_bytes(&self) -> u16 {
        self.machine.stack_bytes()
    }

    /// The 6502 and its memory.
    pub fn machine(&self) -> &Sim65 {
        &self.machine
    }

    /// From now on, a reply that takes more cycles than this is taken for a hang.
    pub fn set_patience(&mut self, cycles: u64) {
        self.patience = cycles;
    }

    /// As [`Dialogue::send`], and tells `watch` the address and the cycles of each instruction.
    pub fn send_watched(&mut self, lines: &str, watch: impl FnMut(u16, u64)) -> Result<String> {
        self.machine.feed(lines.as_bytes());
        self.machine.feed(b"\n");
        let stop = self.machine.run_watched(self.patience, watch);
        let reply = String::from_utf8_lossy(&self.machine.take_output()).into_owned();
        match stop.with_context(|| format!("the 6502 failed on `{lines:.2000}`"))? {
            Stop::NeedsInput => Ok(reply),
            Stop::Exit(code) => bail!("the 6502 exited with {code} on `{lines:.2000}`"),
        }
    }
}

impl Dialogue for SimEngine {
    fn send(&mut self, lines: &str) -> Result<String> {
        self.send_watched(lines, |_, _| {})
    }

    fn cycles(&self) -> u64 {
        self.machine.cycles()
    }
}
