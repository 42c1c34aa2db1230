//! The browser's store, when two tabs share it and when it fails.

use serde_json::json;

use crate::page::{MOVES, Page};
use crate::{Chromium, address};

const KEPT: &str =
    "Object.values(localStorage).map(it => JSON.parse(it).pgn.split('\\n\\n')[1]).sort()";

fn open(page: &mut Chromium) {
    page.open(&address());
    page.wait("level.length > 0", true);
}

#[test]
fn tabs_keep_their_own_games_and_a_failing_store_is_told() {
    let page = &mut Chromium::start();
    open(page);
    page.value(
        "sessionStorage.setItem('ferric-game-1', '[White \"Player\"] [Black \"Player\"] 1. e4 *')",
    );
    open(page);
    page.wait(MOVES, vec!["e4"]);

    let other = &mut page.new_tab();
    open(page);
    page.wait(MOVES, vec!["e4"]);
    page.press("e 5 Enter");
    page.swap_tab(other);
    page.wait(KEPT, vec!["1. e4 e5 *"]);
    page.press("v c 5 Enter");
    page.wait(KEPT, vec!["1. e4 c5 *", "1. e4 e5 *"]);
    page.swap_tab(other);
    open(page);
    page.wait(MOVES, vec!["e4", "e5"]);

    page.value("for (let size = 1 << 23; size; size >>= 1) try { localStorage['x' + size] = 'x'.repeat(size) } catch {}");
    page.press("N f 3 Enter");
    page.wait("/not being kept.*is full/.test(warning.textContent)", true);
    page.value(
        "for (const key of Object.keys(localStorage)) if (key[0] == 'x') delete localStorage[key]",
    );
    page.press("N c 6 Enter");
    page.wait(KEPT, vec!["1. e4 c5 *", "1. e4 e5 2. Nf3 Nc6 *"]);
    page.wait("warning.textContent", "");

    let block = "for (const name of ['localStorage', 'sessionStorage']) \
                 Object.defineProperty(window, name, { get() { throw new DOMException('', 'SecurityError') } })";
    page.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": block }));
    open(page);
    page.press("e 4 Enter");
    page.wait(&format!("{MOVES}.length + /is blocked/.exec(warning.textContent)"), "2is blocked");
}
