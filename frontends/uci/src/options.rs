//! The options that only a host has. `ferric_uci_shared::Session` keeps those of the disks.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use ferric_desktop::{DEFAULT_HASH, ELO_RANGE};

use crate::desktop::Desktop;
use crate::inbox::Line;
use crate::printer::Printer;

const HASH: RangeInclusive<u16> = 1..=u16::MAX;
const THREADS: RangeInclusive<u16> = 1..=256;
const OVERHEAD: RangeInclusive<u16> = 0..=5000;
const LINES: RangeInclusive<u16> = 1..=218;
/// What UCI writes for an empty string.
const EMPTY: &str = "<empty>";

pub(crate) struct Options {
    pub(crate) is_desktop: bool,
    /// The profile that the program starts in.
    pub(crate) starts_as_desktop: bool,
    pub(crate) is_chess960: bool,
    /// Milliseconds.
    pub(crate) overhead: u16,
    pub(crate) lines: u16,
    limits_strength: bool,
    elo: u16,
}

/// Answers `uci`.
pub(crate) fn greet(starts_as_desktop: bool, out: &mut Printer) {
    let spin = |default: u16, range: RangeInclusive<u16>| {
        format!("spin default {default} min {} max {}", range.start(), range.end())
    };
    let (off, default) = (|| "check default false".to_owned(), Options::new(starts_as_desktop));
    let profile = if starts_as_desktop { "desktop" } else { "retro" };
    writeln!(out, "id name Ferric {}\nid author the Ferric project", env!("CARGO_PKG_VERSION"));
    for (name, kind) in [
        ("Profile", format!("combo default {profile} var retro var desktop")),
        ("Level", spin(0, 0..=8)),
        ("OwnBook", off()),
        ("Seed", spin(0, 0..=u16::MAX)),
        ("Hash", spin(DEFAULT_HASH as u16, HASH)),
        ("Threads", spin(1, THREADS)),
        ("Move Overhead", spin(default.overhead, OVERHEAD)),
        ("MultiPV", spin(default.lines, LINES)),
        ("Ponder", off()),
        ("Evaluation", "combo default network var network var classical".to_owned()),
        ("EvalFile", format!("string default {EMPTY}")),
        ("SyzygyPath", format!("string default {EMPTY}")),
        ("UCI_Chess960", off()),
        ("UCI_LimitStrength", off()),
        ("UCI_Elo", spin(default.elo, ELO_RANGE)),
    ] {
        writeln!(out, "option name {name} type {kind}");
    }
    writeln!(out, "uciok");
}

impl Options {
    pub(crate) fn new(is_desktop: bool) -> Self {
        Self {
            is_desktop,
            starts_as_desktop: is_desktop,
            is_chess960: false,
            overhead: 25,
            lines: 1,
            limits_strength: false,
            elo: 1500,
        }
    }

    /// The rating to play at, if strength is limited.
    pub(crate) fn elo(&self) -> Option<u16> {
        self.limits_strength.then_some(self.elo)
    }

    /// Obeys a `setoption`, unless it is the session's to obey. A bad value changes nothing.
    pub(crate) fn set(&mut self, line: &Line, desktop: &mut Desktop, out: &mut Printer) -> bool {
        let words = line.words();
        let is = |keyword| move |word: &&String| !word.eq_ignore_ascii_case(keyword);
        let mut rest = words.iter().skip_while(is("name")).skip(1);
        let name = rest.by_ref().take_while(is("value")).cloned().collect::<Vec<_>>().join(" ");
        let value = rest.next().map_or("", String::as_str);
        let result = match name.to_ascii_lowercase().as_str() {
            "profile" => choice(value, "retro", "desktop").map(|it| self.is_desktop = it),
            "hash" => number(value, HASH).map(|it| desktop.hash = it),
            "threads" => number(value, THREADS).map(|it| desktop.threads = it),
            "move overhead" => number(value, OVERHEAD).map(|it| self.overhead = it),
            "multipv" => number(value, LINES).map(|it| self.lines = it),
            // The interface decides when to ponder. This only tells it that it may.
            "ponder" => choice(value, "false", "true").map(drop),
            "evaluation" => {
                choice(value, "network", "classical").map(|it| desktop.set_classical(it))
            }
            "evalfile" => desktop.set_network(path_in(&line.text()).map(Path::new)),
            "syzygypath" => {
                desktop.set_tablebases(path_in(&line.text()), out);
                Ok(())
            }
            "uci_chess960" => choice(value, "false", "true").map(|it| self.is_chess960 = it),
            "uci_limitstrength" => {
                choice(value, "false", "true").map(|it| self.limits_strength = it)
            }
            "uci_elo" => number(value, ELO_RANGE).map(|it| self.elo = it),
            _ => return false,
        };
        if let Err(error) = result {
            writeln!(out, "info string {name} is unchanged: {error:#}");
        }
        if self.is_desktop {
            desktop.apply_sizes(out);
        }
        true
    }
}

/// Whether `value` is `yes`.
fn choice(value: &str, no: &str, yes: &str) -> Result<bool> {
    let place = [no, yes].iter().position(|word| word.eq_ignore_ascii_case(value));
    Ok(place.with_context(|| format!("its value must be {no} or {yes}"))? == 1)
}

fn number(value: &str, range: RangeInclusive<u16>) -> Result<u16> {
    (value.parse().ok().filter(|number| range.contains(number)))
        .with_context(|| format!("its value must be {} to {}", range.start(), range.end()))
}

/// All that follows `value`, with its spaces and accents, and without quotes around it.
fn path_in(line: &str) -> Option<&str> {
    let at = line.to_ascii_lowercase().find("value").map_or(line.len(), |at| at + "value".len());
    let path = line[at..].trim();
    let path = path.strip_prefix('"').and_then(|path| path.strip_suffix('"')).unwrap_or(path);
    Some(path).filter(|path| !["", EMPTY].contains(path))
}
