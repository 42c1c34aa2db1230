//! Games and positions as people write them, and notation against an independent library.

use cozy_chess::Board;
use cozy_chess::util::{display_san_move, parse_uci_move};
use ferric_core::Engine;
use ferric_pgn::{Games, MoveFault, Sheet, parse_move, san};

fn first(bytes: impl AsRef<[u8]>) -> Sheet {
    Games::decode(bytes.as_ref()).unwrap().get(0).unwrap()
}

fn moves(sheet: &Sheet) -> String {
    Vec::from_iter(sheet.moves.iter().map(|entry| entry.san.as_str())).join(" ")
}

#[test]
fn every_move_of_random_games_is_written_as_the_referee_writes_it_and_read_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..30 {
        let (mut engine, mut board) = (Engine::new(), Board::default());
        engine.new_game();
        while engine.outcome().is_none() {
            let index = random.u8(..engine.legal_moves());
            let played = engine.legal_move(index);
            let theirs = parse_uci_move(&board, &played.to_string()).unwrap();
            let text = display_san_move(&board, theirs).to_string();
            assert_eq!(parse_move(&mut engine, &text), Ok(played), "{text} in {board}");
            assert_eq!(san(&mut engine, played), Some(text), "{board}");
            board.play(theirs);
        }
    }
}

#[test]
fn one_game_is_read_from_many_spellings() {
    let plain = "1. e4 e5\n2. Nf3 Nf6 3. Bc4 Bc5 4. O-O O-O *";
    let utf16 =
        Vec::from_iter([0xFEFF].into_iter().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes));
    for text in [
        &utf16[..],
        b"1.e4 e5 2.Nf3 Nf6 3.Bc4 Bc5 4.0-0 {[%emt 0:0:2]} 0-0 *",
        b"\xEF\xBB\xBF[Event \"?\"]\r\n\r\n1.e2e4 e7-e5 2 Ng1-f3 nf6 3.Bc4 3. ... Bc5 4.e1h1 o-o\x1A",
        b"%skip\r1. e4!? $14 (1. d4 {)} (1. c4)) 1... e5 ; Ke7\r2. Nf3 Nf6 +/- 3. Bc4 Bc5 4. O-O O-O*",
        "1.\u{A0}e4 1…e5 2. ♘f3 ♞f6 3. ♗c4 ♝c5 4. O–O 0–0 ½–½".as_bytes(),
    ] {
        assert_eq!(moves(&first(text)), "e4 e5 Nf3 Nf6 Bc4 Bc5 O-O O-O");
    }
}

#[test]
fn tags_comments_glyphs_and_variations_survive_a_save() {
    let sheet = first(
        b"[Site \"K\xF6ln \x96 \\\"A\\\"]\\\\\"] [Annotator \"Me\"]\n[Result \"1-0\"]\n\
          {Start} 1. e4! e5 (1... c5 {Sicilian}) 2. Nf3 ; why\nNc6",
    );
    assert_eq!(sheet.tag("Site"), Some("Köln – \"A\"]\\"));
    let saved = sheet.to_string();
    let end = "[Annotator \"Me\"]\n\n{Start} 1. e4 $1 e5 (1... c5 {Sicilian}) 2. Nf3 ; why\n2... Nc6 1-0\n\n";
    assert!(saved.ends_with(end), "{saved}");
    assert_eq!(first(&saved).to_string(), saved);
}

#[test]
fn a_position_may_be_fen_or_epd() {
    let board = "4k3/8/8/3pP3/8/8/8/4K3 w -";
    for (text, rest) in [
        (format!("\u{FEFF}{board} d6"), "d6 0 1"),
        (format!("# Mine\n\nFEN: \"{board} - 7 30\"\r\n"), "- 7 30"),
        (format!("{board} - bm Kd2; hmvc 7; fmvn 30;"), "- 7 30"),
        (format!("[FEN \"{board} - 0 9\"]"), "- 0 9"),
    ] {
        assert_eq!(first(text).fen, format!("{board} {rest}"));
    }
    assert_eq!(moves(&first(format!("[FEN \"{board} d6\"] 1. exd6 e.p."))), "exd6");
}

#[test]
fn a_faulty_game_spares_its_neighbours() {
    let text = b"1. e4 e5\n1. d4 1-0 {end}\n[Event \"b\"]\n1. c4 (\n[Event \"c\"]\n1. f4 * {end}";
    let games = Games::decode(text).unwrap();
    let read = Vec::from_iter((0..games.count()).map(|at| games.get(at).ok().map(|it| moves(&it))));
    assert_eq!(read, [Some("e4 e5".into()), Some("d4".into()), None, Some("f4".to_owned())]);
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    for (text, cause) in [
        (&b"\n1. e4 e5 2. Ke3 Nc6 *"[..], "line 2: move 2. \"Ke3\" is not legal"),
        (b"1. Nf3 a6 2. d4 a5 3. Nd2", "3. \"Nd2\" fits more than one piece"),
        (b"1. e4 \x1Bc", "1... \"\\u{1b}c\" is not a move"),
        (b"1. e4 -- 2. d4", "a null move"),
        (b"rk5r/8/8/8/8/8/8/RK5R w KQkq -", "Chess960"),
        (b"\n\n1. e4 {open", "line 3: this comment"),
        (b"[Event x]", "line 1: a tag"),
        (b"[Variant \"Atomic\"] 1. e4", "standard chess"),
        (b"8/8/8/8/8/8/8/4K3 w - -", "one king"),
        (b"4k3/8/8/8/8/8/8/4K3", "the side to move"),
        (b"\x1F\x8B\x08", "gzipped"),
        (b" \n", "no game"),
        ("Nf3 Nf6 Ng1 Ng8 ".repeat(5000).as_bytes(), "longer than the rules allow"),
    ] {
        let error = Games::decode(text).and_then(|games| games.get(0)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_promotion_needs_its_piece_and_a_small_b_is_a_pawn() {
    let mut engine = Engine::new();
    engine.new_game();
    engine.set_fen(b"7k/P7/8/8/2p5/1P1B4/8/K7 w - -").unwrap();
    assert!(matches!(parse_move(&mut engine, "a8"), Err(MoveFault::Promotion(..))));
    for (text, played) in [("a8N", "a7a8n"), ("bxc4", "b3c4"), ("Bxc4", "d3c4"), ("B3c4", "d3c4")] {
        assert_eq!(parse_move(&mut engine, text).unwrap().to_string(), played);
    }
}

#[test]
fn rook_odds_lose_their_right_with_a_note_and_many_glyphs_share_their_memory() {
    let odds = first("[FEN \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w KQkq - 0 1\"] 1. e4");
    assert!(odds.fen.contains(" Kkq ") && odds.to_string().contains("{The right to castle Q "));
    let glyphs = first("1. e4".to_owned() + &" $1".repeat(10_000));
    assert!(glyphs.moves[0].notes.len() < 100);
    assert_eq!(glyphs.to_string().matches("$1").count(), 10_000);
}
