//! `position`, with good input and bad.

use cozy_chess::Board;
use cozy_chess::util::display_uci_move;

use crate::{assert_legal, script};

fn fen_after(command: impl AsRef<[u8]>) -> String {
    let mut lines = script([command.as_ref(), b"\nd"].concat());
    lines.retain(|line| !line.starts_with(|first: char| first.is_ascii_digit() || first == ' '));
    lines.join("\n").replace("Fen: ", "")
}

#[test]
fn a_king_that_takes_its_rook_castles() {
    let opening = "position startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5";
    let castled = "rnbqk2r/pppp1ppp/5n2/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQ1RK1 b kq - 5 4";
    for castling in ["e1h1", "e1g1", "E1G1"] {
        assert_eq!(fen_after(format!("{opening} {castling}")), castled);
    }
    let long = "position fen r3k3/8/8/8/8/8/8/R3K3 w Qq - 0 1 moves e1a1 e8e7";
    assert_eq!(fen_after(long), "r7/4k3/8/8/8/8/8/2KR4 w - - 2 2");
}

#[test]
fn short_fens_and_epd_are_read() {
    let board = "4k3/8/8/8/8/8/4P3/4K3 w - -";
    for (tail, counters) in [
        ("", "0 1"),
        ("7", "7 1"),
        ("7 30", "7 30"),
        ("7 0", "7 1"),
        ("7 30;", "7 30"),
        ("7 30 ; perft 1 5", "7 30"),
        ("hmvc 7; fmvn 30;", "7 30"),
        ("bm e4; id \"two moves hmvc 9\"; fmvn 30; c0 \"x\"; hmvc 7;", "7 30"),
    ] {
        assert_eq!(
            fen_after(format!("position fen {board} {tail}")),
            format!("{board} {counters}")
        );
    }
    assert_eq!(
        fen_after("position fen 4k3/8/8/8/8/8/4P3/4K3 w – –; bm e4;\0"),
        format!("{board} 0 1")
    );
    let odds = fen_after("position fen r3k3/8/8/8/8/8/8/4K2R w KQkq - 0 1");
    assert!(odds.contains("castle Qk is dropped") && odds.ends_with(" w Kq - 0 1"), "{odds}");
    let taken = fen_after("position fen 4k3/8/8/3pP3/8/8/8/4K3 w - d6 moves e5d6");
    assert_eq!(taken, "4k3/8/3P4/8/8/8/8/4K3 b - - 0 1");
}

#[test]
fn marks_tabs_line_ends_and_unknown_words_do_not_matter() {
    let expected = fen_after("position startpos moves e2e4");
    for line in [
        &b"\xEF\xBB\xBFposition startpos moves e2e4"[..],
        b"position\tstartpos\t \tmoves  e2e4 \r",
        b"\r\n\r\nwhatever\rjoho position startpos moves e2e4",
        b"Position StartPos\xC2\xA0Moves e2e4",
        b"K\xF6ln\n\0\nposition startpos moves e2e4",
        b"position fen \xEF\xBB\xBFrnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - moves e2e4",
    ] {
        assert_eq!(fen_after(line), expected, "{}", line.escape_ascii());
    }
}

#[test]
fn a_bad_position_is_refused_with_its_cause_and_the_engine_lives_on() {
    for (position, cause) in [
        ("startpos moves e2e5", "move 1 of the list, e2e5"),
        ("startpos moves e2e4 e7e5 Nf3", "move 3 of the list, nf3"),
        ("startpos moves 0000", "0000: a null move"),
        ("fen rk5r/8/8/8/8/8/8/RK5R w KQkq -", "UCI_Chess960"),
        ("fen 4k3/P7/8/8/8/8/8/4K3 w - - 0 1 moves a7a8", "promotion"),
        ("fen 8/8/8/8/8/8/8/4K3 w - - 0 1", "king"),
        ("fen 4k3/8/8/8/8/8/8/3KK3 w - - 0 1", "king"),
        ("fen P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "pawn"),
        ("fen 4k3/8/8/8/8/8/8/4RK2 w - - 0 1", "check"),
        ("fen 4k3/8/8/8/8/8/4K3 w - - 0 1", "board"),
        ("fen 4k3/8/8/8/8/8/8/4K3 x - - 0 1", "side"),
        ("fen 4k3/8/8/8/8/8/8/4K3 w - - -3 1", "counter"),
        ("fen 4k3/8/8/8/8/8/8/4K3 w moves e1e2", "a FEN needs"),
        (&format!("fen {} w - -", "p".repeat(500)), "too long"),
        ("fen", "a FEN needs"),
        ("", "startpos or fen"),
    ] {
        let reply =
            script(format!("position {position}\ngo nodes 9\nposition startpos\ngo nodes 9"));
        assert!(reply[0].starts_with("info string") && reply[0].contains(cause), "{reply:?}");
        assert_eq!(reply[2], "bestmove 0000");
        assert_legal(&Board::default(), &reply[4]);
    }
}

#[test]
fn a_game_needs_no_ucinewgame_and_0000_means_no_move() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut boards, mut command) = (vec![Board::default()], "position startpos moves".to_owned());
    let mut input = String::new();
    // It goes on past every draw that could be claimed.
    while boards.len() < 700 {
        input += &format!("{command}\ngo nodes 40\n");
        let (mut board, mut moves) = (boards[boards.len() - 1].clone(), Vec::new());
        board.generate_moves(|group| {
            moves.extend(group);
            false
        });
        let Some(next) = random.choice(moves) else { break };
        command += &format!(" {}", display_uci_move(&board, next));
        board.play(next);
        boards.push(board);
    }
    let reply = script(input);
    let best_moves: Vec<_> = reply.iter().filter(|line| line.starts_with("bestmove")).collect();
    assert!(best_moves.len() > 100 && best_moves.len() + 1 >= boards.len());
    for (board, line) in boards.iter().zip(best_moves) {
        if board.generate_moves(|_| true) {
            assert_legal(board, line);
        }
    }
    for (fen, score) in [("R5k1/5ppp/8/8/8/8/8/4K3 b", "mate 0"), ("k7/8/1Q6/8/8/8/8/K7 b", "cp 0")]
    {
        let reply = script(format!("position fen {fen} - -\ngo nodes 9"));
        assert_eq!(reply, [&format!("info depth 0 score {score} nodes 0"), "bestmove 0000"]);
    }
}

#[test]
fn a_line_may_hold_any_game_but_not_more_than_a_mebibyte() {
    let game = |rounds| format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(rounds));
    assert_legal(&Board::default(), &script(game(5000) + "\ngo nodes 99")[1]);

    let reply = script(game(200_000) + " quit\ngo nodes 99\nisready");
    assert!(reply[0].contains("longer than 1 MiB"), "{reply:?}");
    assert_eq!(reply[2..], ["bestmove 0000", "readyok"]);

    let padded = |bytes: usize| script(format!("go nodes 1{}\n", " ".repeat(bytes - 10)));
    assert_legal(&Board::default(), &padded(1 << 20)[1]);
    assert_eq!(padded((1 << 20) + 1)[1], "bestmove 0000");
}
