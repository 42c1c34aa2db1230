//! A modelled machine's RAM, which refuses stray writes and watches the game's probe.

use anyhow::{Result, ensure};
use ferric_game::probe::{OVER, PHASE, THINKING, WAITING};

use super::Probe;

pub(super) struct Ram {
    cells: Vec<u8>,
    writable: Vec<bool>,
    /// The cell of the probe's phase, once the program has been unpacked.
    phase: Option<usize>,
    /// The probe as it was when it last became whole.
    pub probe: Probe,
}

impl Ram {
    /// RAM at power-on: noise, and all of it writable.
    pub fn new(cells: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(6502);
        Self {
            cells: (0..cells).map(|_| random.u8(..)).collect(),
            writable: vec![true; cells],
            phase: None,
            probe: Probe::default(),
        }
    }

    /// From now on only the `writable` cells may be written, and the probe lies at `probe`.
    pub fn guard(&mut self, writable: Vec<bool>, probe: u16) {
        (self.writable, self.phase) = (writable, Some(usize::from(probe) + PHASE));
    }

    #[inline]
    pub fn get(&self, cell: usize) -> u8 {
        self.cells[cell]
    }

    #[inline]
    pub fn set(&mut self, cell: usize, value: u8) -> Result<()> {
        ensure!(self.writable[cell], "it wrote to ${cell:04X}, outside the map");
        self.cells[cell] = value;
        if Some(cell) == self.phase && matches!(value, WAITING | THINKING | OVER) {
            self.probe = std::array::from_fn(|at| self.cells[cell - PHASE + at]);
        }
        Ok(())
    }
}
