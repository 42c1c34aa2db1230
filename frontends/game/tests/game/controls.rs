//! Keys, joysticks, menus and clocks.

use ferric_game::probe;

use super::*;

#[test]
fn the_first_screen_names_the_players_and_says_what_to_do() {
    let session = Session::new(0);
    let panel = session.panel();
    let lines: Vec<_> = panel.lines().collect();
    assert_eq!(lines[1..5], ["White  0:00:00", "You", "Black  0:00:00", "Level 3     3s"]);
    assert_eq!(session.message(), "Type a move, like e2e4, or use the cursor");
    assert_shows(&session, &Default::default());
}

#[test]
fn a_joystick_alone_moves_and_works_the_menus() {
    let mut session = Session::new(0);
    session.press(["\r", UP, UP, "\r"].concat());
    assert_eq!(session.moves()[0], "e2e4");
    // An empty square, then "Undo", which leaves the menu open; then "Back".
    session.press([DOWN, "\r", DOWN, DOWN, "\r"].concat());
    assert!(session.moves().is_empty() && session.panel().contains("Offer draw"));
    session.press([UP, UP, "\r"].concat());
    // "Level", and two steps up from level 3.
    session.press(["\r", &DOWN.repeat(5), "\r", UP, UP, "\r"].concat());
    assert!(session.panel().contains("Level 1   0.3s\n___"), "{}", session.panel());
}

#[test]
fn left_and_right_alone_reach_every_square_and_every_item() {
    let mut session = two_players();
    session.press(["\r", &LEFT.repeat(16), "\r", &LEFT.repeat(24), "\r"].concat());
    session.press([&RIGHT.repeat(8), "\r"].concat());
    assert_eq!(session.moves(), ["e2e4", "e7e6"]);
    assert!(session.press(["m", LEFT, "\r", LEFT, "\r"].concat()).has_quit());
}

#[test]
fn the_cursor_follows_the_screen_when_the_board_is_flipped() {
    let mut session = two_players();
    assert!(session.press("v").is_flipped());
    assert_shows(&session, &Default::default());
    assert_eq!(session.press([RIGHT, "\r", DOWN, "\r"].concat()).moves(), ["d2d3"]);
}

#[test]
fn a_return_after_a_typed_move_is_harmless() {
    let mut session = two_players();
    assert_eq!(session.press("e2e4\re7\re5\r").moves(), ["e2e4", "e7e5"]);
    assert!(!session.panel().contains("Undo"));
    assert!(session.press("g1f3").wait(2).press("\r").panel().contains("Undo"));
}

#[test]
fn one_key_shows_help_and_any_key_brings_the_board_back() {
    let mut session = two_players();
    let before = session.press("e2e4").text();
    let help = session.press("?").text();
    assert!(help.contains("joystick") && help.contains("Q Quit"), "{help}");
    assert_eq!(session.square("e4"), None);
    assert_eq!(session.press("n").text(), before);
    assert_eq!(session.square("e4").unwrap().0.role(), 1);
}

#[test]
fn what_would_lose_the_game_asks_first() {
    for key in ["n", "o", "z", "q", "=", "w"] {
        let mut session = two_players();
        session.press("s").press("e2e4").press(key).press("\r");
        assert_eq!(session.press("e7e5").moves().len(), 2, "{key}");
        assert!(!session.has_quit());
    }
    assert!(two_players().press("e2e4ny").moves().is_empty());
}

#[test]
fn every_level_is_shown_with_its_published_rating_and_its_time() {
    let figures = include_str!("../../../../doc/figures.json").split("\"level\": ").skip(1);
    let rating = |level: &str| level.split("\"rating\": ").nth(1)?.split(',').next()?.parse().ok();
    let rows = |keys| {
        let panel = Session::new(0).press(keys).panel();
        Vec::from_iter(panel.lines().skip(7).take(8).map(String::from))
    };
    let shown = |row: &String| row.split_whitespace().nth(1).unwrap().parse::<i32>().unwrap();
    let (levels, learners) = (rows("l"), rows("lf"));
    for (row, published) in levels.iter().zip(figures.map(rating)) {
        assert!(shown(row).abs_diff(published.unwrap()) <= 25, "{row}");
    }
    assert!(levels[0].ends_with(" 0.3s") && levels[7].ends_with(" 10m"), "{levels:?}");
    assert!(learners.iter().chain(&levels[1..2]).map(shown).is_sorted_by(|a, b| a < b));
    assert!(Session::new(0).press("l").panel().contains("B Timed     5s"));
}

#[test]
fn from_the_first_move_the_clock_of_the_side_to_move_runs_and_a_menu_stops_it() {
    let mut session = two_players();
    session
        .wait(7)
        .press("e2e4e7e5")
        .wait(60)
        .press("d2d4")
        .wait(3723)
        .press("m")
        .wait(9)
        .press("m");
    let panel = session.panel();
    assert!(panel.contains("White  0:01:00") && panel.contains("Black  1:02:03"), "{panel}");
    assert!(session.press("ny").panel().contains("Black  0:00:00"));
}

/// The host checks every index and every character drawn, so surviving is the test.
#[test]
fn no_run_of_keys_breaks_the_game_or_its_record() {
    const KEYS: &[u8] = b"\x01\x02\x03\x04\r\r\r\r\x1b abcdefgh12345678klmnopqrstuvwxyzi=?9\xff";
    let mut plies = 0;
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut session = Session::new(seed as u8);
        for _ in 0..400 {
            // Keys that wait in the queue soon stop any search, whatever the level.
            let keys: Vec<_> = (0..40).map(|_| *rng.choice(KEYS).unwrap()).collect();
            session.queue(keys, rng.u32(..3));
            (0..10).for_each(|_| _ = session.step());
            plies += usize::from(session.probe()[probe::PLIES]);
        }
        session.moves();
    }
    assert!(plies > 0);
}
