//! Plays a ladder's games again: a sample under this runner, or a rung under fastchess.

use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::Published;
use super::published::PlayedRung;
use crate::files;
use crate::matches::{Game, Limit, Note, Pairing, Player, Seats, pool};
use crate::pgn::{Reader, Record};
use crate::uci::{Engine, EngineCommand};

/// Longer than any level takes on a slow computer, or under an emulator.
const PATIENCE: Duration = Duration::from_secs(120);

/// The engines that replay the games. Without Stockfish, its moves are taken as given.
pub(crate) struct Engines {
    pub ferric: EngineCommand,
    pub stockfish: Option<EngineCommand>,
    pub workers: usize,
}

impl PlayedRung {
    /// Searches each of Ferric's moves in a pair again.
    fn replay_ferric(&self, ferric: &Player, index: usize) -> Result<()> {
        let (pair, mut engine) = (&self.pairs[index], Engine::start(&ferric.command)?);
        engine.set_option("Seed", &ferric.seed(index).unwrap_or(0).to_string())?;
        for (game, colour) in pair.coloured_games() {
            engine.new_game()?;
            game.each_search(&pair.opening, colour, |search| {
                let answer = engine.search(search.referee.position(), "", PATIENCE)?;
                let now = (&*answer.best_move, Note(answer.score, answer.depth, answer.nodes));
                let record = &self.records[2 * index + colour as usize];
                compare_turn(record, search.referee.plies(), (search.played, search.note), now)
            })?;
        }
        Ok(())
    }

    /// Plays a pair again, with both engines.
    fn replay_both(&self, pairing: &Pairing, seats: &mut Seats, index: usize) -> Result<()> {
        let pair = &self.pairs[index];
        let again = pairing.play(seats, index, &pair.opening)?;
        for (side, (game, again)) in pair.games.iter().zip(&again.games).enumerate() {
            let first = pair.opening.moves.split_whitespace().count();
            for (ply, (old, new)) in (first..).zip(turns(game).zip(turns(again))) {
                compare_turn(&self.records[2 * index + side], ply, old, new)?;
            }
        }
        Ok(())
    }
}

/// Each move with its note, and then the end.
fn turns(game: &Game) -> impl Iterator<Item = (&str, Note)> {
    let moves = game.moves.split_whitespace().zip(game.notes.iter().copied());
    moves.chain([("the end", Note(None, 0, 0))])
}

impl Published {
    /// Replays at least `games` games in pairs, taking from each rung in turn. Returns how many.
    pub fn replay(&self, engines: &Engines, games: usize, seed: u64) -> Result<usize> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut order: Vec<_> = (0..self.rungs.len()).collect();
        random.shuffle(&mut order);
        let mut jobs = Vec::new();
        for (number, rung) in self.rungs.iter().enumerate() {
            let mut pairs: Vec<_> = (0..rung.pairs.len()).collect();
            random.shuffle(&mut pairs);
            let turns = pairs.into_iter().enumerate();
            jobs.extend(turns.map(|(turn, pair)| ((turn, order[number]), number, pair)));
        }
        jobs.sort_unstable();
        jobs.truncate(games.div_ceil(2));
        jobs.sort_unstable_by_key(|&(_, rung, pair)| (rung, pair));

        let work = |(seated, seats): &mut (usize, Seats),
                    &(_, number, index): &(_, usize, usize)| {
            let rung = &self.rungs[number];
            let ferric = Player::new(engines.ferric.clone(), Limit::Level(rung.level));
            let Some(stockfish) = &engines.stockfish else {
                return rung.replay_ferric(&ferric, index);
            };
            if std::mem::replace(seated, number) != number {
                *seats = Seats::default();
            }
            let stockfish = Player::new(stockfish.clone(), Limit::Nodes(rung.nodes));
            rung.replay_both(&Pairing::new(ferric, stockfish), seats, index)
        };
        pool(&jobs, engines.workers, work, |_, ()| Ok(ControlFlow::Continue(())))?;
        Ok(2 * jobs.len())
    }

    /// Has fastchess play the first `games` games of each rung. Returns how many it played.
    pub fn replay_under_fastchess(&self, engines: &Engines, games: usize) -> Result<usize> {
        let fastchess = ferric_command::find("fastchess")
            .context("fastchess is not on PATH; install it to use --fastchess")?;
        let stockfish = engines.stockfish.as_ref().context("fastchess needs Stockfish")?;
        let mut played = 0;
        for rung in &self.rungs {
            ensure!(
                rung.level > 1,
                "level 1 follows a seed that changes with each opening, which fastchess cannot \
                 send; choose another --level"
            );
            let pairs = games.div_ceil(2).min(rung.pairs.len());
            let folder = tempfile::tempdir()?;
            files::write(&folder.path().join("book.pgn"), &self.book.to_pgn()?)?;
            let mut command = Command::new(std::path::absolute(&fastchess)?);
            // It insists on a limit. A level stops long before this one.
            let ferric = engines.ferric.clone().option("Level", rung.level);
            for (name, engine, nodes) in
                [("ferric", &ferric, 1 << 30), ("stockfish", stockfish, rung.nodes)]
            {
                command
                    .arg("-engine")
                    .arg(format!("cmd={}", std::path::absolute(engine.program())?.display()));
                command.args([format!("name={name}"), format!("nodes={nodes}")]);
                command.args(
                    engine.options().iter().map(|(name, value)| format!("option.{name}={value}")),
                );
            }
            command.args(["-openings", "file=book.pgn", "format=pgn", "order=sequential"]);
            command.args(["-repeat", "-pgnout", "file=games.pgn"]);
            command.args([
                "-rounds",
                &pairs.to_string(),
                "-concurrency",
                &engines.workers.to_string(),
            ]);
            let output = command
                .current_dir(folder.path())
                .stdin(Stdio::null())
                .output()
                .context("cannot run fastchess")?;
            let said =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            ensure!(output.status.success(), "fastchess failed ({}):\n{said}", output.status);

            let text = files::read_text(&folder.path().join("games.pgn"))?;
            let mut again = Reader::new("fastchess's PGN", &text).collect::<Result<Vec<_>>>()?;
            ensure!(
                again.len() == 2 * pairs,
                "fastchess played {} games of {}",
                again.len(),
                2 * pairs
            );
            again.sort_by_key(|game| {
                (
                    game.tag("Round").and_then(|round| round.parse::<u32>().ok()),
                    game.tag("White") != Some("ferric"),
                )
            });
            rung.records.iter().zip(&again).try_for_each(|(game, again)| compare(game, again))?;
            played += again.len();
        }
        Ok(played)
    }
}

fn compare_turn(record: &Record, ply: usize, old: (&str, Note), new: (&str, Note)) -> Result<()> {
    let words = |(played, Note(score, depth, nodes)): (&str, Note)| {
        let score = score.map_or("no score".into(), |score| score.to_string());
        format!("{played} ({score}, depth {depth}, {nodes} nodes)")
    };
    match old {
        (played, _) if played != new.0 => Err(difference(record, ply, played, new.0)),
        // PGN keeps no note that lacks a score.
        (_, Note(Some(_), ..)) if old != new => {
            Err(difference(record, ply, &words(old), &words(new)))
        }
        _ => Ok(()),
    }
}

/// Moves and result alone, since another runner writes other comments.
fn compare(game: &Record, again: &Record) -> Result<()> {
    let words = |record: &Record| {
        record.moves.split(' ').chain([record.result()]).map(str::to_owned).collect::<Vec<_>>()
    };
    let first =
        words(game).into_iter().zip(words(again)).enumerate().find(|(_, (old, new))| old != new);
    first.map_or(Ok(()), |(ply, (old, new))| Err(difference(game, ply, &old, &new)))
}

fn difference(game: &Record, ply: usize, old: &str, new: &str) -> anyhow::Error {
    let [round, white, black] =
        ["Round", "White", "Black"].map(|name| game.tag(name).unwrap_or("?"));
    anyhow!(
        "round {round} of {white} against {black} (line {}) differs at move {} for {}: it was \
         {old}, and is now {new}",
        game.line,
        ply / 2 + 1,
        ["White", "Black"][ply % 2]
    )
}
