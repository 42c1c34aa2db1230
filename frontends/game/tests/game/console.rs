//! The console, held to the game on the disks.

use ferric_game::console::{Console, MenuKind, Retro, Wish};
use ferric_game::host::Session;
use ferric_game::key;
use ferric_pgn::Games;

struct Sitting(Console, Retro);

impl Sitting {
    fn new(seed: u8) -> Self {
        Self(Console::new(Retro::OPPONENT, seed), Retro::default())
    }

    fn loaded(text: &str) -> Self {
        let mut sitting = Self::new(0);
        sitting.0.load(Games::decode(text.as_bytes()).unwrap().get(0).unwrap());
        sitting
    }

    /// Presses each key, and answers every question.
    fn press(&mut self, keys: &str) -> &mut Console {
        for key in keys.to_uppercase().bytes() {
            self.0.press(key);
            while let Some(question) = self.0.question().cloned() {
                let answer = self.1.think(&question, || false, |_| {}).unwrap();
                assert!(self.0.answer(question.serial, answer));
            }
        }
        &mut self.0
    }
}

fn moves(console: &Console) -> Vec<String> {
    let view = console.view();
    view.moves[..view.played].iter().map(|entry| entry.played.to_string()).collect()
}

#[test]
fn it_plays_the_same_games_as_the_disks() {
    for (seed, keys) in [(1, "l2p4"), (2, "a2a3h2h3t\rt\rut\rwt\r=t\r")] {
        let expected = Session::new(seed).press(keys).moves();
        assert!(expected.len() > 8);
        assert_eq!(moves(Sitting::new(seed).press(keys)), expected, "{keys:?}");
    }
}

#[test]
fn an_answer_that_comes_after_an_undo_is_dropped() {
    let Sitting(mut console, mut retro) = Sitting::new(0);
    console.enter("a3").unwrap();
    let question = console.question().unwrap().clone();
    console.press(b'U');
    console.enter("h3").unwrap();
    assert!(!console.answer(question.serial, retro.think(&question, || false, |_| {}).unwrap()));
    assert!(console.question().unwrap().afresh);
    assert_eq!(moves(&console), ["h2h3"]);
}

#[test]
fn advice_lapses_when_the_player_goes_on() {
    for (keys, ferric_is_to_move) in [("TM", false), ("=M", false), ("TW", true), ("=A2A3", true)] {
        let Sitting(mut console, mut retro) = Sitting::new(0);
        console.press(keys.as_bytes()[0]);
        let advice = console.question().unwrap().clone();
        keys.bytes().skip(1).for_each(|key| console.press(key));
        console.dismiss();
        let late = retro.think(&advice, || false, |_| {}).unwrap();
        assert!(!console.answer(advice.serial, late), "{keys}");
        assert_eq!(console.question().is_some(), ferric_is_to_move, "{keys}");
    }
}

#[test]
fn saving_loading_and_quitting_are_left_to_the_front_end() {
    for (keys, wish) in [("s", Wish::Save), ("mo", Wish::Load), ("qy", Wish::Quit)] {
        let mut sitting = Sitting::new(0);
        let console = sitting.press(keys);
        assert_eq!((console.take_wish(), console.take_wish()), (Some(wish), None));
        assert!(console.view().menu.is_none());
    }
}

#[test]
fn a_timed_search_of_the_only_move_ends_by_itself() {
    let Sitting(mut console, mut retro) = Sitting::loaded("1. e4 f5 *");
    "LB".bytes().for_each(|key| console.press(key));
    console.enter("Qh5+").unwrap();
    let mut polls = 0..100;
    let answer = retro.think(console.question().unwrap(), || polls.next().is_none(), |_| {});
    assert_eq!(answer.unwrap().best.to_string(), "g7g6");
    assert!(!polls.is_empty());
}

#[test]
fn ferric_waits_while_a_game_is_looked_through() {
    let mut sitting = Sitting::loaded("1. e4 e5 2. Nf3 Nc6 *");
    sitting.0.go_to(1);
    assert!(sitting.0.view().paused && sitting.0.question().is_none());
    assert_eq!(sitting.0.sheet().moves.len(), 4);
    sitting.0.press(key::SELECT);
    assert_eq!(sitting.0.question().unwrap().moves.len(), 1);
}

#[test]
fn looking_at_a_game_never_changes_it_and_playing_on_makes_another() {
    let mut sitting = Sitting::loaded(
        "[White \"Ann\"] [Black \"Bo\"] [WhiteElo \"1500\"] [Termination \"normal\"] 1. e4 e5 2. Nf3 1-0",
    );
    let (sheet, number) = (sitting.0.sheet().to_string(), sitting.0.game_number());
    sitting.0.go_to(1);
    sitting.press("p3p2p1vu").go_to(usize::MAX);
    assert_eq!((sitting.0.sheet().to_string(), sitting.0.game_number()), (sheet, number));

    sitting.0.go_to(1);
    sitting.0.enter("c5").unwrap();
    let sheet = sitting.0.sheet().to_string();
    assert!(sheet.contains("1. e4 c5 *") && sitting.0.game_number() != number, "{sheet}");
    assert!(!sheet.contains("Elo") && !sheet.contains("Termination"), "{sheet}");
}

#[test]
fn a_resignation_outlasts_a_step_back() {
    let mut sitting = Sitting::new(0);
    sitting.press("a2a3zy").go_to(0);
    sitting.0.go_to(usize::MAX);
    assert_eq!(sitting.0.view().result, Some("0-1"));
}

#[test]
fn a_drag_or_two_clicks_move_and_a_pawn_asks_what_to_become() {
    let Sitting(mut console, _) = Sitting::loaded("7k/P7/8/8/8/8/8/K7 w - -");
    let (a7, a8) = (48, 56);
    console.grab(a7);
    console.release(a8);
    assert_eq!(console.view().menu.unwrap().kind, MenuKind::Promotion);
    console.pick(1);
    assert_eq!(moves(&console), ["a7a8r"]);
    console.go_to(0);
    for square in [a7, a8] {
        console.grab(square);
        console.release(square);
    }
    console.press(b'Q');
    assert_eq!(moves(&console), ["a7a8q"]);
}

#[test]
fn a_saved_game_comes_back_with_its_seats_level_and_verdict() {
    let saved = Sitting::new(0).press("l2wa7a6zy").sheet().to_string();
    assert!(saved.contains("[White \"Ferric, level 2\"]") && saved.contains("resigns} 1-0"));
    let Sitting(console, _) = Sitting::loaded(&saved);
    let view = console.view();
    assert_eq!((view.level, view.flipped, view.result), (2, true, Some("1-0")));
    assert_eq!(console.sheet().to_string(), saved);
}

#[test]
fn a_game_longer_than_the_record_is_saved_whole() {
    let text = format!("[White \"Ann\"] {} e4 {{At last}} 0-1", "Nf3 Nf6 Ng1 Ng8 ".repeat(130));
    let Sitting(mut console, _) = Sitting::loaded(&text);
    console.go_to(0);
    assert_eq!(console.view().played, 521 - 512);
    let sheet = console.sheet();
    assert_eq!((sheet.moves.len(), sheet.tag("White")), (521, Some("Ann")));
    assert!(sheet.to_string().contains("{At last}") && sheet.result == "0-1");
}

#[test]
fn a_console_budgets_a_clock_drops_a_flag_and_analyses() {
    let mut console = Console::new(Retro::OPPONENT, 0);
    b"LGAA".iter().for_each(|&key| console.press(key));
    console.enter("h4").unwrap();
    let question = console.question().unwrap().clone();
    assert!(matches!(question.pace, ferric_game::console::Pace::Tenths(10..40)), "{question:?}");
    (0..599).for_each(|_| console.pass(1));
    assert_eq!(console.question(), Some(&question));
    console.pass(1);
    assert_eq!((console.view().result, console.question()), (Some("1-0"), None));

    b"NYP5".iter().for_each(|&key| console.press(key));
    let question = console.question().unwrap().clone();
    let answer = Retro::default().think(&question, || true, |_| ()).unwrap();
    assert!(console.answer(question.serial, answer) && console.question().is_none());
    assert!(console.view().message.starts_with("Best ") && console.view().moves.is_empty());
}
