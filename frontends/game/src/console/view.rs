//! All that a front end draws.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ferric_core::Move;
use ferric_pgn::write_move;

use super::sheet::SIDES;
use super::{Answer, Console, Review};
use crate::Look;
use crate::menu::Menu;
use crate::pace::{self, LEVELS, PACES};
use crate::rating::RATINGS;
use crate::record::{Ply, field};
use crate::saved::pace_name;
use crate::text::Text;

/// The game at one moment. Names come from users' files, and may hold any character.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// Each square from a1 to h8, with its tally as [`Platform::square`](crate::Platform::square)
    /// has it.
    pub squares: [(Look, u8); 64],
    /// Whether Black is at the bottom.
    pub flipped: bool,
    /// Whether the attack display is on.
    pub shows_attacks: bool,
    /// The board's colours, from 0 to 3.
    pub palette: u8,
    /// The opening's name.
    pub opening: Option<&'static str>,
    /// Whether a position is being set up.
    pub setting_up: bool,
    /// White, then Black.
    pub players: [Player; 2],
    /// 0 if White is to move, else 1.
    pub side: usize,
    /// Ferric's level, from 1. The timed modes follow the eighth, the learners' opponents are 17 to 24, and
    /// the time controls come after them.
    pub level: u8,
    /// The whole game.
    pub moves: Vec<MoveView<'a>>,
    /// How many of the moves lead to the position on show.
    pub played: usize,
    /// The result, if the position on show ends the game.
    pub result: Option<&'static str>,
    /// Whether Ferric waits to be told to move.
    pub paused: bool,
    /// What the game says.
    pub message: String,
    /// Whether the position on show is being analysed.
    pub is_analysing: bool,
    /// Whether Ferric may resign and offer draws.
    pub may_resign: bool,
    /// The game's review, unless other moves are being tried.
    #[doc(hidden)]
    pub review: Option<&'a Review>,
    /// The open menu.
    pub menu: Option<MenuView>,
}

/// One side of the board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Player {
    /// Who it is.
    pub name: String,
    /// Whether Ferric makes its moves.
    pub is_ferric: bool,
    /// The time that it has used, or under a time control has left, as `h:mm:ss`.
    pub clock: String,
}

/// A line of the move list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveView<'a> {
    /// The move's number.
    pub number: usize,
    /// Whether it is Black's.
    pub is_black: bool,
    /// The move.
    pub played: Move,
    /// It, in standard algebraic notation.
    pub san: &'a str,
    /// The search that chose it.
    pub answer: Option<Answer>,
    /// If a review has found it a mistake: `?!`, `?` or `??`, and the better move.
    pub mistake: Option<(&'static str, &'a str)>,
}

/// The menus that a front end may draw in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuKind {
    /// The commands, beside an explanation. Any key closes it.
    Help,
    /// What a pawn may become.
    Promotion,
    /// The levels and the timed modes.
    Levels,
    /// Any other.
    Plain,
}

/// A menu. Its last item goes back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MenuView {
    /// Which it is.
    pub kind: MenuKind,
    /// Its heading or question.
    pub title: String,
    /// What it offers.
    pub items: Vec<Item>,
    /// The item under the bar.
    pub selected: u8,
}

/// A line of a menu.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// The key that picks it, or a space.
    pub key: char,
    /// What it does.
    pub label: String,
}

/// A text of the game, on one line.
fn words(text: &str) -> String {
    text.replace("\nWhite", ": White").replace("\nBlack", ": Black").replace('\n', " ")
}

impl Console {
    /// What to draw.
    pub fn view(&self) -> View<'_> {
        let table = &self.game.table;
        let moves = self.account.sheet.moves.iter().zip(&self.account.answers).enumerate();
        let review = self.review.as_ref().filter(|_| self.aside.is_none());
        let moves = moves.map(|(index, (entry, &answer))| {
            let (number, is_black) = self.account.sheet.number(index);
            let mistake = review.and_then(|review| review.verdict(index, entry.played, is_black));
            MoveView { number, is_black, played: entry.played, san: &entry.san, answer, mistake }
        });
        View {
            squares: core::array::from_fn(|at| (Look(table.drawn[at]), table.tallies[at])),
            flipped: table.record.0[field::FLIP] != 0,
            shows_attacks: table.shows_attacks,
            palette: table.palette,
            opening: table.opening_name(),
            setting_up: table.setting_up,
            players: [0, 1].map(|side| self.player(side)),
            side: table.side.into(),
            level: table.record.0[field::PACE] + 1,
            moves: moves.collect(),
            played: self.played(),
            result: self.result(),
            paused: self.paused,
            is_analysing: table.is_analysing,
            may_resign: !table.is_stubborn,
            review,
            message: self.message(),
            menu: (table.menu != Menu::CLOSED).then(|| self.menu()),
        }
    }

    /// Each level's time on the opponent's machine, and then each timed mode's: `0.3s`, `10m`.
    pub fn times(&self) -> Vec<String> {
        let times = pace::times(self.opponent.kilohertz);
        times.chunks(4).map(|time| String::from_utf8_lossy(time).trim().into()).collect()
    }

    /// Each level's rating, and then each learner's opponent's.
    #[doc(hidden)]
    pub fn ratings() -> Vec<String> {
        RATINGS.iter().map(|rating| String::from_utf8_lossy(rating).trim().into()).collect()
    }

    /// Moves from the position on show, in algebraic notation.
    #[doc(hidden)]
    pub fn write_line(&self, line: &[Move]) -> String {
        let Ok(mut position) = self.game.engine.position() else { return String::new() };
        let write = |&played: &Move| {
            write_move(&position, played).filter(|_| position.play(played).is_ok())
        };
        Vec::from_iter(line.iter().map_while(write)).join(" ")
    }

    fn result(&self) -> Option<&'static str> {
        match self.game.table.result {
            Text::NONE => Some(self.account.sheet.result)
                .filter(|&result| result != "*" && self.played() == self.account.sheet.moves.len()),
            Text::WHITE_MATED | Text::WHITE_RESIGNED | Text::WHITE_FLAG => Some("0-1"),
            Text::BLACK_MATED | Text::BLACK_RESIGNED | Text::BLACK_FLAG => Some("1-0"),
            _ => Some("1/2-1/2"),
        }
    }

    fn player(&self, side: u8) -> Player {
        let table = &self.game.table;
        let (is_ferric, pace) = (table.ferric_plays(side), table.record.0[field::PACE]);
        let name = match self.guest(side) {
            Some(name) => name.into(),
            None if is_ferric && (LEVELS..PACES).contains(&pace) => {
                format!("Ferric, {}", self.times()[usize::from(pace)])
            }
            None if is_ferric => format!("Ferric, {}", pace_name(pace).unwrap_or_default()),
            None if table.ferric_plays(side ^ 1) => words(Text::HUMAN.as_str()),
            None => SIDES[usize::from(side)].into(),
        };
        let digit = |at| table.record.0[field::CLOCKS + 5 * usize::from(side) + at];
        let [hours, a, b, c, d] = [4, 3, 2, 1, 0].map(digit);
        Player { name, is_ferric, clock: format!("{hours}:{a}{b}:{c}{d}") }
    }

    fn message(&self) -> String {
        let table = &self.game.table;
        match table.message {
            _ if self.question.is_some() => words(Text::THINKING.as_str()),
            // A front end has its own welcome, and the move list shows which moves are the book's.
            Text::WELCOME | Text::BOOK => String::new(),
            Text::NONE if table.is_analysing => self.hint.clone(),
            Text::TRY => words(Text::TRY.as_str()) + &self.hint,
            message @ Text::NO_MATE_IN => format!("{}{}", message.as_str(), table.problem),
            message @ Text::MATE_IN => {
                let [from, to] = [table.search.from, table.search.to];
                let ply = Ply { from: from | table.search.promotion << 6, to };
                let key = ply.to_move(ply.promotion(table.board[usize::from(from)] & 7));
                let san = self.game.engine.position().ok().and_then(|here| write_move(&here, key));
                format!("{}{}: {}", message.as_str(), table.problem, san.unwrap_or_default())
            }
            message => words(message.as_str()),
        }
    }

    fn menu(&self) -> MenuView {
        let table = &self.game.table;
        let menu = table.menu;
        let (kind, title) = match menu {
            Menu::HELP => (MenuKind::Help, Text::MAIN_TITLE),
            Menu::PROMOTION => (MenuKind::Promotion, menu.0),
            Menu::LEVELS => (MenuKind::Levels, Text::LEVEL),
            Menu::LEARNERS => (MenuKind::Plain, Text::LEARNER),
            Menu::PIECES => (MenuKind::Plain, menu.0.plus(table.pen)),
            _ => (MenuKind::Plain, menu.0),
        };
        // Another engine's levels have not been rated.
        let is_rated = self.opponent.name == super::Retro::OPPONENT.name;
        let rating = |index: u8| {
            String::from_utf8_lossy(if is_rated { &RATINGS[usize::from(index)] } else { b"    " })
        };
        let item = |item: u8| {
            let label = match self.times().get(usize::from(item)).filter(|_| menu.is_pace(item)) {
                Some(time) if item < LEVELS => {
                    format!("Level {} {}{time:>5}", item + 1, rating(item))
                }
                Some(time) => format!("Timed {time:>11}"),
                None if menu.is_listed(item) => {
                    format!("Learner {} {:>7}", item + 1, rating(LEVELS + item))
                }
                None => words(&menu.text(item).as_str()[1..]),
            };
            Item { key: menu.key(item).into(), label }
        };
        let (title, items) = (words(title.as_str()).trim().into(), (0..=menu.length()).map(item));
        MenuView { kind, title, items: items.collect(), selected: table.item }
    }
}
