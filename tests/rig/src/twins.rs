//! The engine on the host, alone or beside the 6502.

use anyhow::{Result, ensure};
use ferric_uci_shared::{Output, Session, Words};

use crate::{Dialogue, SimEngine};

/// The same Rust, compiled for the host.
pub struct HostEngine(Box<Session>);

impl Default for HostEngine {
    fn default() -> Self {
        let mut session = Box::new(Session::new());
        session.new_game();
        Self(session)
    }
}

impl Dialogue for HostEngine {
    fn send(&mut self, lines: &str) -> Result<String> {
        struct Reply(String);
        impl Output for Reply {
            fn byte(&mut self, byte: u8) {
                self.0.push(byte.into());
            }
        }
        let mut reply = Reply(String::new());
        self.0.serve(&mut Words::new(lines.bytes()), &mut reply);
        Ok(reply.0)
    }

    fn cycles(&self) -> u64 {
        0
    }
}

/// The host and the 6502 side by side. It is an error for their replies to differ in one byte.
pub struct Twins {
    host: HostEngine,
    sim: SimEngine,
}

impl Twins {
    /// `image` must be built from this checkout.
    pub fn start(image: &[u8]) -> Result<Self> {
        Ok(Self { host: HostEngine::default(), sim: SimEngine::start(image)? })
    }

    /// The most stack that the 6502 has used.
    pub fn stack_bytes(&self) -> u16 {
        self.sim.stack_bytes()
    }
}

impl Dialogue for Twins {
    fn send(&mut self, lines: &str) -> Result<String> {
        let expected = self.host.send(lines)?;
        // The host's counts say how much work there is, so a hang shows within seconds.
        let counts = expected.lines().filter(|line| line.to_lowercase().contains("nodes"));
        let nodes: u64 =
            counts.filter_map(|line| line.rsplit(' ').next()?.parse::<u64>().ok()).sum();
        self.sim.set_patience(50_000_000 + 100_000 * (nodes + lines.len() as u64));
        let reply = self.sim.send(lines)?;
        ensure!(
            reply == expected,
            "host and 6502 differ on `{lines:.2000}`\nhost:\n{expected}6502:\n{reply}"
        );
        Ok(reply)
    }

    fn cycles(&self) -> u64 {
        self.sim.cycles()
    }
}
