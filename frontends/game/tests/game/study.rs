//! The mate solver, set-up's rights, and Ferric's manners.

use super::*;

const ZUGZWANG: &str = "Kc8 Ra1 Pb6 ka8 bb8 pa7 pb7";

#[test]
fn the_solver_names_the_key_or_says_that_there_is_none() {
    let mut session = set_up(ZUGZWANG);
    assert_eq!(session.press("j1").message(), "No mate in 1");
    assert_eq!(session.press("j4").message(), "Mate in 2 Best a1a6");
    assert_eq!(session.press("\r").moves(), ["a1a6"]);
}

#[test]
fn a_key_stops_the_solver_which_says_how_far_it_came() {
    let mut session = two_players();
    session.press("j").queue("6", 0).queue(" ", 0).step();
    assert_eq!(session.message(), "No mate in 1");
}

#[test]
fn set_up_takes_castling_rights_and_gives_en_passant() {
    let fen = |marks: &str| {
        let mut session = two_players();
        session.press(placing("Ke1 Ra1 Rh1 Pe5 ke8 ra8 rh8 pd5") + marks + "mws");
        let slots = Vec::from_iter(session.drive().slots.iter().flatten().cloned());
        let game = ferric_game::saved::SavedGame::newest(&slots).map_err(|_| session.message())?;
        Ok(game.fen.split_once(' ').unwrap().1.to_owned())
    };
    assert_eq!(fen(""), Ok("w KQkq - 0 1".to_owned()));
    assert_eq!(fen("h1te8td5t"), Ok("w Q d6 0 1".to_owned()));
    assert_eq!(fen("h1th1ta8t"), Ok("w KQk - 0 1".to_owned()));
    assert_eq!(fen("e5t"), Err("That pawn has not just moved".to_owned()));
}

/// White's piece on a1 walks along the first rank, against Ferric.
fn after_shuffling(pieces: &str, keys: &str, moves: usize) -> Session {
    let mut session = set_up(pieces);
    session.press("p3").press(keys);
    for file in "abcdefgfedc".as_bytes().windows(2).take(moves) {
        session.press([file[0], b'1', file[1], b'1']);
    }
    session
}

#[test]
fn ferric_resigns_a_lost_game_unless_told_to_play_on() {
    const LOST: &str = "Kh2 Ra1 Qa2 Pa3 Pb3 ke7 pe6 pf7";
    assert_eq!(after_shuffling(LOST, "", 3).moves().len(), 6);
    assert_eq!(after_shuffling(LOST, "", 4).message(), "Black resigns White wins");
    assert_eq!(after_shuffling(LOST, "y", 5).moves().len(), 10);
}

#[test]
fn ferric_offers_a_dead_draw_and_stands_by_it() {
    const DEAD: &str = "Ka1 Nh3 Nh4 ka8";
    let mut session = after_shuffling(DEAD, "", 8);
    assert_eq!(session.message(), "Ferric offers a draw: press = to accept");
    assert_eq!(session.press("=").message(), "Draw by agreement");
}

#[test]
fn the_sound_can_be_switched_off() {
    let mut session = two_players();
    assert_eq!(session.press("9e2e4e7e4").sounds(), []);
    assert_eq!(session.press("9e7e5").sounds().len(), 1);
}

#[test]
fn analysis_runs_until_a_key_shows_a_legal_line_and_follows_the_board() {
    let mut session = two_players();
    session.press("e2e4e7e5g1f3p5");
    for (keys, played) in [("u", 3), ("\x01", 2)] {
        session.queue(keys, 3200).wait(1);
        let (message, mut board) = (session.message(), cozy_chess::Board::default());
        let line: Vec<_> =
            message.split_whitespace().skip_while(|&it| it != "Best").skip(1).collect();
        assert!(line.len() >= 3 && session.moves().len() == played, "{message}");
        for step in session.moves().iter().map(String::as_str).chain(line) {
            board.play(cozy_chess::util::parse_uci_move(&board, step).unwrap());
        }
        session.step();
    }
    assert!(session.panel().contains("White  0:00:00\nAnalysis"), "{}", session.panel());
}

#[test]
fn a_level_plays_the_same_however_long_the_analysis_before_it() {
    let game = |tenths| {
        let mut session = two_players();
        session.press("h2h4h7h5p5").queue("p", tenths).wait(1).step();
        assert!(!session.press("1").message().contains("Thinking"));
        session.press("l2p4").moves()
    };
    assert_eq!(game(10), game(300));
}

#[test]
fn moves_that_are_tried_in_analysis_give_way_to_the_game_when_undone() {
    let analyse = |session: &mut Session, keys: &str| {
        for key in keys.bytes() {
            session.queue([key], 0).step();
        }
    };
    let mut session = two_players();
    let game = session.press("e2e4e7e5g1f3b8c6f1b5").moves();
    analyse(&mut session, "p5uuuf2f4e5f4g1f3");
    assert!(session.moves()[2] == "f2f4" && session.panel().contains("Trying moves"));
    analyse(&mut session, "uuurrr");
    assert!(session.moves() == game && session.panel().contains("Analysis"));
    analyse(&mut session, "uuud2d4p1ur");
    assert_eq!(session.moves(), ["e2e4", "e7e5", "d2d4"]);
}

#[test]
fn an_opening_is_named_in_any_order_of_moves_until_they_are_undone() {
    let mut session = two_players();
    let name = |session: &mut Session| session.panel().lines().nth(5).unwrap().to_owned();
    assert_eq!(name(session.press("g1f3b8c6e2e4e7e5f1b5h7h6")), "Spanish");
    assert!(name(session.press("uu")).starts_with("__"));
}

#[test]
fn the_attack_display_has_a_legend_and_lights_an_outnumbered_piece() {
    let mut session = two_players();
    let panel = session.press("e2e4d7d5xd").panel();
    assert!(panel.ends_with("d5  1 by White\n    1 by Black"), "{panel}");
    assert_eq!(marked(session.press("h"), ferric_game::mark::CHECK), "e4");
    assert!(session.press("\x1bx").panel().ends_with("\n\nM Menu  ? Help"));
}
