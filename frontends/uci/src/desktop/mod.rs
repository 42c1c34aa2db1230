//! The desktop profile: its engine, built only once it is wanted, and the game that it searches.

mod go;
pub(crate) mod perft;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use cozy_chess::util::parse_uci_move;
use ferric_desktop::{DEFAULT_HASH, Engine, Evaluation, Game, Network, Tablebases};

use crate::heard::Heard;
use crate::position::board_of;
use crate::printer::Printer;

pub(crate) struct Desktop {
    engine: Option<Engine>,
    /// The sizes that the options ask for.
    pub(crate) hash: u16,
    pub(crate) threads: u16,
    /// The size that the engine's table has.
    hash_in_use: u16,
    is_classical: bool,
    network: Option<Arc<Network>>,
}

impl Default for Desktop {
    fn default() -> Self {
        Self {
            engine: None,
            hash: DEFAULT_HASH as u16,
            threads: 1,
            hash_in_use: DEFAULT_HASH as u16,
            is_classical: false,
            network: None,
        }
    }
}

impl Desktop {
    pub(crate) fn engine(&mut self) -> &mut Engine {
        self.engine.get_or_insert_with(Engine::new)
    }

    pub(crate) fn new_game(&mut self) {
        self.engine.iter_mut().for_each(Engine::new_game);
    }

    /// Gives the engine the table and the threads that the options ask for, as far as there is room.
    pub(crate) fn apply_sizes(&mut self, out: &mut Printer) {
        let (hash, threads) = (self.hash, self.threads);
        if hash != self.hash_in_use {
            match self.engine().set_hash(hash.into()) {
                Ok(()) => self.hash_in_use = hash,
                Err(error) => writeln!(out, "info string Hash is unchanged: {error}"),
            }
            self.hash = self.hash_in_use;
        }
        if let Err(error) = self.engine().set_threads(threads.into()) {
            writeln!(out, "info string cannot start all {threads} threads: {error}");
        }
    }

    pub(crate) fn set_classical(&mut self, is_classical: bool) {
        self.is_classical = is_classical;
        self.apply_evaluation();
    }

    /// Reads a network, or with no path returns to the built-in one.
    pub(crate) fn set_network(&mut self, path: Option<&Path>) -> Result<()> {
        let read = |path| Network::read(path).with_context(|| format!("cannot use {path:?}"));
        self.network = path.map(read).transpose()?.map(Arc::new);
        self.apply_evaluation();
        Ok(())
    }

    fn apply_evaluation(&mut self) {
        let evaluation = if self.is_classical {
            Evaluation::Classical
        } else {
            Evaluation::Network(self.network.clone().unwrap_or_else(Network::built_in))
        };
        self.engine().set_evaluation(evaluation);
    }

    /// Opens the tablebases in `folders`, or with none closes them. After an error there are none.
    pub(crate) fn set_tablebases(&mut self, folders: Option<&str>, out: &mut Printer) {
        self.engine().set_tablebases(None);
        match folders.map(Tablebases::open) {
            Some(Ok(tables)) => {
                writeln!(out, "info string tablebases of up to {} pieces", tables.most_pieces());
                self.engine().set_tablebases(Some(tables));
            }
            Some(Err(cause)) => writeln!(out, "info string SyzygyPath is not used: {cause}"),
            None => {}
        }
    }
}

/// The game that led to the session's `position`. It has no history if cozy-chess refuses its start.
pub(crate) fn game_of(position: &ferric_core::Engine, heard: &Heard) -> Result<Game> {
    let alone = || board_of(&ferric_pgn::fen(position)).map(Game::new);
    replay(heard).or_else(alone).context("no game could reach this position")
}

fn replay(heard: &Heard) -> Option<Game> {
    let mut game = Game::new(board_of(&heard.first_fen)?);
    for played in &heard.moves {
        game.play(parse_uci_move(game.board(), &played.to_string()).ok()?).ok()?;
    }
    Some(game)
}
