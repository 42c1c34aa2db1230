//! The desktop engine, as a console's opponent and its reviewer. It plays at full strength.

use alloc::string::ToString;
use alloc::vec::Vec;

use cozy_chess::Board;
use cozy_chess::util::{display_uci_move, parse_uci_move};
use ferric_core::{Move, Piece, Square};
use ferric_desktop::{Engine, Game, Limits, Observer, Report};

use super::{Answer, Opponent, Pace, Question, Retro};

/// Answers questions with the desktop engine.
#[derive(Default)]
pub struct Desktop {
    engine: Engine,
    /// Plays what the desktop's board refuses and the game allows, such as a triple check.
    understudy: Retro,
}

impl Desktop {
    /// A level is only a time: what it takes on a MEGA65.
    pub const OPPONENT: Opponent = Opponent {
        name: "Ferric desktop",
        kilohertz: crate::kilohertz!("../../../mega65/machine.toml"),
    };
    /// The nodes for each position of a review.
    pub const REVIEW_NODES: u64 = 100_000;

    /// How long it is to think.
    pub fn milliseconds(pace: Pace) -> u32 {
        match pace {
            Pace::Level(level) => level.mean_cycles() / Self::OPPONENT.kilohertz,
            Pace::Tenths(tenths) => 100 * u32::from(tenths),
        }
    }

    /// Searches until `stop`, which is given the nodes so far, is true. Reports each iteration with
    /// its line. `None` if the question is not sound.
    pub fn think(
        &mut self,
        question: &Question,
        mut stop: impl FnMut(u64) -> bool,
        progress: impl FnMut(Answer, &[Move]),
    ) -> Option<Answer> {
        let Some(game) = game_of(question) else {
            return self.understudy.think_with_line(question, || stop(0), progress);
        };
        if question.afresh {
            self.engine.new_game();
        }
        let mut watcher = Watcher { board: game.board(), stop, progress };
        let report = self.engine.search(&game, &Limits::default(), &mut watcher);
        answer(game.board(), &report).map(|(answer, _)| answer)
    }
}

fn game_of(question: &Question) -> Option<Game> {
    let mut game = Game::new(question.fen.parse().ok()?);
    for played in &question.moves {
        game.play(parse_uci_move(game.board(), &played.to_string()).ok()?).ok()?;
    }
    Some(game)
}

fn answer(board: &Board, report: &Report) -> Option<(Answer, Vec<Move>)> {
    let mut board = board.clone();
    let convert = |&played: &cozy_chess::Move| {
        let text = display_uci_move(&board, played).to_string().into_bytes();
        board.try_play(played).ok()?;
        let promotion = text.get(4).and_then(|&letter| Piece::from_letter(letter)).map(Piece::role);
        Some(Move::new(
            Square::parse(text[0], text[1])?,
            Square::parse(text[2], text[3])?,
            promotion,
        ))
    };
    let (line, mate) =
        (Vec::from_iter(report.line.iter().map_while(convert)), report.score.mate_in());
    let answer = Answer {
        best: *line.first()?,
        score: mate.unwrap_or(report.score.centipawns()).clamp(-32_000, 32_000) as i16,
        mates: mate.is_some(),
        // Depth 0 would mean a move from the book.
        depth: report.depth.max(1),
        nodes: report.nodes,
    };
    Some((answer, line))
}

struct Watcher<'a, S, P> {
    board: &'a Board,
    stop: S,
    progress: P,
}

impl<S: FnMut(u64) -> bool, P: FnMut(Answer, &[Move])> Observer for Watcher<'_, S, P> {
    fn should_stop(&mut self, nodes: u64) -> bool {
        (self.stop)(nodes)
    }

    fn iteration(&mut self, report: &Report) {
        if let Some((answer, line)) = answer(self.board, report) {
            (self.progress)(answer, &line);
        }
    }
}
