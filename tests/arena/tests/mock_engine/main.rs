//! A small UCI engine for the arena's tests. It counts material, and misbehaves to order.

use std::io::BufRead;
use std::time::Duration;

use clap::Parser;
use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{Board, Move, Piece};

#[derive(Parser)]
struct Flags {
    /// Plies of search; 0 plays at random
    #[arg(long, default_value_t = 0)]
    depth: u8,
    #[arg(long, default_value = "Mock")]
    name: String,
    /// What to do in place of a move, from the sixth move on
    #[arg(long, value_parser = ["crash", "hang", "chatter", "illegal"])]
    fault: Option<String>,
    /// Moves to play first, counted from the start of the game
    #[arg(long, default_value = "")]
    script: String,
    /// Milliseconds to wait before each move
    #[arg(long, default_value_t = 0)]
    pause: u64,
    /// Mebibytes to hold
    #[arg(long, default_value_t = 0)]
    hoard: usize,
    /// Let earlier games sway later ones
    #[arg(long)]
    remember: bool,
    /// Offer the option Deeper. One that is `sticky` cannot be switched off again
    #[arg(long, value_parser = ["sound", "sticky"])]
    deeper: Option<String>,
    /// Speak xboard's protocol
    #[arg(long)]
    xboard: bool,
    #[arg(value_parser = ["bench"])]
    task: Option<String>,
}

fn main() {
    let flags = Flags::parse();
    let _hoard = std::hint::black_box(vec![1u8; flags.hoard << 20]);
    if flags.task.is_some() {
        let mut nodes = 0;
        search(&Board::default(), flags.depth + 1, 0, &mut nodes);
        return println!("{nodes} nodes 1 nps");
    } else if flags.xboard {
        return speak_xboard(&flags);
    }
    let (mut board, mut plies, mut games, mut deeper) = (Board::default(), 0, 0, false);
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["uci"] => greet(&flags),
            ["isready"] => println!("readyok"),
            ["ucinewgame"] => games += u64::from(flags.remember),
            ["setoption", _, "Deeper", _, value] => {
                deeper = value == "true" || deeper && flags.deeper.as_deref() == Some("sticky");
            }
            ["position", ref words @ ..] => (board, plies) = position(words),
            ["go", ..] => {
                std::thread::sleep(Duration::from_millis(flags.pause));
                match (flags.fault.as_deref(), flags.script.split_whitespace().nth(plies)) {
                    (Some(fault), _) if board.fullmove_number() >= 6 => misbehave(fault),
                    (_, Some(mv)) => println!("bestmove {mv}"),
                    _ => {
                        let (depth, mut nodes) = (flags.depth + u8::from(deeper), 0);
                        let (score, best) = search(&board, depth, games, &mut nodes);
                        let best = display_uci_move(&board, best.expect("the game is not over"));
                        println!(
                            "info depth {depth} score cp {score} nodes {nodes}\nbestmove {best}"
                        );
                    }
                }
            }
            ["quit"] => return,
            _ => {}
        }
    }
}

fn speak_xboard(flags: &Flags) {
    let mut board = Board::default();
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        match line.split_once(' ').unwrap_or((&line, "")) {
            ("protover", _) => println!(
                "feature myname=\"{}\" done=0\nfeature usermove=1 setboard=1 ping=1 memory=1 done=1",
                flags.name
            ),
            ("ping", number) => println!("pong {number}"),
            ("new", _) => board = Board::default(),
            ("setboard", fen) => board = fen.parse().expect("the FEN is sound"),
            ("usermove", text) => board.play(parse_uci_move(&board, text).expect("it is sound")),
            ("go", _) => {
                let best = search(&board, flags.depth, 0, &mut 0).1.expect("the game is not over");
                println!("move {}", cozy_chess::util::display_san_move(&board, best));
                board.play(best);
            }
            ("quit", _) => return,
            _ => {}
        }
    }
}

fn greet(flags: &Flags) {
    println!("id name {}", flags.name);
    for name in ["Hash", "Threads", "Level", "Seed"] {
        println!("option name {name} type spin default 0 min 0 max 65535");
    }
    println!("option name Profile type combo default retro var retro var desktop");
    if flags.deeper.is_some() {
        println!("option name Deeper type check default false");
    }
    println!("uciok");
}

fn position(words: &[&str]) -> (Board, usize) {
    let mut parts = words.split(|&word| word == "moves");
    let mut board = match parts.next() {
        Some(["fen", fen @ ..]) => fen.join(" ").parse().expect("the FEN is sound"),
        _ => Board::default(),
    };
    let moves = parts.next().unwrap_or_default();
    for text in moves {
        board.play(parse_uci_move(&board, text).expect("the move is sound"));
    }
    (board, moves.len())
}

fn misbehave(fault: &str) {
    match fault {
        "crash" => std::process::exit(7),
        "illegal" => println!("bestmove e4}}e4"),
        "chatter" => loop {
            println!("info string thinking");
            std::thread::sleep(Duration::from_millis(20));
        },
        _ => std::thread::sleep(Duration::from_secs(600)),
    }
}

/// Plain negamax. Ties fall by a hash of the position, the move and `salt`.
fn search(board: &Board, depth: u8, salt: u64, nodes: &mut u64) -> (i32, Option<Move>) {
    *nodes += 1;
    let mut best = (if board.checkers().is_empty() { 0 } else { -9_000 }, 0, None);
    let mut random =
        fastrand::Rng::with_seed(board.hash() ^ salt ^ u64::from(board.fullmove_number()));
    board.generate_moves(|moves| {
        for mv in moves {
            let mut after = board.clone();
            after.play_unchecked(mv);
            let score = match depth {
                0 => 0,
                1 if after.checkers().is_empty() || after.generate_moves(|_| true) => {
                    -material(&after)
                }
                _ => -search(&after, depth - 1, salt, nodes).0,
            };
            let luck = random.u32(..);
            if best.2.is_none() || (score, luck) > (best.0, best.1) {
                best = (score, luck, Some(mv));
            }
        }
        false
    });
    (best.0, best.2)
}

fn material(board: &Board) -> i32 {
    let count = |side, piece| board.colored_pieces(side, piece).len().cast_signed();
    let side = board.side_to_move();
    let lead = |(piece, worth)| worth * (count(side, piece) - count(!side, piece));
    Piece::ALL.into_iter().zip([100, 300, 300, 500, 900]).map(lead).sum()
}
