//! Matches between copies of the game, through their keys: the steps between the learners'
//! opponents, and what thinking on the player's time gains.
//!
//! `cargo run -p ferric-game --example opponents -- learners|clock GAMES`

use cozy_chess::{Board, Color, GameStatus, Move, util};
use ferric_game::host::Session;
use ferric_game::probe::{OVER, PHASE};

/// One side of a match.
#[derive(Clone, Copy)]
enum Entrant<'a> {
    /// The game, after these keys, and whether it is given the other side's time.
    Ferric(&'a str, bool),
    /// Takes the dearest man that nothing defends, and otherwise moves at random.
    Grabber,
}

fn legal_moves(board: &Board) -> Vec<Move> {
    let mut moves = Vec::new();
    board.generate_moves(|some| {
        moves.extend(some);
        false
    });
    moves
}

fn grab(board: &Board, random: &mut fastrand::Rng) -> Move {
    let mut moves = legal_moves(board);
    random.shuffle(&mut moves);
    let booty = |step: &Move| {
        let mut after = board.clone();
        after.play(*step);
        let is_safe = legal_moves(&after).iter().all(|answer| answer.to != step.to);
        let is_capture = board.color_on(step.to) == Some(!board.side_to_move());
        board.piece_on(step.to).filter(|_| is_safe && is_capture)
    };
    moves.into_iter().max_by_key(booty).expect("the game is not over")
}

/// The seconds on a side's clock.
fn clock(session: &Session, side: Color) -> u32 {
    let panel = session.panel();
    let line = panel.lines().nth(1 + 2 * side as usize).unwrap_or_default();
    line[7..].split(':').fold(0, |sum, part| sum * 60 + part.parse::<u32>().unwrap_or(0))
}

/// White's points in half points. The seed picks two plies at random, and then the book's line.
fn play(entrants: [Entrant; 2], seed: u64) -> u32 {
    let (mut board, mut random) = (Board::default(), fastrand::Rng::with_seed(seed));
    let mut opening = String::from("p1");
    for _ in 0..2 {
        let step = random.choice(legal_moves(&board)).expect("the game has just begun");
        opening += &step.to_string();
        board.play(step);
    }
    let mut sessions = entrants.map(|entrant| {
        let Entrant::Ferric(keys, _) = entrant else { return None };
        let mut session = Session::new(random.u8(..));
        session.press(&opening).press(keys);
        Some(session)
    });
    // What each has to be told: first its side, and then the other's move and the seconds it took.
    let mut news = [("p2".to_owned(), 0), (String::new(), 0)];
    if let Some(black) = &mut sessions[1] {
        black.press("p3");
    }
    while board.status() == GameStatus::Ongoing {
        let side = board.side_to_move();
        let (keys, seconds) = &news[side as usize];
        let (step, took) = match (&mut sessions[side as usize], entrants[side as usize]) {
            (Some(session), Entrant::Ferric(_, thinks_along)) => {
                let (before, plies) = (clock(session, side), session.moves().len());
                if thinks_along && *seconds != 0 {
                    session.queue(keys, 10 * seconds - 1);
                    while session.step() {}
                } else {
                    session.press(keys);
                }
                if session.probe()[PHASE] == OVER {
                    let message = session.message();
                    assert!(!message.contains("time"), "a flag fell:\n{}", session.panel());
                    return 1 + u32::from(message.contains("White wins"))
                        - u32::from(message.contains("Black wins"));
                }
                let moves = session.moves();
                assert!(moves.len() > plies || plies == 512, "{keys} had no answer");
                let step = util::parse_uci_move(&board, &moves[moves.len() - 1]);
                (
                    step.expect("the game's moves are legal"),
                    before.saturating_sub(clock(session, side)),
                )
            }
            _ => (grab(&board, &mut random), 0),
        };
        news[!side as usize] = (util::display_uci_move(&board, step).to_string(), took);
        board.play(step);
    }
    match (board.status(), board.side_to_move()) {
        (GameStatus::Won, Color::Black) => 2,
        (GameStatus::Won, Color::White) => 0,
        _ => 1,
    }
}

/// Prints how far the first entrant is ahead, with the 95% interval.
fn duel(name: &str, first: Entrant, second: Entrant, games: u64) {
    let pair =
        |seed| f64::from(play([first, second], seed) + 2 - play([second, first], seed)) / 4.0;
    let scores: Vec<f64> = (0..games / 2).map(pair).collect();
    let pairs = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / pairs;
    let error = (scores.iter().map(|it| (it - mean).powi(2)).sum::<f64>()).sqrt() / pairs;
    let elo = |score: f64| -400.0 * (1.0 / score - 1.0).log10();
    let spread = (elo(mean + 1.96 * error) - elo(mean - 1.96 * error)) / 2.0;
    println!("{name}: {:+.0} ± {spread:.0} Elo over {games} games", elo(mean));
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let games = words.get(1).and_then(|games| games.parse().ok());
    match (words.first().map(String::as_str), games) {
        (Some("learners"), Some(games @ 2..)) => {
            let keys = ["lf1", "lf2", "lf3", "lf4", "lf5", "lf6", "lf7", "lf8", "l2"];
            let ferric = |index: usize| Entrant::Ferric(keys[index], false);
            duel("taking what hangs, over lf1", Entrant::Grabber, ferric(0), games);
            for upper in 1..keys.len() {
                let name = format!("{} over {}", keys[upper], keys[upper - 1]);
                duel(&name, ferric(upper), ferric(upper - 1), games);
            }
        }
        (Some("clock"), Some(games @ 2..)) => {
            let [with, without] = [true, false].map(|along| Entrant::Ferric("lgba", along));
            duel("thinking on the player's time, at three minutes a game", with, without, games);
        }
        _ => {
            eprintln!("give `learners` or `clock`, and the number of games in a match");
            std::process::exit(2);
        }
    }
}
