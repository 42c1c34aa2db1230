//! Chess960, in the desktop profile, against Stockfish's rules.

use cozy_chess::Board;

use crate::desktop::{answer, last};

const SHUFFLED: &str = "setoption name UCI_Chess960 value true\n";

#[test]
fn perft_agrees_with_stockfish_on_200_positions() {
    let (mut rng, mut script) = (fastrand::Rng::with_seed(960), SHUFFLED.to_owned());
    for index in 0..200 {
        let mut board = Board::chess960_startpos(rng.u32(..960));
        // The usual letters name the outermost rooks, which are the only ones at the start.
        let fen = if index % 2 == 0 { format!("{board}") } else { format!("{board:#}") };
        script += &format!("position fen {fen} moves");
        for _ in 0..rng.u8(..40) {
            let mut moves = Vec::new();
            board.generate_moves(|set| {
                moves.extend(set);
                false
            });
            let Some(next) = rng.choice(moves) else { break };
            board.play(next);
            script += &format!(" {next}");
        }
        script += "\ngo perft 3\n";
    }
    let counts = |text: &str| {
        let mut lines =
            Vec::from_iter(text.lines().filter(|it| it.contains(": ")).map(str::to_owned));
        lines.split_inclusive_mut(|line| line.starts_with("Nodes")).for_each(<[_]>::sort);
        lines
    };
    let theirs =
        ferric_command::converse(&mut ferric_command::stockfish().unwrap(), &script).unwrap();
    let ours = counts(&answer(&script).join("\n"));
    assert_eq!(ours.iter().filter(|line| line.starts_with("Nodes")).count(), 200);
    assert!(ours == counts(&theirs));
}

#[test]
fn a_king_castles_by_taking_its_rook_and_only_in_that_profile() {
    let position = "position fen 4rkr1/4p1p1/8/8/8/8/8/1K3R2 w K - 0 1";
    assert_eq!(
        last(&format!("{SHUFFLED}{position}\ngo depth 1 searchmoves b1f1")),
        "bestmove 0000"
    );
    let position = "position fen 4rkr1/4p1p1/8/8/8/8/8/1K5R w K - 0 1";
    assert_eq!(
        last(&format!("{SHUFFLED}{position}\ngo depth 1 searchmoves b1h1")),
        "bestmove b1h1"
    );
    let castled = answer(&format!("{SHUFFLED}{position} moves b1h1\nd"));
    assert_eq!(castled[0], "Fen: 4rkr1/4p1p1/8/8/8/8/8/5RK1 b - - 1 1");
    let retro =
        answer(&format!("{SHUFFLED}{position}\nsetoption name Profile value retro\ngo nodes 9"));
    assert!(retro[0].contains("only the desktop profile") && retro[1] == "bestmove 0000");
}
