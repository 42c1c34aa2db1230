//! A run's finished pairs, one JSON line each after a header that says what the run is.
//!
//! Resuming, sharding and merging are all this one file. Reports are made from it alone, in the
//! order of the openings, so they cannot depend on who played which pair or when.

use std::collections::{BTreeMap, HashMap};
use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Pair;
use super::prefix::Prefix;
use crate::book::Opening;
use crate::files;
use crate::stats::Sprt;

const VERSION: u32 = 1;
/// The longest legal pair of games is far shorter.
const MAX_LINE: u64 = 4 << 20;

/// What is being played: the task, and everything that decides its games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub task: String,
    setup: serde_json::Value,
}

impl Run {
    pub fn new(task: &str, setup: &impl Serialize) -> Result<Self> {
        // By way of text, so that it equals a header that has been read back.
        Ok(Self { task: task.into(), setup: serde_json::from_str(&serde_json::to_string(setup)?)? })
    }

    pub fn setup<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.setup).context("the journal's first line is damaged")
    }
}

#[derive(Serialize, Deserialize)]
struct Header<R> {
    ferric_journal: u32,
    run: R,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Which of the run's matches.
    section: usize,
    index: usize,
    #[serde(flatten)]
    pair: Pair,
}

pub(crate) struct Journal {
    pub run: Run,
    pairs: BTreeMap<(usize, usize), Pair>,
    /// For each section and opening that was read, the index of a pair that has it.
    openings: HashMap<(usize, Opening), usize>,
    /// Where each pair was read, as `file:line`.
    places: HashMap<(usize, usize), String>,
    file: Option<File>,
}

impl Journal {
    pub(super) fn in_memory(run: Run) -> Self {
        Self {
            run,
            pairs: BTreeMap::new(),
            openings: HashMap::new(),
            places: HashMap::new(),
            file: None,
        }
    }

    /// Opens a journal to add to it. `None` means that another process has it open.
    pub(super) fn open(run: &Run, path: &Path) -> Result<Option<Self>> {
        let name = path.display();
        files::make_folder_for(path)?;
        let file = File::options().read(true).append(true).create(true).open(path);
        let mut file = file.with_context(|| format!("cannot open {name}"))?;
        // Some network file systems have no locks; that is no reason not to play.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Ok(None);
        }
        if file.metadata()?.len() == 0 {
            append(&mut file, &Header { ferric_journal: VERSION, run })?;
            return Ok(Some(Self { file: Some(file), ..Self::in_memory(run.clone()) }));
        }
        let (journal, whole_bytes) = Self::parse(&file, path)?;
        ensure!(
            journal.run == *run,
            "{name} belongs to a run with other engines, book or limits; name another journal"
        );
        file.set_len(whole_bytes)?;
        let mut last = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
        if last != *b"\n" {
            file.write_all(b"\n")?;
        }
        Ok(Some(Self { file: Some(file), ..journal }))
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::parse(&file, path)?.0)
    }

    /// Also gives the length of the whole lines: an interruption may have cut the last one short.
    fn parse(file: &File, path: &Path) -> Result<(Self, u64)> {
        let name = path.display();
        let mut reader = BufReader::new(file);
        let mut next_line = || {
            let mut line = Vec::new();
            let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line);
            let length = length.with_context(|| format!("cannot read {name}"))?;
            ensure!(
                (length as u64) < MAX_LINE,
                "{name} has a line of over {MAX_LINE} bytes, so it is not a journal"
            );
            Ok((length > 0).then_some(line))
        };
        let first = next_line()?.unwrap_or_default();
        let Ok(Header::<serde_json::Value> { ferric_journal: version, run }) =
            serde_json::from_slice(&first)
        else {
            bail!("{name}:1: this is not a journal; name a file that --journal wrote, or a new one")
        };
        ensure!(
            version == VERSION,
            "{name}:1: a journal of version {version} needs a newer Ferric"
        );
        let run = serde_json::from_value(run)
            .with_context(|| format!("{name}:1: the header is damaged"))?;
        let (mut journal, mut whole_bytes) = (Self::in_memory(run), first.len() as u64);
        for number in 2.. {
            let Some(line) = next_line()? else { break };
            let place = format!("{name}:{number}");
            let advice = "delete it, and run again to replay its pair";
            match serde_json::from_slice(&line) {
                Ok(Entry { section, index, pair }) => {
                    if let Err(cause) = pair.check() {
                        bail!("{place}: this line is damaged: {cause}; {advice}");
                    }
                    journal.admit((section, index), pair, place)?;
                }
                Err(_) if !line.ends_with(b"\n") => break,
                Err(_) => {
                    ensure!(line.trim_ascii().is_empty(), "{place}: this line is damaged; {advice}")
                }
            }
            whole_bytes += line.len() as u64;
        }
        Ok((journal, whole_bytes))
    }

    /// Adds a pair that was read at `place`, unless it is there already, under any number.
    fn admit(&mut self, (section, index): (usize, usize), pair: Pair, place: String) -> Result<()> {
        let book = self.run.setup["book"]["openings"].as_u64().map(|openings| openings as usize);
        let twin = *self.openings.entry((section, pair.opening.clone())).or_insert(index);
        // An opening comes round again only when the book has run out.
        let is_due =
            twin == index || book.is_none_or(|book| twin.abs_diff(index).is_multiple_of(book));
        let earlier = self.places.get(&(section, if is_due { index } else { twin }));
        if let Some(earlier) = earlier {
            bail!("{place}: this pair is also at {earlier}; delete the line that is not its own");
        }
        self.places.insert((section, index), place);
        self.pairs.insert((section, index), pair);
        Ok(())
    }

    /// Shards may overlap, where they agree.
    pub(super) fn absorb(&mut self, mut other: Self, path: &Path) -> Result<()> {
        let name = path.display();
        ensure!(
            other.run == self.run,
            "{name} belongs to another run than the first journal; leave it out"
        );
        for (key, pair) in other.pairs {
            let place = other.places.remove(&key).unwrap_or_else(|| name.to_string());
            match self.pairs.get(&key) {
                Some(earlier) => ensure!(
                    *earlier == pair,
                    "{place} has other games for pair {} than an earlier journal; leave one of \
                     them out",
                    key.1 + 1
                ),
                None => self.admit(key, pair, place)?,
            }
        }
        Ok(())
    }

    pub(super) fn record(&mut self, section: usize, index: usize, pair: Pair) -> Result<()> {
        let entry = Entry { section, index, pair };
        if let Some(file) = &mut self.file {
            append(file, &entry)?;
        }
        self.pairs.insert((section, index), entry.pair);
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.pairs.len()
    }

    pub fn get(&self, section: usize, index: usize) -> Option<&Pair> {
        self.pairs.get(&(section, index))
    }

    /// The pairs of a section that count, in order: of `count`, or of as many as decide the test.
    pub fn pairs(&self, section: usize, count: usize, sprt: Option<Sprt>) -> Result<Vec<&Pair>> {
        let prefix = self.whole(section, count, sprt)?;
        Ok(prefix.counted.iter().filter_map(|&index| self.get(section, index)).collect())
    }

    pub(super) fn whole(&self, section: usize, count: usize, sprt: Option<Sprt>) -> Result<Prefix> {
        let mut prefix = Prefix::new(section, count, sprt);
        prefix.advance(self);
        ensure!(
            prefix.is_complete(),
            "pair {} of {count} has not been played; finish every shard, and merge them all",
            prefix.length + 1
        );
        Ok(prefix)
    }
}

fn append(file: &mut File, value: &impl Serialize) -> Result<()> {
    let line = serde_json::to_string(value)? + "\n";
    file.write_all(line.as_bytes()).context("cannot add to the journal")
}
