//! The exact search for a mate. The gate holds it against brute force.

use ferric_core::{Engine, Limits};

const ZUGZWANG: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";

fn engine_at(fen: &str) -> Engine {
    let mut engine = Engine::new();
    engine.new_game();
    engine.set_fen(fen.as_bytes()).unwrap();
    engine
}

#[test]
fn the_shortest_mate_is_found_whatever_move_gives_it() {
    for (fen, key, moves) in [
        (ZUGZWANG, "a1a6", 2),
        ("8/k1P5/2K5/8/8/8/8/8 w - - 0 1", "c7c8r", 2),
        ("6nb/5Ppk/7p/8/8/8/8/K7 w - - 0 1", "f7f8n", 1),
        ("3rkr2/5p2/2P5/3pP3/8/8/8/K3R3 w - d6 0 1", "e5d6", 1),
        ("4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1", "e1g1", 1),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a8", 1),
    ] {
        let solution = engine_at(fen).solve(3, Limits::NONE, &mut ());
        let mate = solution.mate.expect(fen);
        assert_eq!((mate.score.mate_in(), solution.none_within + 1), (Some(moves), moves as u8));
        // The rook may give castling's mate alone.
        assert!([key, "h1f1"].contains(&&*mate.best.unwrap().to_string()), "{fen}");
    }
}

#[test]
fn a_stalemate_or_the_fifty_moves_is_no_mate() {
    for fen in ["k7/P7/8/1K6/8/8/8/8 w - - 0 1", "k7/8/2K5/8/8/8/8/7R w - - 98 80"] {
        let solution = engine_at(fen).solve(3, Limits::NONE, &mut ());
        assert_eq!((solution.mate, solution.none_within), (None, 3), "{fen}");
    }
}

#[test]
fn a_budget_that_runs_out_claims_nothing_and_changes_nothing() {
    let fresh = engine_at(ZUGZWANG).search(Limits::nodes(300), &mut ());
    let whole = engine_at(ZUGZWANG).solve(2, Limits::NONE, &mut ());
    for budget in 1..=whole.nodes {
        let mut engine = engine_at(ZUGZWANG);
        let cut = engine.solve(2, Limits::nodes(budget), &mut ());
        assert!(cut.mate.is_none() && cut.none_within < 2 && cut.nodes == budget, "{cut:?}");
        assert_eq!(engine.search(Limits::nodes(300), &mut ()), fresh);
    }
}

#[test]
fn the_deepest_problem_stays_within_the_columns() {
    // Each king can only step to and fro.
    let mut engine = engine_at("k1b5/1p1p4/1P1P4/8/8/1p1p4/1P1P4/K1B5 w - - 0 1");
    assert_eq!(engine.solve(u8::MAX, Limits::NONE, &mut ()).none_within, 16);
}
