//! Matches between copies of the game, through their keys: the steps between the learners' opponents.
//!
//! `cargo run -p ferric-game --example opponents -- GAMES`

use cozy_chess::{Board, Color, GameStatus, Move, util};
use ferric_game::host::Session;
use ferric_game::probe::{OVER, PHASE};

/// One side of a match.
#[derive(Clone, Copy)]
enum Entrant<'a> {
    /// The game, after these keys.
    Ferric(&'a str),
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
        let Entrant::Ferric(keys) = entrant else { return None };
        let mut session = Session::new(random.u8(..));
        session.press(&opening).press(keys);
        Some(session)
    });
    // What the side to move has to be told: first its side, and then the other's move.
    let mut news = "p2".to_owned();
    if let Some(black) = &mut sessions[1] {
        black.press("p3");
    }
    while board.status() == GameStatus::Ongoing {
        let step = match &mut sessions[board.side_to_move() as usize] {
            Some(session) => {
                if session.press(&news).probe()[PHASE] == OVER {
                    let message = session.message();
                    return 1 + u32::from(message.contains("White wins"))
                        - u32::from(message.contains("Black wins"));
                }
                let answer = session.moves().pop().unwrap_or_default();
                util::parse_uci_move(&board, &answer).expect("the game's moves are legal")
            }
            None => grab(&board, &mut random),
        };
        news = util::display_uci_move(&board, step).to_string();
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
    let Some(games @ 2..) = std::env::args().nth(1).and_then(|games| games.parse().ok()) else {
        eprintln!("give the number of games in a match");
        std::process::exit(2);
    };
    let keys = ["lf1", "lf2", "lf3", "lf4", "lf5", "lf6", "lf7", "lf8", "l2"];
    duel("taking what hangs, over lf1", Entrant::Grabber, Entrant::Ferric(keys[0]), games);
    for (lower, upper) in keys.into_iter().zip(&keys[1..]) {
        duel(
            &format!("{upper} over {lower}"),
            Entrant::Ferric(upper),
            Entrant::Ferric(lower),
            games,
        );
    }
}
