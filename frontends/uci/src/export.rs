//! `ferric export`: the game that was saved on a disk image, as PGN.

use std::path::Path;

use anyhow::{Context, Result};
use ferric_core::Engine;
use ferric_disk::store::Store;
use ferric_game::saved::SavedGame;
use ferric_pgn::{Entry, Sheet, san};

/// What to print of a disk's saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "program"), expect(dead_code))]
pub(crate) enum Saves {
    /// The newest, as PGN.
    Newest,
    /// Each as PGN, newest first.
    All,
    /// A line for each, newest first.
    List,
}

/// The newest sound save on a disk image, or in a folder, as PGN.
pub fn export(image: &Path) -> Result<String> {
    export_saves(image, Saves::Newest)
}

/// Sound saves on a disk image.
pub(crate) fn export_saves(image: &Path, wanted: Saves) -> Result<String> {
    let read = || -> Result<String> {
        let store = Store::open(image)?;
        let games = SavedGame::all(&store.saves()?)?;
        if games[0].other_is_damaged || store.slots()?.contains(&None) {
            eprintln!("warning: {}: one save is damaged, and may be the newest", image.display());
        }
        match wanted {
            Saves::Newest => pgn(&games[0]),
            Saves::All => games.iter().map(pgn).collect(),
            Saves::List => Ok((1..).zip(&games).map(line).collect()),
        }
    };
    read().with_context(|| format!("cannot export {}", image.display()))
}

fn line((number, game): (u8, &SavedGame)) -> String {
    let ([white, black], plies) = (&game.players, game.moves.len());
    let unit = if plies == 1 { "ply" } else { "plies" };
    format!("{number}: {white} v {black}, {plies} {unit}, {}\n", game.result)
}

fn pgn(game: &SavedGame) -> Result<String> {
    let mut engine = Box::new(Engine::new());
    engine.new_game();
    engine.set_fen(game.fen.as_bytes())?;
    let mut sheet = Sheet::new(game.fen.clone());
    sheet.set_tag("White", &game.players[0]);
    sheet.set_tag("Black", &game.players[1]);
    sheet.result = game.result;
    for uci in &game.moves {
        let played = engine.parse_move(uci.as_bytes())?;
        let san = san(&mut engine, played).with_context(|| format!("{uci} is not legal"))?;
        sheet.moves.push(Entry { played, san, notes: Vec::new() });
    }
    if let Some(reason) = game.reason {
        sheet.annotate(format!("{{{reason}}}"));
    }
    Ok(sheet.to_string())
}

#[cfg(test)]
mod tests {
    use ferric_game::host::Session;

    use super::*;

    fn exported(keys: &str) -> String {
        let mut session = Session::new(0);
        let slots = session.press(keys).press("s").drive().slots.clone();
        pgn(&SavedGame::newest(&Vec::from_iter(slots.into_iter().flatten())).unwrap()).unwrap()
    }

    #[test]
    fn a_finished_game_has_the_seven_tags_its_moves_and_its_result() {
        assert_eq!(
            exported("p1f2f3e7e5g2g4d8h4"),
            "[Event \"Ferric game\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"-\"]\n\
             [White \"Player\"]\n[Black \"Player\"]\n[Result \"0-1\"]\n\n\
             1. f3 e5 2. g4 Qh4# {Black mates} 0-1\n\n"
        );
    }

    #[test]
    fn a_set_up_game_has_its_fen_and_may_start_with_black() {
        let pgn = exported("p1imce1kh1rb7pe8okmle8d7b7b8n");
        assert!(pgn.contains("[FEN \"4k3/1P6/8/8/8/8/8/4K2R b K - 0 1\"]\n[SetUp \"1\"]"), "{pgn}");
        assert!(pgn.ends_with("1... Kd7 2. b8=N+ *\n\n"), "{pgn}");
    }

    #[test]
    fn a_long_game_is_wrapped_and_names_the_level() {
        let pgn = exported("l1p4");
        assert!(pgn.contains("[White \"Ferric, level 1\"]"), "{pgn}");
        assert!(pgn.lines().count() > 11 && pgn.lines().all(|line| line.len() < 80), "{pgn}");
    }

    #[test]
    fn a_file_without_a_game_is_named_with_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let fresh = ferric_disk::d64(b"\x01\x08").unwrap();
        for (bytes, cause) in [(&fresh[..], "no saved game"), (b"PK\x03\x04", "not a disk image")] {
            let path = folder.path().join("game.d64");
            std::fs::write(&path, bytes).unwrap();
            let error = format!("{:#}", export(&path).unwrap_err());
            assert!(error.contains("game.d64") && error.contains(cause), "{error}");
        }
    }
}
