//! The game, played on the host through its keys and judged by its screen.

mod clocks;
mod console;
mod controls;
mod learners;
mod moves;
mod pointer;
mod saves;
mod screen;
mod slots;
mod study;
mod thinking;
mod typing;

use ferric_game::host::Session;

const LEFT: &str = "\x01";
const RIGHT: &str = "\x02";
const UP: &str = "\x03";
const DOWN: &str = "\x04";
const BACK: &str = "\x1b";

/// Two people at the board.
fn two_players() -> Session {
    let mut session = Session::new(0);
    session.press("p1");
    session
}

/// The keys that clear the board and place pieces such as `"Ke1 ke8"`, with White's in capitals.
fn placing(pieces: &str) -> String {
    let (mut keys, mut is_black) = (String::from("imc"), false);
    for piece in pieces.split(' ') {
        let (letter, square) = piece.split_at(1);
        keys += square;
        if (letter == letter.to_lowercase()) != is_black {
            is_black = !is_black;
            keys += "o";
        }
        keys += letter;
    }
    keys
}

/// Two people at a board with these pieces, and White to move.
fn set_up(pieces: &str) -> Session {
    let mut session = two_players();
    session.press(placing(pieces) + "mw");
    session
}

/// The words of the move list.
fn move_list(session: &Session) -> Vec<String> {
    let panel = session.panel();
    panel.lines().skip(6).take(11).flat_map(str::split_whitespace).map(String::from).collect()
}

/// The squares that have this mark.
fn marked(session: &Session, mark: u8) -> String {
    let names = cozy_chess::Square::ALL.map(|square| square.to_string());
    let found = names.iter().filter(|name| session.square(name).unwrap().0.mark() == mark);
    found.cloned().collect::<Vec<_>>().join(" ")
}

fn assert_shows(session: &Session, board: &cozy_chess::Board) {
    for square in cozy_chess::Square::ALL {
        let (look, _) = session.square(&square.to_string()).unwrap();
        let role = board.piece_on(square).map_or(0, |piece| piece as u8 + 1);
        let is_black = board.color_on(square) == Some(cozy_chess::Color::Black);
        assert_eq!((look.role(), look.is_black()), (role, is_black), "{square} in {board}");
    }
}
