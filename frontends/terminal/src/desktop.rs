//! The desktop profile as the game's opponent. It plays at full strength; a level is a time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cozy_chess::Board;
use cozy_chess::util::{display_uci_move, parse_uci_move};
use ferric_core::{Move, Piece, Square};
use ferric_desktop::{Game, Limits, Observer, Report};
use ferric_game::console::{Answer, Opponent, Pace, Question, Retro};

use crate::thinker::Engine;

#[derive(Default)]
pub(crate) struct Desktop {
    engine: ferric_desktop::Engine,
    /// Plays what the desktop's board refuses and the game allows, such as a triple check.
    understudy: Retro,
}

impl Desktop {
    /// Each level takes as long as on a MEGA65.
    pub const OPPONENT: Opponent = Opponent {
        name: "Ferric desktop",
        kilohertz: ferric_game::kilohertz!("../../mega65/machine.toml"),
    };
    /// The keys that set its first level.
    pub const FIRST_LEVEL: [u8; 2] = *b"L6";
}

impl Engine for Desktop {
    fn search(
        &mut self,
        question: &Question,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(Answer),
    ) -> Option<Answer> {
        let Some(game) = game_of(question) else {
            return self.understudy.search(question, stop, progress);
        };
        if question.afresh {
            self.engine.new_game();
        }
        let limits = match question.pace {
            Pace::Level(level) => {
                let milliseconds = level.mean_cycles() / Self::OPPONENT.kilohertz;
                Limits::move_time(Duration::from_millis(milliseconds.into()))
            }
            Pace::Tenths(_) => Limits::default(),
        };
        let mut watcher = Watcher { board: game.board(), stop, progress };
        answer(game.board(), &self.engine.search(&game, &limits, &mut watcher))
    }
}

fn game_of(question: &Question) -> Option<Game> {
    let mut game = Game::new(question.fen.parse().ok()?);
    for played in &question.moves {
        game.play(parse_uci_move(game.board(), &played.to_string()).ok()?).ok()?;
    }
    Some(game)
}

fn answer(board: &Board, report: &Report) -> Option<Answer> {
    let text = display_uci_move(board, report.best()?).to_string().into_bytes();
    let promotion = text.get(4).and_then(|&letter| Piece::from_letter(letter)).map(Piece::role);
    let (from, to) = (Square::parse(text[0], text[1])?, Square::parse(text[2], text[3])?);
    let mate = report.score.mate_in();
    Some(Answer {
        best: Move::new(from, to, promotion),
        score: mate.unwrap_or(report.score.centipawns()).clamp(-32_000, 32_000) as i16,
        mates: mate.is_some(),
        // Depth 0 would mean a move from the book.
        depth: report.depth.max(1),
        nodes: report.nodes,
    })
}

struct Watcher<'a> {
    board: &'a Board,
    stop: &'a AtomicBool,
    progress: &'a mut dyn FnMut(Answer),
}

impl Observer for Watcher<'_> {
    fn should_stop(&mut self, _nodes: u64) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn iteration(&mut self, report: &Report) {
        answer(self.board, report).map(&mut self.progress);
    }
}
