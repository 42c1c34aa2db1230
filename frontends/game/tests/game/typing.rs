//! Moves typed as the move list shows them.

use super::*;

#[test]
fn a_game_is_typed_in_algebraic_notation() {
    let mut session = two_players();
    let game = "e4 d5 exd5 Qxd5 Nc3 Qa5 Nf3 Bg4 Bc4 Nc6 O-O O-O-O Re1 Nf6 Bxf7 Kb8";
    for (played, typed) in (1..).zip(game.split(' ')) {
        session.press(typed).wait(2);
        assert_eq!(session.moves().len(), played, "{typed}:\n{}", session.panel());
    }
    let listed = move_list(&session).into_iter().filter(|word| word.parse::<u8>().is_err());
    assert_eq!(Vec::from_iter(listed).join(" "), game);
    assert!(!session.sounds().contains(&ferric_game::Sound::Refusal));
}

#[test]
fn every_move_of_random_games_can_be_typed_as_it_is_listed() {
    for seed in 0..12 {
        let (mut rng, mut session) = (fastrand::Rng::with_seed(seed), two_players());
        let mut position = ferric_core::Position::start();
        for _ in 0..160 {
            let moves = Vec::from_iter(position.legal_moves());
            let Some(&chosen) = rng.choice(&moves).filter(|_| position.outcome().is_none()) else {
                break;
            };
            let typed = ferric_pgn::write_move(&position, chosen).unwrap();
            // The keyboard has one case, so a b-pawn and a bishop can both be meant.
            if session.press(&typed).press("\r").message().starts_with("Two pieces") {
                assert!(typed.to_lowercase().starts_with('b'), "{typed} in {position}");
                session.press(chosen.to_string());
            }
            assert_eq!(session.moves().last(), Some(&chosen.to_string()), "{typed} in {position}");
            position.play(chosen).unwrap();
        }
    }
}

#[test]
fn an_unclear_or_impossible_move_is_refused() {
    let mut session = set_up("Ke1 Ra1 Rh1 Nb1 Nf3 ke8 rd8 rf8");
    assert_eq!(session.press("Nd2").message(), "Which piece? Type both squares");
    for typed in ["Na5", "O-O-O", "Qa4", "exd5"] {
        assert_eq!(session.press("v").press(typed).message(), "That move is not legal", "{typed}");
    }
    assert_eq!(session.press("Nbd2").moves(), ["b1d2"]);
}

#[test]
fn castling_waits_to_see_whether_it_is_long() {
    let start = || set_up("Ke1 Ra1 Rh1 ke8");
    assert!(start().press("O-O").moves().is_empty());
    for (typed, played) in [("O-O\r", "e1g1"), ("0-0-0", "e1c1"), ("o\x03o\x03o", "e1c1")] {
        assert_eq!(start().press(typed).moves(), [played], "{typed:?}");
    }
}

#[test]
fn the_letters_of_pieces_keep_their_jobs() {
    let mut session = two_players();
    assert_eq!(session.press("e4e5uur").moves(), ["e2e4"]);
    assert!(session.press("ny").moves().is_empty());
    assert_eq!(session.press("d4se5o\x03\x03\r").moves(), ["d2d4"]);
    assert!(session.press("qy").has_quit());
}
