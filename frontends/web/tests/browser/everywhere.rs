//! What is asked of the page in every browser.

use ferric_game::host::Session;

use crate::driven::Driven;
use crate::page::{MOVES, Page};
use crate::{Chromium, SEED, address, moves_of};

/// Black's third move allows the mate, and then Black resigns instead.
pub const GAME: &str = "[Event \"Club night\"] [White \"Ann Lee\"] [Black \"Bo Kim\"] [WhiteElo \"1500\"] \
    [Termination \"Normal\"] [Result \"1-0\"] 1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. d3 Nxh5 5. Nf3 Qh4 6. Nxh4 1-0";

fn a_game_outlives_the_page_and_is_finished(page: &mut impl Page) {
    page.open(&address());
    page.wait("message.textContent", "Your move");
    let host = &mut Session::new(SEED);
    page.choose("level", "5");
    page.click("[data-command='.']");
    page.drag("#f2", "#f3");
    page.wait(MOVES, moves_of(host.press("l5f2f3")));
    page.close();

    page.open(&address());
    page.wait(MOVES, moves_of(host));
    page.wait("level.value + players.value + board.dataset.palette", "531");
    page.press("K f 2 Enter");
    page.wait(&format!("{MOVES}.length"), 4);
    page.click("[data-command=Z]");
    page.press("y");
    page.wait("message.textContent.endsWith('White resigns: Black wins')", true);
    let finished = page.download();
    assert_eq!((finished.result, finished.tag("Black")), ("0-1", Some("Ferric, level 5")));
    assert!(finished.tag("Date").is_some_and(|date| !date.contains('?')), "{finished}");

    for button in ["#first", "#last", "[data-command=U]", "[data-command=R]"] {
        page.click(button);
    }
    page.wait("message.textContent.endsWith('White resigns: Black wins')", true);
    page.close();
    page.open(&address());
    page.wait("message.textContent", "White resigns: Black wins");
    assert_eq!(page.download(), finished);
}

fn a_loaded_game_is_reviewed_and_stays_as_it_was(page: &mut impl Page) {
    page.load(GAME);
    page.click("#review");
    page.wait("!findings.hidden && progress.hidden", true);
    let marks = "[...moves.querySelectorAll('[data-sign=\"??\"]')].map(it => it.textContent)";
    page.wait(
        &format!("{marks}.slice(0, 2).map(it => it.replace(/\\?\\?(g6|Q[ef][67])$/, '??'))"),
        vec!["Nf6??", "d3??Qxf7#"],
    );
    page.click("#moves li:nth-child(4) button");
    page.wait("advice.textContent", "d3 was a blunder. Better was Qxf7#.");
    page.wait("parseFloat(score.textContent.replace('−', '-')) < -4", true);
    for side in ["2", "4", "3"] {
        page.choose("players", side);
    }
    page.open(&address());
    page.wait(&format!("{MOVES}.length"), 7);
    let loaded = ferric_pgn::Games::decode(GAME.as_bytes()).unwrap().get(0).unwrap();
    let saved = page.download();
    assert_eq!((&saved.moves, saved.result), (&loaded.moves, "1-0"));
    for tag in ["Event", "White", "Black", "WhiteElo", "Termination"] {
        assert_eq!(saved.tag(tag), loaded.tag(tag));
    }
}

fn playing_on_makes_another_game(page: &mut impl Page) {
    page.click("#pause");
    page.wait("moves.querySelectorAll('button').length", 8);
    let other = page.download();
    assert_eq!((other.result, other.tag("White")), ("*", Some("Player")));
    assert_eq!(["WhiteElo", "Termination"].map(|tag| other.tag(tag)), [None; 2]);
    page.click("#games");
    page.wait("document.querySelectorAll('#kept li').length", 3);
    page.click("#kept li:nth-child(2) button");
    page.wait("moves.querySelectorAll('button').length + near.textContent", "11Ann Lee");
}

fn try_out(page: &mut impl Page) {
    a_game_outlives_the_page_and_is_finished(page);
    a_loaded_game_is_reviewed_and_stays_as_it_was(page);
    playing_on_makes_another_game(page);
}

#[test]
fn in_chromium() {
    try_out(&mut Chromium::start());
}

#[test]
fn in_firefox() {
    try_out(&mut Driven::firefox());
}

#[test]
fn in_webkit() {
    try_out(&mut Driven::webkit());
}
