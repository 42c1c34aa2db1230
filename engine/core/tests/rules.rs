//! The rules, against published perft counts and an independent move generator.

use cozy_chess::{Board, util::display_uci_move};
use ferric_core::{Engine, Move, MoveError, Outcome, Position, PositionError, Square};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn engine_at(fen: &str, moves: &str) -> Engine {
    let mut engine = Engine::new();
    engine.new_game();
    engine.set_fen(fen.as_bytes()).unwrap();
    for text in moves.split_whitespace() {
        let parsed = engine.parse_move(text.as_bytes()).unwrap();
        engine.play(parsed).unwrap();
    }
    engine
}

fn fen_of(engine: &Engine) -> String {
    let mut fen = String::new();
    engine.write_fen(|byte| fen.push(byte.into()));
    fen
}

#[test]
fn perft_matches_the_published_counts() {
    for (fen, depth, leaves) in [
        (START, 4, 197_281),
        (KIWIPETE, 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 1, 218),
    ] {
        assert_eq!(engine_at(fen, "").perft(depth), leaves, "{fen}");
    }
}

#[test]
fn random_games_agree_with_cozy_chess() {
    let mut rng = fastrand::Rng::with_seed(1);
    for game in 0..150 {
        let fen = if game % 2 == 0 { START } else { KIWIPETE };
        let (mut engine, mut board) = (engine_at(fen, ""), fen.parse::<Board>().unwrap());
        for _ in 0..300 {
            let mut theirs = Vec::new();
            board.generate_moves(|set| {
                theirs
                    .extend(set.into_iter().map(|m| (display_uci_move(&board, m).to_string(), m)));
                false
            });
            theirs.sort_by(|a, b| a.0.cmp(&b.0));
            let mut ours: Vec<_> =
                (0..engine.legal_moves()).map(|i| engine.legal_move(i).to_string()).collect();
            ours.sort();
            assert!(ours.iter().eq(theirs.iter().map(|pair| &pair.0)), "{board}");
            assert_eq!(engine.in_check(), !board.checkers().is_empty(), "{board}");
            assert_eq!(engine.key(), engine_at(&fen_of(&engine), "").key(), "{board}");
            let stray = Move::from_bytes([rng.u8(..), rng.u8(..)]);
            assert!(!engine.is_legal(stray) || ours.contains(&stray.to_string()), "{board}");
            #[cfg(feature = "audit")]
            assert_eq!(engine.audit(u8::from(game < 8)), Ok(()), "{board}");
            let Some((text, chosen)) = rng.choice(theirs) else { break };
            let parsed = engine.parse_move(text.as_bytes()).unwrap();
            engine.play(parsed).unwrap();
            board.play(chosen);
        }
    }
}

#[test]
fn games_end_for_the_right_reason() {
    let shuffle = "h1g3 g8h8 g3h1 h8g8 h1g3 g8h8 g3h1 h8g8";
    for (fen, moves, outcome) in [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a8", Some(Outcome::Checkmate)),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a7", Some(Outcome::FiftyMoves)),
        ("7k/5Q2/8/8/8/8/8/K7 b - -", "", Some(Outcome::Stalemate)),
        ("4r1k1/3p4/8/4P3/8/8/8/4K2N b - -", &format!("d7d5 {shuffle}"), Some(Outcome::Repetition)),
        ("r5k1/3p4/8/4P3/8/8/8/4K2N b - -", &format!("d7d5 {shuffle}"), None),
        ("7k/8/8/8/8/8/8/KN6 w - -", "", Some(Outcome::DeadMaterial)),
        ("b6k/8/8/8/8/8/8/KB6 w - -", "", Some(Outcome::DeadMaterial)),
        ("1b5k/8/8/8/8/8/8/KB6 w - -", "", None),
        ("n6k/8/8/8/8/8/8/KN6 w - -", "", None),
    ] {
        assert_eq!(engine_at(fen, moves).outcome(), outcome, "{fen} {moves}");
    }
}

#[test]
fn a_game_may_go_on_for_ever() {
    let mut engine = engine_at(START, &"g1f3 g8f6 f3g1 f6g8 ".repeat(300));
    assert_eq!(engine.outcome(), Some(Outcome::FiftyMoves));
    assert_eq!(engine.key(), engine_at(START, "").key());
    assert_eq!(engine.setup().fullmove, 601);
}

#[test]
fn bad_positions_are_refused_with_their_cause() {
    for (fen, error) in [
        ("", PositionError::Board),
        ("4k3/8/8/8/8/8/8/4K4 w - -", PositionError::Board),
        ("4k3/8/8/8/8/8/8/4K3/8 w - -", PositionError::Board),
        ("4k3/8/8/8/8/8/8/4K3 white - -", PositionError::Side),
        ("4k3/8/8/8/8/8/8/4K3 w K -", PositionError::Castling),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", PositionError::EnPassant),
        ("4k3/8/8/8/8/8/8/4K3 w - a1", PositionError::EnPassant),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", PositionError::Counters),
        ("8/8/8/8/8/8/8/4K3 w - -", PositionError::Kings),
        ("4k2P/8/8/8/8/8/8/4K3 w - -", PositionError::PawnOnEndRank),
        ("4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - -", PositionError::TooManyPieces),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", PositionError::OpponentInCheck),
    ] {
        let mut engine = engine_at(KIWIPETE, "");
        assert_eq!(engine.set_fen(fen.as_bytes()), Err(error), "{fen}");
        assert_eq!(fen_of(&engine), START);
    }
}

#[test]
fn bad_moves_are_refused_with_their_cause() {
    let mut engine = engine_at("4r1k1/P7/8/8/8/8/4B3/4K2R w K -", "");
    for (text, error) in [
        ("e2", MoveError::Syntax),
        ("e2e9", MoveError::Syntax),
        ("e8e7", MoveError::NoPiece),
        ("h1g2", MoveError::Unreachable),
        ("a7a8", MoveError::Promotion),
        ("a7a8k", MoveError::Promotion),
        ("h1h2q", MoveError::Promotion),
        ("e2d3", MoveError::KingInCheck),
    ] {
        assert_eq!(engine.parse_move(text.as_bytes()), Err(error), "{text}");
    }
    assert_eq!(engine.parse_move(b"e1h1").unwrap().to_string(), "e1g1");
}

#[test]
fn a_fen_is_written_as_it_was_read() {
    for fen in [START, KIWIPETE, "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1200"] {
        assert_eq!(fen_of(&engine_at(fen, "")), fen);
    }
}

#[test]
fn a_position_follows_a_game_as_an_engine_does() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut outcomes = Vec::new();
    for fen in [START, KIWIPETE, "7k/8/p7/P7/8/8/8/K7 w - - 0 1"].repeat(10) {
        let (mut engine, mut position) =
            (engine_at(fen, ""), Position::from_fen(fen.as_bytes()).unwrap());
        loop {
            let stray = Move::from_bytes([rng.u8(..), rng.u8(..)]);
            assert!(engine.is_legal(stray) || position.play(stray).is_err(), "{position}");
            for it in [&position, &engine.position().unwrap()] {
                let seen = (it.to_string(), it.outcome(), it.legal_moves().count());
                assert_eq!(seen, (fen_of(&engine), engine.outcome(), engine.legal_moves().into()));
            }
            if let Some(outcome) = position.outcome() {
                break outcomes.push(outcome);
            }
            let chosen = rng.choice(Vec::from_iter(position.legal_moves())).unwrap();
            assert_eq!((position.play(chosen), engine.play(chosen)), (Ok(()), Ok(())));
        }
    }
    assert!(outcomes.contains(&Outcome::Repetition), "{outcomes:?}");
}

#[test]
fn an_edited_board_gives_a_position_only_if_it_is_legal_and_without_its_past() {
    let mut engine = engine_at(START, &"g1f3 g8f6 f3g1 f6g8 ".repeat(2));
    assert_eq!(engine.position().unwrap().outcome(), Some(Outcome::Repetition));
    engine.put(Square::new(0, 1), None);
    assert_eq!(engine.position().unwrap().outcome(), None);
    engine.put(Square::new(4, 0), None);
    assert_eq!(engine.position().err(), Some(PositionError::Kings));
}
