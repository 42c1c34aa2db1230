//! A finished pair of games: what happened in it, whether that adds up, and its PGN.

use anyhow::{Context, Result, ensure};
use cozy_chess::Color;
use ferric_referee::{Ending, Referee};
use serde::{Deserialize, Serialize};

use super::FaultKind;
use super::verdict::Verdict;
use crate::book::Opening;
use crate::pgn::{self, Record};
use crate::uci::{Failure, Score};

/// A level's cost is over its searches up to this move.
const LAST_PRICED_MOVE: u16 = 50;

/// What an engine said of a move: score, depth and nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Note(pub Option<Score>, pub u32, pub u64);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum End {
    Rule(Ending),
    Agreed(Verdict),
    /// `player` is 0 for `a` and 1 for `b`.
    Fault {
        player: usize,
        kind: FaultKind,
        detail: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Game {
    /// In UCI notation, from the end of the opening.
    pub moves: String,
    /// One for each move.
    pub notes: Vec<Note>,
    pub end: End,
    /// What `a` scored: 0, 1 or 2.
    pub half_points: u8,
}

/// `a` has White in the first game and Black in the second.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub opening: Opening,
    pub games: [Game; 2],
    /// For a pair that was replayed on the 6502: nodes and cycles of each of those searches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<(u64, u64)>,
}

/// One of `a`'s turns.
pub(crate) struct Search<'a> {
    /// The game before the move.
    pub referee: &'a Referee,
    pub played: &'a str,
    pub note: Note,
}

impl Search<'_> {
    /// Whether it is early enough in the game to bear on a level's cost.
    pub fn is_early(&self) -> bool {
        is_early(self.referee)
    }
}

fn is_early(referee: &Referee) -> bool {
    referee.board().fullmove_number() <= LAST_PRICED_MOVE
}

impl End {
    /// What `a` scores when the game ends so, in the referee's position.
    pub fn half_points(&self, referee: &Referee, colour_of_a: Color) -> u8 {
        let mover = referee.board().side_to_move();
        let loser = match *self {
            Self::Rule(Ending::Checkmate) | Self::Agreed(Verdict::Loses) => {
                usize::from(mover != colour_of_a)
            }
            Self::Agreed(Verdict::Wins) => usize::from(mover == colour_of_a),
            Self::Rule(_) | Self::Agreed(Verdict::Draws) => return 1,
            Self::Fault { kind: FaultKind::Flag, .. } if !referee.can_mate(!mover) => return 1,
            Self::Fault { player, .. } => player,
        };
        if loser == 0 { 0 } else { 2 }
    }
}

impl Game {
    /// Fails unless the moves lead to this ending, and the ending to this score.
    fn check(&self, opening: &Opening, colour: Color) -> Result<()> {
        let mut referee = opening.referee()?;
        for word in self.moves.split_whitespace() {
            ensure!(referee.ending().is_none(), "a game goes on after its end");
            referee.play_uci(word)?;
        }
        let plies = self.moves.split_whitespace().count();
        ensure!(self.notes.len() == plies, "a game has {plies} moves, and notes of other moves");
        let is_so = match self.end {
            End::Rule(rule) => referee.ending() == Some(rule),
            End::Agreed(verdict) => Verdict::of(&self.notes) == Some(verdict),
            End::Fault { player, .. } => player < 2 && referee.ending().is_none(),
        };
        ensure!(is_so, "a game's moves do not lead to its ending");
        ensure!(
            self.half_points == self.end.half_points(&referee, colour),
            "a game's score is not what its moves give"
        );
        Ok(())
    }

    /// Visits each of `colour`'s turns.
    pub fn each_search(
        &self,
        opening: &Opening,
        colour: Color,
        mut visit: impl FnMut(Search) -> Result<()>,
    ) -> Result<()> {
        let mut referee = opening.referee()?;
        for (played, &note) in self.moves.split_whitespace().zip(&self.notes) {
            if referee.board().side_to_move() == colour {
                visit(Search { referee: &referee, played, note })?;
            }
            referee.play_uci(played)?;
        }
        Ok(())
    }

    /// The reverse of [`Pair::write_pgn`]. Adds the cycles that the comments give to `costs`.
    fn read(
        record: &Record,
        opening: &Opening,
        names: [&str; 2],
        colour: Color,
        costs: &mut Vec<(u64, u64)>,
    ) -> Result<Self> {
        let players = if colour == Color::White { names } else { [names[1], names[0]] };
        ensure!(
            ["White", "Black"].map(|tag| record.tag(tag)) == players.map(Some),
            "it should be {} against {}",
            players[0],
            players[1]
        );
        let moves = record.moves.strip_prefix(&opening.moves);
        let moves = moves.filter(|_| record.start.fen() == opening.fen);
        let moves = moves.context("it does not begin with its opening")?.trim_start().to_owned();
        let (mut referee, mut notes) = (opening.referee()?, Vec::new());
        for word in moves.split_whitespace() {
            referee.play_uci(word)?;
            let said = record.comment_after(referee.plies()).and_then(read_note);
            let (note, cycles) = said.unwrap_or((Note(None, 0, 0), None));
            costs.extend(cycles.map(|cycles| (note.2, cycles)));
            notes.push(note);
        }
        let end = referee.ending().map(End::Rule).or_else(|| read_fault(record, names));
        let end = end.context("its moves do not end it")?;
        let half_points = record.half_points(names[0]).context("it has no result")?;
        ensure!(record.tag("Result") == Some(record.result()), "it has two different results");
        let game = Self { moves, notes, end, half_points };
        game.check(opening, colour)?;
        Ok(game)
    }
}

/// `+0.35/7 n=4200`, and perhaps ` c=24000000`.
fn read_note(comment: &str) -> Option<(Note, Option<u64>)> {
    let mut words = comment.split_whitespace();
    let (score, depth) = words.next()?.split_once('/')?;
    let mut number = |key| words.next()?.strip_prefix(key)?.parse().ok();
    Some((Note(Some(Score::parse(score)?), depth.parse().ok()?, number("n=")?), number("c=")))
}

fn read_fault(record: &Record, names: [&str; 2]) -> Option<End> {
    let (_, words) = record.comments.last()?;
    let player = names.iter().position(|name| words.starts_with(name))?;
    let detail = words[names[player].len()..].trim().to_owned();
    let is_hang = detail == Failure::Hung.to_string();
    let kind = FaultKind::ALL.into_iter().find(|&kind| {
        Some(kind.termination()) == record.tag("Termination")
            && (kind == FaultKind::Hang) == is_hang
    })?;
    Some(End::Fault { player, kind, detail })
}

impl Pair {
    /// Its cell in the pentanomial counts.
    pub fn cell(&self) -> usize {
        self.games.iter().map(|game| usize::from(game.half_points)).sum()
    }

    /// What went wrong, if a game was forfeited.
    pub fn fault(&self) -> Option<&str> {
        self.games.iter().find_map(|game| match &game.end {
            End::Fault { detail, .. } => Some(detail.as_str()),
            End::Rule(_) | End::Agreed(_) => None,
        })
    }

    /// Each game with the colour that `a` had in it.
    pub fn coloured_games(&self) -> impl Iterator<Item = (&Game, Color)> {
        self.games.iter().zip(Color::ALL)
    }

    /// Fails unless each game's moves give its ending and its score.
    pub fn check(&self) -> Result<()> {
        self.coloured_games().try_for_each(|(game, colour)| game.check(&self.opening, colour))
    }

    /// Reads back what [`Self::write_pgn`] wrote to the file `name`, and checks it.
    pub fn read(
        name: &str,
        records: &[Record; 2],
        opening: &Opening,
        names: [&str; 2],
    ) -> Result<Self> {
        let mut costs = Vec::new();
        let [first, second] = Color::ALL.map(|colour| {
            let record = &records[colour as usize];
            Game::read(record, opening, names, colour, &mut costs)
                .with_context(|| format!("{name}:{}: this game is not sound", record.line))
        });
        Ok(Self { opening: opening.clone(), games: [first?, second?], costs })
    }

    /// Appends both games. Nothing in them depends on the time or the machine.
    pub fn write_pgn(
        &self,
        text: &mut String,
        event: &str,
        index: usize,
        names: [&str; 2],
    ) -> Result<()> {
        let (start, mut costs) = (self.opening.start()?, self.costs.iter());
        for (white, (game, colour)) in self.coloured_games().enumerate() {
            let for_white = if white == 0 { game.half_points } else { 2 - game.half_points };
            let result = ["0-1", "1/2-1/2", "1-0"][usize::from(for_white)];
            let (termination, last_words) = match &game.end {
                End::Rule(rule) => ("normal", rule.words().to_owned()),
                End::Agreed(verdict) => ("adjudication", verdict.words().to_owned()),
                End::Fault { player, kind, detail } => {
                    (kind.termination(), format!("{} {detail}", names[*player]))
                }
            };
            let mut writer = pgn::Writer::new(text);
            writer.tag("Event", event);
            writer.tag("Site", "?");
            writer.tag("Date", "????.??.??");
            writer.tag("Round", &format!("{}.{}", index + 1, white + 1));
            writer.tag("White", names[white]);
            writer.tag("Black", names[1 - white]);
            writer.tag("Result", result);
            writer.start(&start);
            writer.tag("Termination", termination);
            let mut referee = Referee::new(&start);
            let book = self.opening.moves.split_whitespace().map(|word| (word, None));
            for (word, note) in
                book.chain(game.moves.split_whitespace().zip(game.notes.iter().map(Some)))
            {
                let board = referee.board().clone();
                let may_be_priced = board.side_to_move() == colour && is_early(&referee);
                writer.play(&board, referee.play_uci(word)?);
                match note {
                    None => writer.comment("book"),
                    Some(&Note(Some(score), depth, nodes)) => {
                        let cost = (may_be_priced && nodes > 0).then(|| costs.next()).flatten();
                        let cycles = cost.map_or(String::new(), |cost| format!(" c={}", cost.1));
                        writer.comment(&format!("{score}/{depth} n={nodes}{cycles}"))
                    }
                    Some(_) => {}
                }
            }
            writer.comment(&last_words);
            writer.finish(result);
        }
        Ok(())
    }
}
