//! The page, opened from a file in headless browsers, and held to the game on the host.
#![cfg(unix)]

mod chromium;
mod driven;
mod everywhere;
mod page;
mod store;

use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use chromium::Chromium;
use ferric_core::Engine;
use ferric_game::host::Session;
use page::{MOVES, Page};
use serde_json::json;

const SEED: u8 = 5;
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The host's game so far, in algebraic notation.
fn moves_of(host: &Session) -> Vec<String> {
    let mut engine = Engine::new();
    engine.new_game();
    let san = |uci: &String| {
        let played = engine.parse_move(uci.as_bytes()).unwrap();
        ferric_pgn::san(&mut engine, played).unwrap()
    };
    host.moves().iter().map(san).collect()
}

/// Of the page, which is built on first use.
fn address() -> String {
    static BUILT: OnceLock<bool> = OnceLock::new();
    let build = || Command::new(env!("CARGO_BIN_EXE_ferric-page")).current_dir(ROOT).status();
    assert!(BUILT.get_or_init(|| build().unwrap().success()));
    let file = Path::new(ROOT).join("target/web/play.html").canonicalize().unwrap();
    format!("file://{}?seed={SEED}", file.display())
}

/// Leaves a picture in `target/web`, for a person to look at.
fn photograph(page: &mut Chromium, name: &str) {
    page.wait("document.getAnimations().length", 0);
    let picture = page.call("Page.captureScreenshot", json!({}));
    let bytes = BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap();
    std::fs::write(Path::new(ROOT).join("target/web").join(name), bytes).unwrap();
}

/// One browser serves every part, since starting it takes longer than they do.
#[test]
fn the_page_plays_as_the_host_does() {
    let page = &mut Chromium::start();
    page.open(&address());
    page.wait("message.textContent", "Your move");

    let host = &mut Session::new(SEED);
    moves_get_the_hosts_replies(page, host);
    the_aids_work(page, host);
    a_phone_plays_by_touch(page, host);
    pgn_goes_out_and_comes_in(page, host);
    the_disks_features_are_there(page);
    nothing_failed_or_left_the_page(page);
}

fn moves_get_the_hosts_replies(page: &mut Chromium, host: &mut Session) {
    page.click("#g1");
    page.wait("[...board.querySelectorAll('.target')].map(it => it.id)", vec!["f3", "h3"]);
    page.click("#f3");
    page.wait(MOVES, moves_of(host.press("g1f3")));
    page.drag("#g2", "#g3");
    page.wait(MOVES, moves_of(host.press("g2g3")));
    page.press("f 1 g 2 Enter");
    page.wait(MOVES, moves_of(host.press("f1g2")));

    // The host's hint supplies a move at each level, and so does the page's.
    for level in 1..=8 {
        page.choose("level", &level.to_string());
        page.click("[data-command=T]");
        page.wait("board.querySelectorAll('.hint').length", 1);
        page.click("#board .hint");
        page.wait(MOVES, moves_of(host.press(format!("l{level}t\r"))));
    }
    page.wait(
        "level.selectedOptions[0].text",
        format!("Level 8, {} Elo", ferric_game::console::Console::ratings()[7]),
    );
    let times = "[...moves.querySelectorAll('.black small')].every(it => /^(book|[0-9.]+ (s|min))$/.test(it.textContent))";
    page.wait(times, true);
    photograph(page, "desktop.png");
}

fn the_aids_work(page: &mut Chromium, host: &mut Session) {
    page.wait("/^[+−#]/.test(score.textContent) && shaft.hasAttribute('d')", true);
    page.click("[data-command=U]");
    page.wait(MOVES, moves_of(host.press("u")));
    page.press("r x v");
    page.wait(MOVES, moves_of(host.press("rx")));
    page.wait("board.firstChild.id", "h1");
    let squares = (0..64).map(|at| format!("{}{}", char::from(b'h' - at % 8), 1 + at / 8));
    let tallies =
        squares.map(|name| host.square(&name).unwrap().1).flat_map(|it| [it >> 4, it & 15]);
    page.wait(
        "[...board.querySelectorAll('b')].map(it => +it.textContent)",
        Vec::from_iter(tallies),
    );
    photograph(page, "attacks.png");
    page.press("x v");
}

fn a_phone_plays_by_touch(page: &mut Chromium, host: &mut Session) {
    let is_in_view = "[board, steps].map(it => it.getBoundingClientRect())
        .every(it => it.top >= 0 && it.bottom <= innerHeight && it.right <= innerWidth)";
    for (width, height, name) in [(844, 390, "sideways.png"), (390, 700, "phone.png")] {
        page.screen(width, height);
        page.wait(&format!("(scrollTo(0, 0), {is_in_view})"), true);
        photograph(page, name);
    }
    page.tap("[data-command=N]");
    page.wait("question.textContent + menu.open", "New game?true");
    page.press("y");
    page.wait(MOVES, json!([]));
    page.choose("players", "1");
    page.tap("#e2");
    page.tap("#e4");
    page.wait(MOVES, moves_of(host.press("nyp1e2e4")));

    // The king castles to its rook, and a tap that opens the promotion's dialog picks nothing in it.
    page.load("[FEN \"6k1/8/8/8/8/8/2p5/4K2R w K - 0 1\"] *");
    page.value("scrollTo(0, 0)");
    ["#e1", "#h1", "#c2", "#c1"].iter().for_each(|square| page.tap(square));
    page.wait("items.querySelectorAll('.promotion').length + '' + menu.open", "4true");
    page.tap("#items [aria-label=Knight]");
    page.wait(MOVES, vec!["O-O", "c1=N"]);
    page.screen(1280, 800);

    // A knight's move is no new game, in either case.
    page.click("[data-command=N]");
    page.press("y e 4 Enter");
    for keys in ["N c 6 Enter", "n c 3 Enter"] {
        page.value("entry.blur()");
        page.press(keys);
    }
    page.wait(MOVES, moves_of(host.press("b8c6b1c3")));
}

fn the_disks_features_are_there(page: &mut Chromium) {
    page.click("[data-command=I]");
    page.click("#setup [value=C]");
    for (piece, square) in
        ["Kc8", "Ra1", "Pb6", "ka8", "bb8", "pa7", "pb7"].map(|it| it.split_at(1))
    {
        page.click(&format!("#tools [value='{piece}']"));
        page.click(&format!("#{square}"));
    }
    photograph(page, "set-up.png");
    page.click("#setup [value=W]");
    page.click("[data-command=J]");
    page.press("2");
    page.wait("message.textContent", "Mate in 2: Ra6");

    page.load(everywhere::GAME);
    page.click("#review");
    page.wait("!findings.hidden && progress.hidden", true);
    page.click("#moves li:nth-child(4) button");
    photograph(page, "review.png");
    page.choose("players", "5");
    page.wait("/^Depth \\d\\d: Nxh5 /.test(analysis.textContent)", true);
    page.press("a 6 Enter");
    page.wait("/^Depth \\d+: Qxf7#/.test(analysis.textContent)", true);
    page.click("#previous");
    page.wait("moves.querySelectorAll('button').length", 11);

    // The strongest opponent mates, by the clock, and a screen reader is told the move.
    page.load("1. f3 e5 *");
    for (id, value) in [("players", "3"), ("level", "desktop"), ("clock", "GAA")] {
        page.choose(id, value);
    }
    page.value("entry.blur()");
    page.press("g 4 Enter");
    page.wait("message.textContent", "Ferric played Qh4#. Checkmate: Black wins");
    page.wait("far.textContent", "Ferric, 1+0");
    page.click("[data-command=N]");
    page.press("y e 4 Enter");
    page.wait("/^0:5[0-8]$/.test(document.getElementById('near-clock').textContent)", true);
}

fn pgn_goes_out_and_comes_in(page: &mut Chromium, host: &Session) {
    let sheet = page.download();
    assert_eq!(Vec::from_iter(sheet.moves.into_iter().map(|it| it.san)), moves_of(host));

    page.click("#files");
    page.value("text.focus(); text.select()");
    page.call("Input.insertText", json!({ "text": "1. e4 e5 2. Ke3" }));
    page.click("#load");
    page.wait("complaint.textContent.includes('line 1: move 2. \"Ke3\" is not legal')", true);
    photograph(page, "pgn.png");

    let upload = page.folder.path().join("mine.pgn");
    let text = b"[White \"<b>K\xF6ln\"]\r\n[FEN \"7k/8/8/8/8/8/p7/7K w - -\"]\r\n1. Kg1 {Hm} *";
    std::fs::write(&upload, text).unwrap();
    let input = page.call("Runtime.evaluate", json!({ "expression": "file" }));
    page.call(
        "DOM.setFileInputFiles",
        json!({ "files": [upload], "objectId": input["result"]["objectId"] }),
    );
    page.wait("near.textContent + exchange.open", "<b>Kölnfalse");

    // From the square in focus: the arrows, Enter on each square, and a letter for the promotion.
    page.click("#b2");
    page.press("ArrowLeft Enter ArrowDown Enter");
    page.wait("items.querySelectorAll('.promotion').length", 4);
    photograph(page, "promotion.png");
    page.press("r");
    page.wait(MOVES, vec!["Kg1", "a1=R+"]);
    page.navigate("Page.reload", json!({}));
    page.wait(MOVES, vec!["Kg1", "a1=R+"]);
}

fn nothing_failed_or_left_the_page(page: &mut Chromium) {
    let targets = page.call("Target.getTargets", json!({}));
    assert!(targets["targetInfos"].as_array().unwrap().iter().any(|it| it["type"] == "worker"));
    let mut requests = 0;
    for event in &page.events {
        let is_error = event["params"]["entry"]["level"] == "error";
        assert!(!is_error && event["method"] != "Runtime.exceptionThrown", "{event}");
        if let Some(url) = event["params"]["request"]["url"].as_str() {
            assert!(["file:", "blob:", "data:"].iter().any(|it| url.starts_with(it)), "{url}");
            requests += 1;
        }
    }
    assert!(requests > 0, "requests are not being watched");
}
