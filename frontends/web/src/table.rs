//! The page's side: a request in, and all that the page shows out.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ferric_game::console::{Console, Desktop, Retro};
use ferric_pgn::Games;

use crate::json::{Json, object};
use crate::picture;
use crate::search::{Finding, Kind, write_question};
use crate::study::Study;

const FAILED: &str = "The search failed";

/// The game, as the page plays it.
pub struct Table {
    console: Console,
    /// Whether the desktop engine is the opponent.
    is_desktop: bool,
    /// The serial of the last question that went to the opponent's worker.
    asked: u32,
    /// What its search has found so far.
    progress: Option<Finding>,
    study: Study,
    /// The file or text that is on offer.
    games: Option<Games>,
    /// What the reader changed in the game that has just been loaded.
    caution: Option<String>,
}

impl Default for Table {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Table {
    fn new(seed: u8) -> Self {
        let (console, study) = (Console::new(Retro::OPPONENT, seed), Study::default());
        Self {
            console,
            is_desktop: false,
            asked: 0,
            progress: None,
            study,
            games: None,
            caution: None,
        }
    }

    /// Obeys a verb, a space and an argument. The reply is JSON, which `page/types.d.ts` describes.
    pub fn obey(&mut self, request: &[u8]) -> String {
        let mut parts = request.splitn(2, |&byte| byte == b' ');
        let (verb, argument) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let error = self.act(verb, argument).err();
        // Analysis is the other worker's job.
        let is_analysing = self.console.view().is_analysing;
        let question = self.console.question().filter(|it| !is_analysing || it.seed.is_some());
        let kind = if self.is_desktop { Kind::Desktop } else { Kind::Retro };
        let news =
            question.filter(|it| core::mem::replace(&mut self.asked, it.serial) != it.serial);
        let searches = [news.map(|it| write_question(it, kind)), self.study.next(&self.console)];
        let serial = question.map(|question| question.serial);
        self.progress.take_if(|progress| Some(progress.serial) != serial);
        let sheet = self.console.sheet();
        let name = |tag| sheet.tag(tag).unwrap_or("?");
        let reply = object! {
            error: error,
            caution: self.caution.take(),
            searches: Json::list(Vec::from_iter(searches.into_iter().flatten())),
            thinking: question.is_some(),
            studying: self.study.is_busy(),
            mayHurry: self.progress.is_some(),
            games: self.games.as_ref().map_or(0, Games::count),
            game: self.console.game_number(),
            title: format!("{} v {}", name("White"), name("Black")),
            result: sheet.result,
            plies: sheet.moves.len(),
            settings: format!("{} {}", u8::from(self.is_desktop), self.console.settings()),
            pgn: sheet.to_string(),
            fen: self.console.fen(),
            view: picture::of(&self.console, self.is_desktop, self.study.appraisal.as_ref()),
        };
        reply.0
    }

    fn seat_engine(&mut self, is_desktop: bool) {
        self.is_desktop = is_desktop;
        self.console.set_opponent(if is_desktop { Desktop::OPPONENT } else { Retro::OPPONENT });
    }

    fn act(&mut self, verb: &[u8], argument: &[u8]) -> Result<(), String> {
        let console = &mut self.console;
        let text = str::from_utf8(argument).unwrap_or_default();
        let number = text.parse::<usize>().unwrap_or(usize::MAX);
        let finding = || Finding::read(text).ok_or(FAILED);
        match verb {
            b"start" => *self = Self::new(number as u8),
            b"press" => console.press(number as u8),
            b"command" => {
                console.dismiss();
                argument.iter().for_each(|&key| console.press(key));
            }
            b"date" => console.set_date(text),
            b"engine" => self.seat_engine(number == 1),
            b"restore" => {
                let (engine, settings) = text.split_once(' ').unwrap_or_default();
                self.seat_engine(engine == "1");
                self.console.restore(settings);
            }
            b"pass" => console.pass(number.min(u8::MAX.into()) as u8),
            b"review" => console.toggle_review(),
            b"edit" => {
                // A square, and a key whose case gives the colour.
                let (square, key) = text.split_once(' ').unwrap_or_default();
                let key = key.bytes().next().unwrap_or_default();
                console.edit(
                    square.parse().unwrap_or(0),
                    key.to_ascii_uppercase(),
                    key.is_ascii_lowercase(),
                );
            }
            b"pick" => console.pick(number as u8),
            b"point" => console.point(number as u8),
            b"grab" => console.grab(number as u8),
            b"release" => console.release(number as u8),
            b"go" => console.go_to(number),
            b"pause" => console.set_paused(number != 0),
            b"enter" if !console.may_move() => return Err("It is not your move".into()),
            b"enter" => console.enter(text).map_err(|fault| format!("{text} {fault}"))?,
            b"offer" => {
                self.games = None;
                self.games = Some(Games::decode(argument).map_err(|error| error.to_string())?);
            }
            b"load" => {
                let games = self.games.as_ref().ok_or("there is no game to load")?;
                let sheet = games.get(number.wrapping_sub(1)).map_err(|error| error.to_string())?;
                let caution = sheet.caution.clone();
                console.load(sheet);
                self.caution = caution;
            }
            b"answer" => _ = finding().map(|it| console.answer(it.serial, it.answer))?,
            b"progress" => self.progress = Some(finding()?),
            b"hurry" => _ = self.progress.take().map(|it| console.answer(it.serial, it.answer)),
            b"appraisal" | b"reviewed" => self.study.take(console, finding()?),
            _ => return Err(FAILED.into()),
        }
        Ok(())
    }
}
