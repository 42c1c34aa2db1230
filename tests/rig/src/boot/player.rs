//! Someone at an emulator's keyboard, who holds the machine to the host's game.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use ferric_game::host::Session;
use ferric_game::probe::{KEYS, OVER, PHASE, SEED, THINKING, WAITING};

use super::self_play::DRAWS;
use super::{Emulator, Input};

/// Three minutes of the machine's time: enough to load from a 1541.
const LONGEST_WAIT: u32 = 9000;

/// The game's window for tests: see [`ferric_game::probe`].
pub type Probe = [u8; 8];

/// A running game, and every key that it has been given.
pub struct Player<E: ?Sized> {
    /// The machine.
    pub emulator: Box<E>,
    probe_address: u16,
    keys: Vec<u8>,
}

impl<E: Emulator + ?Sized> Player<E> {
    /// Waits for the game to start. `probe_address` is the program's label `ferric_probe`.
    pub fn new(emulator: Box<E>, probe_address: u16) -> Result<Self> {
        let mut player = Self { emulator, probe_address, keys: Vec::new() };
        let at_start = Session::new(0).probe();
        player.wait("start", 25, |probe| probe == at_start)?;
        Ok(player)
    }

    /// What the game reports now.
    pub fn probe(&mut self) -> Result<Probe> {
        Ok(self.emulator.read(self.probe_address, 8)?[..].try_into()?)
    }

    /// Types each key, and after each waits for Ferric's answer.
    pub fn press(&mut self, keys: impl AsRef<[u8]>) -> Result<&mut Self> {
        keys.as_ref().iter().try_for_each(|&code| self.enter(Input::Key(code)).map(drop))?;
        Ok(self)
    }

    /// Types a key, and gives the frames for which it was then Ferric's turn.
    #[doc(hidden)]
    pub fn press_and_time(&mut self, code: u8) -> Result<u32> {
        self.enter(Input::Key(code))
    }

    /// Like [`Player::press`], with the joystick.
    pub fn push(&mut self, codes: impl AsRef<[u8]>) -> Result<&mut Self> {
        codes.as_ref().iter().try_for_each(|&code| self.enter(Input::Stick(code)).map(drop))?;
        Ok(self)
    }

    /// Fails unless the host, given the same seed and keys, has the same position and message.
    /// Returns the host's game.
    pub fn agree_with_host(&mut self) -> Result<Session> {
        self.agree_with_host_after(|_| ())
    }

    /// The same for a host that is first prepared, such as by putting saves in its drive.
    pub fn agree_with_host_after(&mut self, prepare: impl FnOnce(&mut Session)) -> Result<Session> {
        let probe = self.probe()?;
        let mut host = Session::with_eight_slots(probe[SEED]);
        prepare(&mut host);
        host.press(&self.keys);
        ensure!(
            probe == host.probe(),
            "after the keys \"{}\" the machine's probe is {probe:?} and the host's {:?}; the host \
             shows\n{}",
            self.keys.escape_ascii(),
            host.probe(),
            host.panel()
        );
        Ok(host)
    }

    /// Has Ferric play a new game against itself at level 1, and fails unless it ends as on the
    /// host, which is prepared as for [`Player::agree_with_host_after`]. Returns the host's game.
    ///
    /// The machine draws the seed, so games are begun until one has so many `plies` on the host.
    pub fn play_whole_game(
        &mut self,
        plies: RangeInclusive<usize>,
        prepare: impl Fn(&mut Session),
    ) -> Result<Session> {
        self.press("p1l1")?;
        for _ in 0..DRAWS {
            // Ferric's answer to one move shows the seed.
            let mut host = self.press("nyp3e2e4")?.agree_with_host_after(&prepare)?;
            if plies.contains(&host.press("p4").moves().len()) {
                return self.press("p4")?.agree_with_host_after(prepare);
            }
        }
        bail!("none of {DRAWS} games at level 1 has {plies:?} plies")
    }

    /// Saves a screenshot, and fails if it is too plain to be the game.
    pub fn photograph(&mut self, path: &Path) -> Result<()> {
        let picture = self.emulator.screenshot()?;
        picture.save(path)?;
        ensure!(picture.colours() > 2, "{} shows no board", path.display());
        Ok(())
    }

    fn enter(&mut self, input: Input) -> Result<u32> {
        let (Input::Key(code) | Input::Stick(code)) = input;
        self.emulator.press(input)?;
        self.keys.push(code);
        let taken = self.keys.len() as u8;
        self.wait(&format!("answer {input:?}"), 5, |probe| {
            probe[KEYS] == taken && matches!(probe[PHASE], WAITING | OVER)
        })
    }

    /// Gives the frames for which it was Ferric's turn.
    fn wait(&mut self, task: &str, step: u32, is_done: impl Fn(Probe) -> bool) -> Result<u32> {
        let mut frames = 0;
        for _ in 0..LONGEST_WAIT / step {
            match self.probe()? {
                probe if is_done(probe) => return Ok(frames),
                probe if probe[PHASE] == THINKING => frames += step,
                _ => {}
            }
            self.emulator.run(step)?;
        }
        bail!("the game did not {task} in three minutes; its probe is {:?}", self.probe()?)
    }
}
