//! `check`: are a release's figures true? It needs the downloads alone, and no compiler.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fmt;

use anyhow::{Context, Result, ensure};
use ferric_arena::ladder::check::{self, Confirmed, Evidence};
use serde::Serialize;
use serde_json::json;

use crate::format::manifest::Manifest;
use crate::format::{
    self, ANCHOR, Files, GAMES, NOTES, PGN, SIM_IMAGE, SITE, STRENGTH, SUMS, archive,
};
use crate::report::{self, Strength};
use crate::verify::part::Matched;

#[derive(clap::Args)]
pub struct Options {
    /// Replay this many of the published games
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..))]
    sample: u32,
    /// Picks them [default: a new one each time, so that nobody can know which]
    #[arg(long)]
    seed: Option<u64>,
}

#[derive(Serialize)]
pub struct Checked {
    /// The zip whose engine played.
    programs: String,
    seed: u64,
    #[serde(flatten)]
    confirmed: Confirmed,
    /// The pages whose figures are the report's. Only a release's own tool knows their wording.
    pages: Vec<String>,
}

/// `matched` is what the sums vouch for. This runs the release's engine.
pub fn check(files: &Files, matched: &Matched, options: &Options) -> Result<Checked> {
    let listed = |name: &str| {
        ensure!(
            matched.files.iter().any(|file| file == name),
            "{name} is missing, or not in {SUMS}. A check needs {STRENGTH}, {GAMES}, {SIM_IMAGE} \
             and the zip for this computer"
        );
        format::get(files, name)
    };
    let mut budget = format::MAX_BYTES;
    let mut unpack =
        |name: &str| archive::unpack(listed(name)?, &mut budget).context(name.to_owned());
    let system = if OS == "macos" { "darwin" } else { OS };
    let is_ours = |name: &&String| {
        format::is_host_zip(name)
            && name.starts_with(&format!("ferric-{ARCH}-"))
            && name.contains(system)
    };
    let programs = matched.files.iter().find(is_ours);
    let programs =
        programs.with_context(|| format!("there is no zip for {ARCH} {OS} here; fetch it"))?;
    let (scratch, engine) = (tempfile::tempdir()?, format!("ferric{EXE_SUFFIX}"));
    archive::extract(unpack(programs)?.get_key_value(&engine), scratch.path())?;

    let games = unpack(GAMES)?;
    let text = |name| format::get(&games, name).map(format::plain_text);
    let anchor = ANCHOR.map(|name| text(name).ok());
    let evidence = Evidence {
        report: &format::plain_text(listed(STRENGTH)?),
        games: &text(PGN)?,
        anchor: anchor[0].as_deref().zip(anchor[1].as_deref()).map(Into::into),
        image: listed(SIM_IMAGE)?,
        engine: &scratch.path().join(engine),
    };
    let seed = options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let confirmed = check::check(&evidence, options.sample as usize, seed)
        .with_context(|| format!("the check fails (--seed {seed})"))?;

    let is_own_release =
        Manifest::read(files).is_ok_and(|it| it.version == env!("CARGO_PKG_VERSION"));
    let mut pages = Vec::new();
    if is_own_release && confirmed.cycles_recomputed {
        let site = if files.contains_key(SITE) { unpack(SITE)? } else { Files::new() };
        pages = check_pages(&Strength::read(files)?, files, &site)?;
    }
    Ok(Checked { programs: programs.clone(), seed, confirmed, pages })
}

/// Each page that is there must hold each of its tables, as the report gives it.
fn check_pages(strength: &Strength, files: &Files, site: &Files) -> Result<Vec<String>> {
    let data = json!({ "strength": strength.view(), "chart": report::chart::draw(strength)? });
    let in_site = |name| format!("{name} in {SITE}");
    let pages: [(String, _, &[&str]); 5] = [
        ("strength.md".into(), files.get("strength.md"), &["figures.md"]),
        ("strength.html".into(), files.get("strength.html"), &["headline.html", "figures.html"]),
        (NOTES.into(), files.get(NOTES), &["headline.md", "ratings.md", "ladder.md"]),
        (in_site("index.html"), site.get("index.html"), &["headline.html"]),
        (in_site("strength.html"), site.get("strength.html"), &["headline.html", "figures.html"]),
    ];
    let mut checked = Vec::new();
    for (name, page, parts) in pages {
        let Some(page) = page.map(|bytes| format::plain_text(bytes)) else { continue };
        for part in parts {
            let wanted = report::fill(part, &data)?;
            let lost = wanted.lines().find(|line| !page.contains(line)).unwrap_or_default();
            ensure!(
                page.contains(&wanted),
                "{name} does not give the figures of {STRENGTH}; it should say: {lost:.200}"
            );
        }
        checked.push(name);
    }
    let copy = site.get(STRENGTH).is_none_or(|copy| Some(copy) == files.get(STRENGTH));
    ensure!(copy, "{} is not the release's", in_site(STRENGTH));
    Ok(checked)
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Confirmed { games, replayed_games, simulated_games, simulated_moves, .. } =
            &self.confirmed;
        writeln!(
            f,
            "All {games} games are legal and end as they say, and they give the figures in {STRENGTH}."
        )?;
        if !self.confirmed.cycles_recomputed {
            writeln!(
                f,
                "The costs in cycles were taken as given: this release's games do not hold them."
            )?;
        }
        match &self.pages[..] {
            [] => writeln!(
                f,
                "No page was compared with it: that takes the manifest, and the release's own tool."
            )?,
            pages => writeln!(f, "These pages give the same figures: {}.", pages.join(", "))?,
        }
        let (programs, seed) = (&self.programs, self.seed);
        writeln!(
            f,
            "The engine in {programs} played {replayed_games} of the games again (--seed {seed})."
        )?;
        match &self.confirmed.without_stockfish {
            None => writeln!(f, "So did Stockfish. Every move, score and node count is the same.")?,
            Some(cause) => {
                writeln!(f, "Only Ferric's moves were checked, and not Stockfish's: {cause}.")?
            }
        }
        writeln!(
            f,
            "On the 6502, {SIM_IMAGE} repeated {simulated_moves} searches from {simulated_games} games."
        )
    }
}
