//! `ferric import`: a game or a position, put on a disk image as its newest save.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ferric_disk::store::{Store, read_at_most};
use ferric_game::saved::{new_save, order};
use ferric_pgn::{Games, Sheet};

/// What to import, and where to.
#[derive(Debug, clap::Args)]
pub(crate) struct Import {
    /// A file of PGN games, or of FEN positions
    file: PathBuf,
    /// A disk image of Ferric's, or the game's folder on an SD card. It is changed in place.
    image: PathBuf,
    /// Which game or position of the file, counted from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// If the disk has no free slot, write over its oldest save
    #[arg(long)]
    replace: bool,
}

impl Import {
    /// Changes the image, unless there is an error.
    pub fn run(&self) -> Result<()> {
        let (file, image) = (self.file.display(), self.image.display());
        let sheet = self.read().with_context(|| format!("cannot import {file}"))?;
        sheet.caution.iter().for_each(|caution| eprintln!("note: {file}: {caution}"));
        self.write(sheet).with_context(|| format!("cannot put {file} on {image}"))
    }

    fn read(&self) -> Result<Sheet> {
        let games = Games::decode(&read_at_most(&self.file, Games::LARGEST + 1)?)?;
        let count = games.count();
        ensure!(
            count == 1 || self.game.is_some(),
            "it holds {count} games; choose one with --game"
        );
        Ok(games.get(self.game.map_or(0, |number| number.get() - 1))?)
    }

    fn write(&self, sheet: Sheet) -> Result<()> {
        let store = Store::open(&self.image)?;
        let slots = store.slots()?;
        let free = slots.iter().position(|slot| slot.as_ref().is_some_and(Vec::is_empty));
        let slots = Vec::from_iter(slots.into_iter().map(Option::unwrap_or_default));
        let oldest = || order(&slots).pop().or(Some(0)).filter(|_| self.replace);
        let slot = free.or_else(oldest).context(
            "the disk has no free slot; keep its saves with `ferric export --all`, and add --replace",
        )?;
        Ok(store.write(slot, &new_save(sheet, &slots)?)?)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::export::{Saves, export, export_saves};

    fn disks() -> [Vec<u8>; 5] {
        let volume = ferric_disk::prodos_volume(&[1], &[2; 9000]).unwrap();
        let (d64, d81) = (ferric_disk::d64(&[2; 9000]), ferric_disk::d81(&[2; 9000]));
        let atr = ferric_disk::atr(&[1], &[2; 9000]);
        [ferric_disk::dos_order(&volume), volume, d64.unwrap(), d81.unwrap(), atr.unwrap()]
    }

    fn import(
        image: &std::path::Path,
        text: &str,
        game: usize,
        replace: bool,
    ) -> Result<(), String> {
        let (file, game) = (image.with_extension("pgn"), NonZeroUsize::new(game));
        fs::write(&file, text).unwrap();
        Import { file, image: image.into(), game, replace }.run().map_err(|it| format!("{it:#}"))
    }

    #[test]
    fn each_kind_of_disk_takes_eight_games_and_a_ninth_only_when_told() {
        const POSITION: &str = "r3k3/8/8/3pP3/8/8/8/4K2R w Kq d6 0 30";
        let folder = tempfile::tempdir().unwrap();
        let image = folder.path().join("disk");
        for disk in disks() {
            fs::write(&image, disk).unwrap();
            import(&image, "1. e4 e5 *\n\n1. d4 {!} d5 2. c4 *", 2, false).unwrap();
            assert!(export(&image).unwrap().ends_with("1. d4 d5 2. c4 *\n\n"));
            import(&image, POSITION, 0, false).unwrap();
            assert!(export(&image).unwrap().contains(POSITION));
            assert!(export_saves(&image, Saves::All).unwrap().ends_with("2. c4 *\n\n"));

            (0..6).for_each(|_| import(&image, "1. b3 *", 0, false).unwrap());
            let before = fs::read(&image).unwrap();
            assert!(import(&image, "1. f4 *", 0, false).unwrap_err().contains("--replace"));
            assert!(fs::read(&image).unwrap() == before);
            import(&image, "1. f4 *", 0, true).unwrap();
            let list = export_saves(&image, Saves::List).unwrap();
            assert!(list.starts_with("1: Ferric, level 3 v Player, 1 ply, *\n"), "{list}");
            assert!(list.ends_with("8: Player v Ferric, level 3, 0 plies, *\n"), "{list}");
            assert!(export(&image).unwrap().ends_with("1. f4 *\n\n"));
        }
    }

    #[test]
    fn a_folder_takes_saves_only_beside_the_game_and_its_names_have_no_case() {
        let root = tempfile::tempdir().unwrap();
        let card = root.path().join("card");
        fs::create_dir(&card).unwrap();
        assert!(import(&card, "1. e4 *", 0, false).unwrap_err().contains("neither"));
        fs::write(card.join("ferric-x16.prg"), []).unwrap();
        assert!(format!("{:#}", export(&card).unwrap_err()).contains("no saved game"));
        import(&card, "1. e4 *", 0, false).unwrap();
        fs::rename(card.join("FERRIC.SAV0"), card.join("ferric.sav0")).unwrap();
        import(&card, "1. d4 *", 0, false).unwrap();
        assert!(export(&card).unwrap().ends_with("1. d4 *\n\n"));
        assert!(export_saves(&card, Saves::All).unwrap().ends_with("1. e4 *\n\n"));
        assert!(export(&card.join("FERRIC.SAV1")).unwrap().ends_with("1. d4 *\n\n"));
    }

    #[test]
    fn what_cannot_be_imported_gets_its_cause_and_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let image = folder.path().join("disk");
        let [disk, ..] = disks();
        fs::write(&image, &disk).unwrap();
        let long = "Nf3 Nf6 Ng1 Ng8 ".repeat(129);
        for (text, cause) in [("1. e4 * 1. d4 *", "--game"), ("1. e5 *", "e5"), (&long, "512")] {
            let error = import(&image, text, 0, false).unwrap_err();
            assert!(error.contains("disk.pgn") && error.contains(cause), "{error}");
        }
        assert!(fs::read(&image).unwrap() == disk);
    }
}
