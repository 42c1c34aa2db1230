//! One rating scale for all levels.
//!
//! The anchor is a kept set of games between Stockfish's rungs and engines on a rating list. The
//! rungs never change, so those games rate every later engine that climbs the ladder.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Level;
use crate::pgn::Reader;
use crate::stats::{Fit, Meeting, Z};

/// `anchor/list.toml`.
#[derive(Deserialize)]
struct List {
    format: u32,
    scale: String,
    clock: String,
    rating_err: u32,
    ratings: BTreeMap<String, i32>,
}

pub(crate) struct Anchor {
    list: List,
    opponents: Vec<Opponent>,
}

/// What the ratings rest on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scale {
    /// The rating list.
    pub name: String,
    /// The rated engines' clock, in seconds.
    pub clock: String,
    /// Half the 95% interval that is allowed for each listed rating.
    pub listed_err: u32,
    /// The games that tie the rungs to the list.
    pub opponents: Vec<Opponent>,
    /// The ratings that they give the rungs.
    pub rungs: Vec<RatedRung>,
    /// Each level's lead over the one before it, in which the anchor's error plays no part.
    pub steps: Vec<Step>,
}

/// A rated engine's games against one rung, from the rung's side.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Opponent {
    /// The engine.
    pub name: String,
    /// Its rating on the list.
    pub listed: i32,
    /// The rung.
    pub stockfish_nodes: u64,
    /// Games that the rung won.
    pub wins: u32,
    /// Games that it lost.
    pub losses: u32,
    /// Games drawn.
    pub draws: u32,
}

/// A rung's place on the scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RatedRung {
    /// The rung.
    pub stockfish_nodes: u64,
    /// Its rating.
    pub rating: i32,
    /// Half the width of that rating's 95% interval.
    pub rating_err: u32,
}

/// A level's lead over the one before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// The level.
    pub level: u8,
    /// Its lead, in Elo.
    pub gain: i32,
    /// Half the width of that lead's 95% interval.
    pub gain_err: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Player<'a> {
    Level(u8),
    Rung(u64),
    Listed(&'a str),
}

impl Anchor {
    pub fn kept() -> Result<Self> {
        Self::parse(include_str!("../../anchor/list.toml"), include_str!("../../anchor/games.pgn"))
    }

    pub fn parse(list: &str, games: &str) -> Result<Self> {
        let list: List = toml::from_str(list).context("cannot read the anchor's list")?;
        ensure!(list.format == 1, "an anchor of format {} needs a newer Ferric", list.format);
        ensure!(list.rating_err > 0, "the anchor's list must allow its ratings an error");
        let mut opponents = BTreeMap::<_, Opponent>::new();
        for game in Reader::new("the anchor's games", games) {
            let game = game?;
            let players = ["White", "Black"].map(|colour| game.tag(colour).unwrap_or("?"));
            let read = || {
                let (name, &listed) =
                    players.iter().find_map(|name| list.ratings.get_key_value(*name))?;
                let rung =
                    players.iter().find_map(|name| name.strip_prefix("Stockfish 15.1 at "))?;
                let nodes = rung.split(' ').next()?.parse().ok()?;
                Some((name.clone(), listed, nodes, game.half_points(name)?))
            };
            let (name, listed, stockfish_nodes, theirs) = read().with_context(|| {
                format!(
                    "the anchor's games:{}: this is no finished game of a listed engine against \
                     \"Stockfish 15.1 at N nodes\"",
                    game.line
                )
            })?;
            let key = (listed, name.clone(), stockfish_nodes);
            let new = Opponent { name, listed, stockfish_nodes, ..Opponent::default() };
            let Opponent { wins, draws, losses, .. } = opponents.entry(key).or_insert(new);
            *[wins, draws, losses][usize::from(theirs)] += 1;
        }
        Ok(Self { list, opponents: opponents.into_values().collect() })
    }

    /// Gives a rating to each level that a chain of games links to the list.
    pub fn rate(&self, levels: &mut [Level]) -> Option<Scale> {
        let meeting = |players, wins: f64, draws: f64, losses: f64| Meeting {
            players,
            points: wins + draws / 2.0,
            games: wins + draws + losses,
        };
        let mut meetings = Vec::new();
        for level in &*levels {
            for rung in &level.rungs {
                let players = [Player::Level(level.level), Player::Rung(rung.stockfish_nodes)];
                let tally = &rung.tally;
                meetings.push(meeting(
                    players,
                    tally.wins as f64,
                    tally.draws as f64,
                    tally.losses as f64,
                ));
            }
        }
        let mut known = BTreeMap::new();
        for Opponent { name, listed, stockfish_nodes, wins, losses, draws } in &self.opponents {
            let players = [Player::Rung(*stockfish_nodes), Player::Listed(name)];
            meetings.push(meeting(players, (*wins).into(), (*draws).into(), (*losses).into()));
            known.insert(Player::Listed(name), f64::from(*listed));
        }
        let fit = Fit::new(&meetings, &known, f64::from(self.list.rating_err) / Z);
        let whole = |(value, sigma): (f64, f64)| (value.round() as i32, (Z * sigma).round() as u32);

        for level in &mut *levels {
            (level.rating, level.rating_err) =
                fit.rating(Player::Level(level.level)).map(whole).unzip();
        }
        levels.iter().find(|level| level.rating.is_some())?;
        let step = |[lower, upper]: &[Level; 2]| {
            let lead = fit.lead(Player::Level(upper.level), Player::Level(lower.level))?;
            Some(Step {
                level: upper.level,
                gain: upper.rating? - lower.rating?,
                gain_err: whole(lead).1,
            })
        };
        let rung = |&player: &Player| {
            let Player::Rung(stockfish_nodes) = player else { return None };
            let (rating, rating_err) = whole(fit.rating(player)?);
            Some(RatedRung { stockfish_nodes, rating, rating_err })
        };
        Some(Scale {
            name: self.list.scale.clone(),
            clock: self.list.clock.clone(),
            listed_err: self.list.rating_err,
            opponents: self.opponents.clone(),
            rungs: fit.players().iter().filter_map(rung).collect(),
            steps: levels.array_windows().filter_map(step).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kept_anchor_has_at_least_three_rated_engines_on_the_ladders_rungs() {
        let anchor = Anchor::kept().unwrap();
        assert!(anchor.list.ratings.len() >= 3);
        for name in anchor.list.ratings.keys() {
            let opponent = anchor.opponents.iter().find(|opponent| opponent.name == *name);
            assert!([1_000, 3_000].contains(&opponent.expect(name).stockfish_nodes));
        }
    }

    #[test]
    fn results_are_taken_from_the_rungs_side_and_strangers_are_refused() {
        let list = "format = 1\nscale = 'S'\nclock = '1+1'\nrating_err = 50\nratings.Old = 1800";
        let game =
            |white, black, result| format!("[White \"{white}\"]\n[Black \"{black}\"]\n{result}\n");
        let rung = "Stockfish 15.1 at 300 nodes";
        let games =
            game("Old", rung, "0-1") + &game(rung, "Old", "1-0") + &game(rung, "Old", "1/2-1/2");
        let [Opponent { wins, losses, draws, stockfish_nodes, .. }] =
            Anchor::parse(list, &games).unwrap().opponents[..]
        else {
            panic!()
        };
        assert_eq!((stockfish_nodes, wins, losses, draws), (300, 2, 0, 1));
        let error = Anchor::parse(list, &(games + &game("New", rung, "1-0"))).err().unwrap();
        assert!(error.to_string().starts_with("the anchor's games:10:"), "{error}");
    }
}
