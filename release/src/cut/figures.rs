//! Figures in the docs are written from a record, which names the engine that was measured.
//!
//! Each stands between two lines such as `<!-- ladder … -->` and `<!-- /ladder -->`, and is that
//! template in `release/templates`, filled in. Tables and sentences are alike in this.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use ferric_arena::ladder::Length;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::measures;
use crate::build::ladder;
use crate::checkout::Checkout;
use crate::format::{self, Files, SIM_IMAGE};
use crate::report::{self, Strength};

pub const RECORD: &str = "doc/figures.json";
const FORMAT: u32 = 1;
/// Those that the ladder's report alone decides. The others are [`measures::NAMES`].
const OF_THE_LADDER: [&str; 5] = ["headline", "ratings", "anchor", "ladder", "times"];
/// A line that marks figures which an author measured, and only an author can renew.
const STAMP: &str = "<!-- engine ";
/// The pages that exist to quote figures.
const MUST_BE_STAMPED: [&str; 2] = ["README.md", "doc/strength.md"];
const ADVICE: &str = "`./x prepare VERSION` measures and writes them again";

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// [`ladder::fingerprint`].
    inputs: String,
    /// The ladder's report.
    ladder: Value,
    measures: BTreeMap<String, Value>,
}

struct Block<'a> {
    name: &'a str,
    line: usize,
    /// With its markers.
    range: Range<usize>,
}

fn pages(source: &Files) -> impl Iterator<Item = (&String, &str)> {
    let is_page =
        |name: &str| name.ends_with(".md") && (!name.contains('/') || name.starts_with("doc/"));
    let pages = source.iter().filter(move |(name, _)| is_page(name));
    pages.filter_map(|(name, bytes)| Some((name, str::from_utf8(bytes).ok()?)))
}

fn blocks<'a>(page: &str, text: &'a str) -> Result<Vec<Block<'a>>> {
    let (mut blocks, mut open, mut offset) = (Vec::new(), None::<Block>, 0);
    for (line, words) in (1..).zip(text.split_inclusive('\n')) {
        let marker = words.strip_prefix("<!-- ").and_then(|rest| rest.split(' ').next());
        let is_known = |name: &&str| OF_THE_LADDER.contains(name) || measures::NAMES.contains(name);
        if let Some(name) = marker.filter(is_known) {
            if open.is_some() {
                break;
            }
            open = Some(Block { name, line, range: offset..offset });
        } else if let Some(mut block) =
            open.take_if(|block| marker == Some(&format!("/{}", block.name)))
        {
            block.range.end = offset + words.trim_end().len();
            blocks.push(block);
        }
        offset += words.len();
    }
    match open {
        Some(Block { name, line, .. }) => {
            anyhow::bail!("{page}:{line}: this needs a closing <!-- /{name} -->")
        }
        None => Ok(blocks),
    }
}

impl Record {
    fn read(source: &Files) -> Result<Self> {
        let record: Self = format::from_json(source, RECORD).context(ADVICE)?;
        ensure!(
            record.format == FORMAT,
            "{RECORD} has format {}, and this tool reads {FORMAT}",
            record.format
        );
        Ok(record)
    }

    fn strength(&self) -> Result<Strength> {
        Strength::parse(self.ladder.to_string().as_bytes(), RECORD)
    }

    /// The record, if it is of this engine and this ladder, and long enough.
    pub fn current(source: &Files, image: &str, full: bool) -> Result<Self> {
        let record = Self::read(source)?;
        let strength = record.strength()?;
        strength.check_engine(image).context(RECORD)?;
        ensure!(
            record.inputs == ladder::fingerprint(source),
            "{RECORD}: the ladder's openings, plan, anchor or cycle counter have changed, or the \
             machines' names or speeds"
        );
        ensure!(
            !full || strength.length == Length::Full,
            "{RECORD}: the figures are of a short ladder"
        );
        Ok(record)
    }

    pub fn report(&self) -> Result<Vec<u8>> {
        format::to_json(&self.ladder)
    }

    fn fill(&self, name: &str) -> Result<String> {
        let strength = self.strength()?;
        let image = strength.engine.image_sha256.as_ref().context("that ladder names no engine")?;
        let data = json!({ "strength": strength.view(), "measured": self.measures.get(name) });
        let text = report::fill(&format!("{name}.md"), &data)?;
        Ok(format!(
            "<!-- {name} {}, engine {image:.12} -->\n{text}<!-- /{name} -->",
            strength.length
        ))
    }
}

/// Records a ladder's `report`, measures what else the docs quote, and rewrites every figure.
/// `image` is the hash of this checkout's engine. Returns the files that changed.
pub fn update(
    checkout: &Checkout,
    report: &[u8],
    name: &str,
    image: &str,
    short: bool,
) -> Result<Vec<String>> {
    let (source, strength) = (checkout.source()?, Strength::parse(report, name)?);
    ensure!(
        strength.length == Length::Full || short && strength.length == Length::Short,
        "{name} is of a {} ladder, and the docs give the full one: `./x dist --full` plays it. For \
         a rehearsal with the short one, add --short",
        strength.length
    );
    strength.check_engine(image).with_context(|| name.to_owned())?;
    check_present(&source)?;
    let is_full = strength.length == Length::Full;
    let mut kept =
        Record::current(&source, image, is_full).map(|record| record.measures).unwrap_or_default();
    let mut record = Record {
        format: FORMAT,
        inputs: ladder::fingerprint(&source),
        ladder: serde_json::from_str(&format::plain_text(report))?,
        measures: BTreeMap::new(),
    };
    let mut quoted = BTreeSet::new();
    for (page, text) in pages(&source) {
        quoted.extend(blocks(page, text)?.iter().map(|block| block.name));
    }
    for name in measures::NAMES.into_iter().filter(|name| quoted.contains(name)) {
        let result =
            kept.remove(name).map_or_else(|| measures::take(checkout, name, is_full), Ok)?;
        record.measures.insert(name.into(), result);
    }

    let mut written = Files::from([(RECORD.to_owned(), format::to_json(&record)?)]);
    for (page, text) in pages(&source) {
        let mut new = report::with_machines(page, text, &source)?;
        for block in blocks(page, &new.clone())?.into_iter().rev() {
            new.replace_range(block.range, &record.fill(block.name)?);
        }
        written.insert(page.clone(), new.into_bytes());
    }
    written.retain(|name, bytes| source.get(name) != Some(bytes));
    checkout.write(&written)?;
    check_stamps(&source, image)?;
    Ok(written.into_keys().collect())
}

/// The pages that no longer say what the machines' descriptions do, as they should be.
fn with_todays_machines(source: &Files) -> Result<Files> {
    let mut changed = Files::new();
    for (page, text) in pages(source) {
        let text = format::plain_text(text.as_bytes());
        let new = report::with_machines(page, &text, source)?;
        changed.extend((new != text).then(|| (page.clone(), new.into_bytes())));
    }
    Ok(changed)
}

/// Rewrites only what the docs take from the machines' descriptions. Returns the files that changed.
pub fn update_machines(checkout: &Checkout) -> Result<Vec<String>> {
    let changed = with_todays_machines(&checkout.source()?)?;
    checkout.write(&changed)?;
    Ok(changed.into_keys().collect())
}

pub fn check_present(source: &Files) -> Result<()> {
    for (name, text) in pages(source).filter(|(name, _)| MUST_BE_STAMPED.contains(&name.as_str())) {
        ensure!(
            !blocks(name, text)?.is_empty() || text.lines().any(|line| line.starts_with(STAMP)),
            "{name} does not say which engine its figures are of; add the lines `<!-- ladder -->` \
             and `<!-- /ladder -->`, and run `./x figures`"
        );
    }
    Ok(())
}

/// Names each of an author's own stamps that is of another engine.
pub fn check_stamps(source: &Files, image: &str) -> Result<()> {
    let ours = format!("{STAMP}{image:.12} -->");
    let mut stale = Vec::new();
    for (name, text) in pages(source) {
        let stamps = (1..).zip(text.lines()).filter(|(_, line)| line.starts_with(STAMP));
        stale.extend(
            stamps
                .filter(|(_, line)| line.trim_end() != ours)
                .map(|(line, _)| format!("{name}:{line}")),
        );
    }
    ensure!(
        stale.is_empty(),
        "{}: these figures are not this engine's, and no tool knows how they were measured. \
         Measure them again and stamp them {ours}, or remove them",
        stale.join(", ")
    );
    Ok(())
}

/// Names each figure that is of another engine, or that was edited.
pub fn check(source: &Files, image: &str, full: bool) -> Result<()> {
    let (record, stamp) = (Record::current(source, image, full), format!("engine {image:.12} -->"));
    let (mut stale, mut edited) = (Vec::new(), Vec::new());
    for (page, text) in pages(source) {
        for Block { name, line, range } in blocks(page, text)? {
            let theirs = format::plain_text(text[range].as_bytes());
            if !theirs.lines().next().is_some_and(|first| first.ends_with(&stamp)) {
                stale.push(format!("{page}:{line}"));
            } else if record.as_ref().is_ok_and(|record| record.fill(name).ok() != Some(theirs)) {
                edited.push(format!("{page}:{line}"));
            }
        }
    }
    ensure!(
        stale.is_empty(),
        "{}: these figures are not this engine's, whose {SIM_IMAGE} has the hash {image:.12}. {ADVICE}",
        stale.join(", ")
    );
    record.map_err(|cause| anyhow::anyhow!("{cause:#}. {ADVICE}"))?;
    ensure!(
        edited.is_empty(),
        "{}: these figures are not what {RECORD} gives. {ADVICE}",
        edited.join(", ")
    );
    let outdated: Vec<_> = with_todays_machines(source)?.into_keys().collect();
    ensure!(
        outdated.is_empty(),
        "{}: the machines are not as their descriptions have them; run `./x figures --machines`",
        outdated.join(", ")
    );
    Ok(())
}

/// Fails if the record is of a ladder of this length, and of other results than `report`.
pub fn check_ladder(source: &Files, report: &[u8]) -> Result<()> {
    let (recorded, played) =
        (Record::read(source)?.ladder, serde_json::from_slice::<Value>(report)?);
    ensure!(
        recorded["length"] != played["length"] || recorded == played,
        "{RECORD} is not what this ladder gives; `./x figures` takes its figures from a report"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether they are also of today's engine is for a release to ask.
    #[test]
    fn the_projects_own_figures_are_those_of_its_record() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned();
        let source = Checkout { root }.source().unwrap();
        let (record, mut count) = (Record::read(&source).unwrap(), 0);
        for (page, text) in pages(&source) {
            for Block { name, line, range } in blocks(page, text).unwrap() {
                assert_eq!(&text[range], record.fill(name).unwrap(), "{page}:{line}");
                count += 1;
            }
        }
        assert!(count >= OF_THE_LADDER.len());
    }

    #[test]
    fn a_block_that_is_not_closed_is_named() {
        let error = blocks("a.md", "\n<!-- ladder -->\n<!-- ratings -->\n<!-- /ratings -->").err();
        assert_eq!(error.unwrap().to_string(), "a.md:2: this needs a closing <!-- /ladder -->");
    }
}
