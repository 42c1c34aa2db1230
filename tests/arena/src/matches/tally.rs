//! What a set of pairs adds up to.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use cozy_chess::Color;
use ferric_referee::material_lead;
use serde::{Deserialize, Serialize};

use super::pair::{End, Pair};
use crate::stats::Estimate;

/// "A piece up" is a lead of this many pawns' worth, held for `HELD_PLIES` plies in a row.
const PIECE: i32 = 3;
const HELD_PLIES: u32 = 10;

/// A way to forfeit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// The engine exited.
    Crash,
    /// It never answered a search that was not timed.
    Hang,
    /// It ran out of time.
    Flag,
    /// It named a move that is not legal.
    Illegal,
}

impl FaultKind {
    pub(super) const ALL: [Self; 4] = [Self::Crash, Self::Hang, Self::Flag, Self::Illegal];

    /// PGN's word for it.
    pub(super) fn termination(self) -> &'static str {
        match self {
            Self::Crash | Self::Hang => "abandoned",
            Self::Flag => "time forfeit",
            Self::Illegal => "rules infraction",
        }
    }
}

/// The games that one engine forfeited in one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The engine's name.
    pub engine: String,
    /// `a` for the first engine, and `b` for the second.
    pub side: char,
    /// What it did.
    pub kind: FaultKind,
    /// In how many games.
    pub games: u64,
    /// The first such game's round, and what happened in it.
    pub first: String,
}

/// What became of the games in which a side was a piece up for ten plies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conversion {
    /// It won.
    pub won: u64,
    /// It drew while still a piece up.
    pub drew_still_up: u64,
    /// It drew after giving the piece back.
    pub drew_given_back: u64,
    /// It lost.
    pub lost: u64,
}

/// A match's result, from the first engine's side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Games played, forfeits included.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games lost.
    pub losses: u64,
    /// Games drawn.
    pub draws: u64,
    /// How many pairs scored 0, ½, 1, 1½ and 2.
    pub penta: [u64; 5],
    /// Elo and nElo. In JSON its keys stand beside the others.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Pairs whose two games went move for move alike.
    pub identical_pairs: u64,
    /// The first engine's conversion.
    pub conversion: Conversion,
    /// The second engine's.
    pub opponent_conversion: Conversion,
    /// Forfeits, by engine and kind.
    pub faults: Vec<Fault>,
    /// Games by how they ended.
    pub endings: BTreeMap<String, u64>,
}

impl Tally {
    pub(crate) fn new(pairs: &[&Pair], names: [&str; 2]) -> Result<Self> {
        let (mut penta, mut results, mut identical_pairs) = ([0; 5], [0; 3], 0);
        let mut conversions = [Conversion::default(); 2];
        let mut faults = Vec::<Fault>::new();
        let mut endings = BTreeMap::new();
        for (index, pair) in pairs.iter().enumerate() {
            penta[pair.cell()] += 1;
            identical_pairs += u64::from(pair.games[0].moves == pair.games[1].moves);
            for (game, colour) in pair.coloured_games() {
                results[usize::from(game.half_points)] += 1;
                let leads = leads(pair, &game.moves, colour)?;
                conversions[0].note(leads.iter().copied(), game.half_points);
                conversions[1].note(leads.iter().map(|lead| -lead), 2 - game.half_points);
                let ending = match &game.end {
                    End::Rule(rule) => rule.words(),
                    End::Agreed(verdict) => verdict.words(),
                    End::Fault { player, kind, detail } => {
                        let (engine, side, kind) =
                            (names[*player].to_owned(), ['a', 'b'][*player], *kind);
                        match faults
                            .iter_mut()
                            .find(|fault| fault.side == side && fault.kind == kind)
                        {
                            Some(fault) => fault.games += 1,
                            None => {
                                let first = format!(
                                    "round {}.{}: {detail}",
                                    index + 1,
                                    colour as usize + 1
                                );
                                faults.push(Fault { engine, side, kind, games: 1, first });
                            }
                        }
                        kind.termination()
                    }
                };
                *endings.entry(ending.to_owned()).or_default() += 1;
            }
        }
        let ([losses, draws, wins], [conversion, opponent_conversion]) = (results, conversions);
        Ok(Self {
            games: wins + losses + draws,
            wins,
            losses,
            draws,
            penta,
            estimate: Estimate::new(penta),
            identical_pairs,
            conversion,
            opponent_conversion,
            faults,
            endings,
        })
    }
}

/// `side`'s material lead after each ply.
fn leads(pair: &Pair, moves: &str, side: Color) -> Result<Vec<i32>> {
    let mut referee = pair.opening.referee()?;
    let lead = |word| referee.play_uci(word).map(|_| material_lead(referee.board(), side));
    moves.split_whitespace().map(lead).collect()
}

impl Conversion {
    fn note(&mut self, leads: impl Iterator<Item = i32>, half_points: u8) {
        let (mut run, mut longest) = (0, 0);
        for lead in leads {
            run = if lead >= PIECE { run + 1 } else { 0 };
            longest = run.max(longest);
        }
        match half_points {
            _ if longest < HELD_PLIES => {}
            2 => self.won += 1,
            1 if run > 0 => self.drew_still_up += 1,
            1 => self.drew_given_back += 1,
            _ => self.lost += 1,
        }
    }
}

impl fmt::Display for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { won, drew_still_up, drew_given_back, lost } = self;
        write!(
            f,
            "won {won}, drew {drew_still_up} still up, drew {drew_given_back} after giving it \
             back, lost {lost}"
        )
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engine, kind, games, first, .. } = self;
        write!(
            f,
            "Games forfeited by {engine} ({}): {games}. The first was {first}",
            format!("{kind:?}").to_lowercase()
        )
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, wins, losses, draws, penta, .. } = self;
        writeln!(f, "Games {games}, W-L-D {wins}-{losses}-{draws}, pairs {penta:?}")?;
        writeln!(f, "{}", self.estimate)?;
        writeln!(f, "A piece up, a: {}", self.conversion)?;
        writeln!(f, "A piece up, b: {}", self.opponent_conversion)?;
        self.faults.iter().try_for_each(|fault| writeln!(f, "{fault}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversion_needs_a_piece_for_ten_plies_in_a_row() {
        let mut conversion = Conversion::default();
        let mut note = |plies, tail: &[i32], half_points| {
            conversion.note(std::iter::repeat_n(3, plies).chain(tail.iter().copied()), half_points);
        };
        note(9, &[2, 3, 3], 2);
        note(10, &[], 2);
        note(10, &[], 1);
        note(10, &[5], 1);
        note(10, &[2], 1);
        note(10, &[-9], 0);
        assert_eq!(
            conversion,
            Conversion { won: 1, drew_still_up: 2, drew_given_back: 1, lost: 1 }
        );
    }
}
