//! Results that no level may throw away. The gate tries many more positions of each kind.

use ferric_core::{Engine, Level, Limits, Outcome, Report};

/// A level's report, and the engine after its move.
fn play(fen: &str, level: u8) -> (Report, Engine) {
    let mut engine = Engine::new();
    engine.new_game();
    engine.set_fen(fen.as_bytes()).unwrap();
    let report = engine.search(Limits::level(Level::new(level).unwrap()), &mut ());
    engine.play(report.best.unwrap()).unwrap();
    (report, engine)
}

#[test]
fn a_stalemate_is_refused_by_a_winner_and_taken_by_a_loser() {
    for level in 1..=6 {
        for fen in [
            "1Q6/8/8/8/8/1n4K1/8/k7 w - -",
            "4K3/8/8/8/8/8/2n3Q1/k7 w - -",
            "2Q2bnr/4p1pq/5pkr/7p/7P/4P3/PPPP1PP1/RNB1KBNR w KQ -",
        ] {
            assert_eq!(play(fen, level).1.outcome(), None, "level {level} in {fen}");
        }
        let (report, mut engine) = play("8/8/8/8/p7/p7/p2K4/k7 w - -", level.max(3));
        assert_eq!((report.score.centipawns(), engine.outcome()), (0, Some(Outcome::Stalemate)));
    }
}

#[test]
fn a_mate_by_zugzwang_is_found() {
    for fen in ["kbK5/pp6/1P6/8/8/8/8/R7 w - -", "7r/8/8/8/8/6p1/6PP/5kBK b - -"] {
        for level in 3..=6 {
            assert_eq!(play(fen, level).0.score.mate_in(), Some(2), "level {level} in {fen}");
        }
    }
}

#[test]
fn a_rook_that_would_give_itself_up_for_stalemate_is_foreseen() {
    for level in 4..=7 {
        let best = play("8/8/1r6/k7/2QK4/8/8/8 w - -", level).0.best.unwrap().to_string();
        assert_ne!(best, "d4c3", "level {level}");
    }
}

#[test]
fn a_king_keeps_the_opposition() {
    for (fen, holding) in [
        ("8/8/8/8/2k5/1p6/2K5/8 w - -", &["c2b2", "c2b1"][..]),
        ("8/p7/8/8/2k5/8/3K4/8 w - -", &["d2c2", "d2c1"]),
    ] {
        for level in 1..=5 {
            let report = play(fen, level).0;
            assert!(
                holding.contains(&&*report.best.unwrap().to_string()),
                "level {level} in {fen}"
            );
            assert_eq!(report.score.centipawns(), 0, "level {level} in {fen}");
        }
    }
}

#[test]
fn a_book_draw_scores_as_one() {
    for fen in [
        "7k/8/8/7P/8/5K2/4B3/8 w - -",
        "8/8/8/4k3/8/8/4B3/3BK3 w - -",
        "6K1/8/8/8/4Q3/8/1kp5/8 w - -",
        "6K1/8/8/8/4Q3/8/pk6/8 w - -",
    ] {
        let score = play(fen, 4).0.score.centipawns();
        assert!(score.abs() <= 60, "{score} in {fen}");
    }
}
