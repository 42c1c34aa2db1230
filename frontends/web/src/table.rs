//! The page's side: a request in, and all that the page shows out.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ferric_core::Level;
use ferric_game::console::{Answer, Console, Question, Retro};
use ferric_pgn::{Games, Sheet};

use crate::json::{Json, object};
use crate::picture;
use crate::search::{read_answer, write_question};

/// The level at which the evaluation bar searches.
const APPRAISAL: Level = Level::new(7).unwrap();
const TOP_LEVEL: u8 = 8;
const LEARNERS: core::ops::RangeInclusive<u8> = 17..=24;

/// The game, as the page plays it.
pub struct Table {
    console: Console,
    /// The serial of the last question that went to the worker.
    asked: u32,
    /// The last position that went to the worker for the evaluation bar, and how many have.
    appraising: Option<Question>,
    appraisals: u32,
    /// The latest evaluation, and whether Black was to move.
    appraisal: Option<(Answer, bool)>,
    /// The file or text that is on offer.
    games: Option<Games>,
}

impl Default for Table {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Table {
    fn new(seed: u8) -> Self {
        let console = Console::new(Retro::OPPONENT, seed);
        Self { console, asked: 0, appraising: None, appraisals: 0, appraisal: None, games: None }
    }

    /// Obeys a verb, a space and an argument. The reply is JSON, which `page/types.d.ts` describes.
    pub fn obey(&mut self, request: &[u8]) -> String {
        let mut parts = request.splitn(2, |&byte| byte == b' ');
        let (verb, argument) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let error = self.act(verb, argument).err();
        let searches = self.searches();
        let reply = object! {
            error: error,
            searches: Json::list(searches),
            games: self.games.as_ref().map_or(0, Games::count),
            pgn: self.console.sheet().to_string(),
            fen: self.console.fen(),
            view: picture::of(&self.console, self.appraisal),
        };
        reply.0
    }

    fn act(&mut self, verb: &[u8], argument: &[u8]) -> Result<(), String> {
        let console = &mut self.console;
        let text = str::from_utf8(argument).unwrap_or_default();
        let number = text.parse::<usize>().unwrap_or(usize::MAX);
        match verb {
            b"start" => *self = Self::new(number as u8),
            b"press" => console.press(number as u8),
            b"command" => {
                console.dismiss();
                argument.iter().for_each(|&key| console.press(key));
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
                self.load(sheet);
            }
            b"answer" => {
                let (serial, answer) = read_answer(text).ok_or("The search failed")?;
                console.answer(serial, answer);
            }
            b"appraisal" => {
                let (serial, answer) = read_answer(text).ok_or("The search failed")?;
                if serial == self.appraisals {
                    self.appraisal = Some((answer, console.view().side == 1));
                }
            }
            _ => return Err("The search failed".into()),
        }
        Ok(())
    }

    fn load(&mut self, sheet: Sheet) {
        self.console.load(sheet);
        // A game from elsewhere may name a timed mode or a time control, and the page has no clock.
        let level = self.console.view().level;
        if level > TOP_LEVEL && !LEARNERS.contains(&level) {
            self.console.press(b'L');
            self.console.press(b'0' + TOP_LEVEL);
        }
    }

    /// The questions that the worker has not had yet.
    fn searches(&mut self) -> Vec<String> {
        let question = self.console.question().filter(|question| question.serial != self.asked);
        self.asked = question.map_or(self.asked, |question| question.serial);
        let mut searches = Vec::from_iter(question.and_then(write_question));

        let position = self.console.appraisal(APPRAISAL);
        if position != self.appraising {
            self.appraisals += 1;
            let numbered = position.clone().map(|it| Question { serial: self.appraisals, ..it });
            searches.extend(numbered.as_ref().and_then(write_question));
            self.appraising = position;
        }
        searches
    }
}
