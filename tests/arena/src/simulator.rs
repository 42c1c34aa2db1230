//! The engine's 6502 image, driven as a UCI engine whose every search has a price.

use std::path::Path;

use anyhow::{Context, Result};
use ferric_cpu::{Dialogue, SimEngine};

use crate::uci::Answer;

pub(crate) fn read_image(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let image = std::fs::read(path)
        .with_context(|| format!("cannot read {name}; `./x images` builds it"))?;
    SimEngine::start(&image).with_context(|| format!("{name} is not an image for sim65"))?;
    Ok(image)
}

pub(crate) struct Simulator(SimEngine);

impl Simulator {
    /// Ready for a new game.
    pub fn start(image: &[u8], options: &[(&str, u16)]) -> Result<Self> {
        let mut engine = SimEngine::start(image)?;
        for (name, value) in options {
            engine.tell(&format!("setoption name {name} value {value}"))?;
        }
        engine.tell("ucinewgame")?;
        Ok(Self(engine))
    }

    /// The answer, and the cycles that the search took.
    pub fn search(&mut self, position: &str, limits: &str) -> Result<(Answer, u64)> {
        self.0.tell(&format!("position {position}"))?;
        let ferric_cpu::Answer { best_move, score, depth, nodes, cycles } = self.0.go(limits)?;
        let mut answer = Answer { best_move, depth: depth.into(), nodes, ..Answer::default() };
        answer.read(&format!("info score {score}"));
        Ok((answer, cycles))
    }
}
