//! Mating a bare king that defends at level 4.

use ferric_core::{Color, Engine, Level, Limits, Outcome, Piece, Role, Setup, Square};

/// A random position in which White, to move, has `roles` and nothing hangs.
fn random_ending(roles: &[Role], rng: &mut fastrand::Rng) -> Engine {
    let setup =
        Setup { side: Color::White, castling: 0, en_passant: None, halfmove_clock: 0, fullmove: 1 };
    let mut engine = Engine::new();
    loop {
        engine.new_game();
        engine.clear_board();
        let mut squares: Vec<_> = (0..64).map(Square::from_index).collect();
        rng.shuffle(&mut squares);
        engine.put(squares[63], Some(Piece::new(Color::Black, Role::King)));
        for (&square, &role) in squares.iter().zip([Role::King].iter().chain(roles)) {
            engine.put(square, Some(Piece::new(Color::White, role)));
        }
        if engine.finish_setup(setup).is_ok()
            && !squares[..=roles.len()].iter().any(|&square| engine.attacks(squares[63], square))
        {
            return engine;
        }
    }
}

fn mates(roles: &[Role], level: u8, games: usize) -> usize {
    let mut rng = fastrand::Rng::with_seed(4);
    let limits = [level, 4].map(|number| Limits::level(Level::new(number).unwrap()));
    let mut play = || {
        let mut players = vec![random_ending(roles, &mut rng); 2];
        for turn in [0, 1].into_iter().cycle() {
            if let Some(outcome) = players[0].outcome() {
                return outcome == Outcome::Checkmate;
            }
            let best = players[turn].search(limits[turn], &mut ()).best.unwrap();
            players.iter_mut().for_each(|player| player.play(best).unwrap());
        }
        unreachable!("the turns never run out")
    };
    (0..games).filter(|_| play()).count()
}

#[test]
fn level_1_finishes_a_won_game() {
    assert_eq!(mates(&[Role::Queen], 1, 20), 20);
    let won = mates(&[Role::Rook], 1, 20);
    assert!(won >= 18, "{won} of 20");
}

#[test]
fn level_3_mates_with_a_queen_or_a_rook() {
    assert_eq!(mates(&[Role::Queen], 3, 50), 50);
    assert_eq!(mates(&[Role::Rook], 3, 50), 50);
}

#[test]
fn level_5_mates_with_bishop_and_knight() {
    let won = mates(&[Role::Bishop, Role::Knight], 5, 30);
    assert!(won >= 27, "{won} of 30");
}

#[test]
fn a_pawn_whose_king_holds_a_key_square_wins() {
    for fen in [
        "8/3k4/8/3K4/8/3P4/8/8 w - -",
        "8/1p6/8/1k6/8/1K6/8/8 w - -",
        "4k3/8/4K3/4P3/8/8/8/8 w - -",
    ] {
        let mut engine = Engine::new();
        engine.new_game();
        engine.set_fen(fen.as_bytes()).unwrap();
        while engine.outcome().is_none() {
            let best = engine.search(Limits::level(Level::new(4).unwrap()), &mut ()).best.unwrap();
            engine.play(best).unwrap();
        }
        assert_eq!(engine.outcome(), Some(Outcome::Checkmate), "{fen}");
    }
}
