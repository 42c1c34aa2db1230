//! Shares pairs out among workers and shards, and records them as they finish.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::game::Seats;
use super::prefix::Prefix;
use super::{Journal, Pair, Pairing, Run};
use crate::book::{Book, Opening};
use crate::files;
use crate::stats::Sprt;

/// Part I of N, counted from 1. It plays every Nth pair.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let shard = numbers.filter(|(index, count)| (1..=*count).contains(index));
        let (index, count) = shard.context("write I/N with I from 1 to N, as in 1/3")?;
        Ok(Self { index, count })
    }
}

/// How a run's work is shared out and saved. None of it changes a result.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Schedule {
    /// Games played at once [default: one a core]
    #[arg(long, visible_alias = "concurrency", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    pub workers: Option<u16>,
    /// Keep finished pairs in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    pub journal: Option<PathBuf>,
    /// Play only part I of N, into the journal; `merge` joins the parts
    #[arg(long, value_name = "I/N", requires = "journal")]
    pub shard: Option<Shard>,
}

/// The number asked for, or one for each core.
pub(crate) fn workers(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// Work done on a pair, given its index, by the worker that played it.
pub(crate) type Finisher<'a> = &'a (dyn Fn(usize, &mut Pair) -> Result<()> + Sync);

/// One match of a run.
pub(crate) struct Section<'a> {
    pub title: &'a str,
    pub pairing: &'a Pairing,
    pub openings: &'a [Opening],
    pub pairs: usize,
    pub sprt: Option<Sprt>,
    pub finisher: Option<Finisher<'a>>,
}

impl<'a> Section<'a> {
    pub fn new(title: &'a str, pairing: &'a Pairing, book: &'a Book, pairs: usize) -> Result<Self> {
        let openings = book.openings.len();
        ensure!(
            pairs <= openings || !pairing.players.iter().all(|player| player.limit.repeats()),
            "{} has {openings} different openings, too few for {pairs} pairs: at fixed nodes, \
             replayed games carry no information. Play at most {openings} pairs, or use a larger \
             book (`ferric-arena book` makes one)",
            book.name
        );
        Ok(Self { title, pairing, openings: &book.openings, pairs, sprt: None, finisher: None })
    }
}

pub(crate) struct Runner<'a> {
    journal: Journal,
    schedule: &'a Schedule,
    /// A journal that nobody named. It lasts only until the run ends.
    scratch: Option<PathBuf>,
}

impl<'a> Runner<'a> {
    /// Without a named journal, one is kept in `target/arena` under the run's hash, so that giving
    /// the same command again resumes it.
    pub fn new(run: Run, schedule: &'a Schedule) -> Result<Self> {
        let (journal, scratch) = if let Some(path) = &schedule.journal {
            let busy = || {
                format!("another run is writing {}; wait, or name another journal", path.display())
            };
            (Journal::open(&run, path)?.with_context(busy)?, None)
        } else {
            let hash = files::sha256(serde_json::to_string(&run)?);
            let path = PathBuf::from(format!("target/arena/{}.jsonl", &hash[..16]));
            match Path::new("target")
                .is_dir()
                .then(|| Journal::open(&run, &path))
                .transpose()?
                .flatten()
            {
                Some(journal) => (journal, Some(path)),
                None => (Journal::in_memory(run), None),
            }
        };
        if let (Some(path), pairs @ 1..) =
            (schedule.journal.as_ref().or(scratch.as_ref()), journal.len())
        {
            eprintln!("Resuming with {pairs} pairs from {}", path.display());
        }
        Ok(Self { journal, schedule, scratch })
    }

    /// Plays what the journal lacks of this shard's part of a section.
    pub fn play(&mut self, number: usize, section: &Section) -> Result<()> {
        let mut prefix = Prefix::new(number, section.pairs, section.sprt);
        prefix.advance(&self.journal);
        if prefix.is_complete() {
            return Ok(());
        }
        let Shard { index, count } = self.schedule.shard.unwrap_or(Shard { index: 1, count: 1 });
        let share = (index - 1..section.pairs).step_by(count);
        let bar = progress_bar(section.title, 2 * share.len());
        let missing: Vec<_> =
            share.filter(|&pair| self.journal.get(number, pair).is_none()).collect();
        bar.set_position(bar.length().unwrap_or(0) - 2 * missing.len() as u64);
        bar.reset_eta();

        let play = |seats: &mut Seats, &index: &usize| {
            let opening = &section.openings[index % section.openings.len()];
            let mut pair = section.pairing.play(seats, index, opening)?;
            section.finisher.map_or(Ok(()), |finish| finish(index, &mut pair))?;
            Ok(pair)
        };
        let result = pool(&missing, workers(self.schedule.workers), play, |job, pair| {
            self.journal.record(number, missing[job], pair)?;
            prefix.advance(&self.journal);
            let llr = prefix.llr.map_or(String::new(), |llr| format!(" LLR {llr:.2}"));
            if count == 1 {
                bar.set_message(format!("{:?}{llr}", prefix.penta));
            }
            bar.inc(2);
            Ok(if prefix.is_complete() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        });
        bar.finish_and_clear();
        result
    }

    pub fn finish(self) -> Result<Journal> {
        self.scratch.map_or(Ok(()), std::fs::remove_file)?;
        Ok(self.journal)
    }
}

/// Drawn on standard error, and only when that is a terminal.
fn progress_bar(title: &str, games: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:20}] {pos}/{len} {eta} {wide_msg}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    ProgressBar::new(games as u64).with_style(style).with_prefix(files::printable(title))
}

/// Runs `work` on each job, in threads that each keep a state of their own. `deliver` gets each
/// job's position and result as it finishes, and may call off the jobs that have not begun.
pub(crate) fn pool<Job: Sync, State: Default, Output: Send>(
    jobs: &[Job],
    workers: usize,
    work: impl Fn(&mut State, &Job) -> Result<Output> + Sync,
    mut deliver: impl FnMut(usize, Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (next, work) = (&AtomicUsize::new(0), &work);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..workers.min(jobs.len()) {
            let sender = sender.clone();
            scope.spawn(move || {
                let mut state = State::default();
                loop {
                    let position = next.fetch_add(1, Ordering::Relaxed);
                    let Some(job) = jobs.get(position) else { break };
                    if sender.send((position, work(&mut state, job))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let collect = || {
            for (position, output) in receiver {
                if deliver(position, output?)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        let result = collect();
        next.store(jobs.len(), Ordering::Relaxed);
        result
    })
}
