//! The game as the page draws it: `View` in `page/types.d.ts`.

use alloc::format;
use alloc::string::String;

use ferric_game::Look;
use ferric_game::console::{
    Answer, Console, MenuKind, MenuView, MoveView, Player, Retro, View, share,
};

use crate::json::{Json, object};
use crate::study::Appraisal;

const ROLES: [&str; 7] = ["", "pawn", "knight", "bishop", "rook", "queen", "king"];
/// In the order of `ferric_game::mark`.
const MARKS: [&str; 8] = ["", "last", "chosen", "target", "check", "attacker", "defender", ""];

pub(crate) fn of(console: &Console, is_desktop: bool, appraisal: Option<&Appraisal>) -> Json {
    let view = console.view();
    let player = |it: &Player| object! { name: &*it.name, ferric: it.is_ferric, clock: &*it.clock };
    let players = view.players.iter().map(player);
    let (share, score) = bar(&view, appraisal);
    let analysis =
        appraisal.filter(|it| view.is_analysing && !it.line.is_empty() && view.result.is_none());
    object! {
        squares: Json::list(view.squares.map(square)),
        cursor: view.squares.iter().position(|(look, _)| look.has_cursor()),
        flipped: view.flipped,
        attacks: view.shows_attacks,
        players: Json::list(players),
        side: view.side,
        level: view.level,
        times: Json::list(console.times()),
        ratings: Json::list(Console::ratings()),
        desktop: is_desktop,
        palette: view.palette,
        mayResign: view.may_resign,
        settingUp: view.setting_up,
        analysing: view.is_analysing,
        analysis: analysis.map(|it| format!("Depth {}: {}", it.answer.depth, it.line)),
        opening: view.opening,
        review: view.review.map(|it| object! { shares: Json::list(it.shares.clone()), length: it.length }),
        moves: Json::list(view.moves.iter().map(|it| entry(it, is_desktop))),
        played: view.played,
        result: view.result,
        paused: view.paused,
        mayMove: console.may_move(),
        message: status(&view),
        menu: view.menu.as_ref().map(menu),
        share: share,
        score: score,
    }
}

/// Ferric's last move, and then what the game says or whose turn it is.
fn status(view: &View) -> String {
    let turn = match view.side {
        side if view.players[1 - side].is_ferric => "Your move",
        0 => "White to move",
        _ => "Black to move",
    };
    let last =
        view.moves[..view.played].last().filter(|last| last.answer.is_some() && !view.setting_up);
    let is_quiet = view.message.is_empty() || view.is_analysing && view.message == "Thinking";
    let state = match view.result {
        _ if view.paused && !view.setting_up => "Paused".into(),
        _ if !is_quiet => view.message.clone(),
        Some(result) => format!("The result was {result}"),
        None => turn.into(),
    };
    last.map(|last| format!("Ferric played {}. ", last.san)).unwrap_or_default() + &state
}

fn square((look, tally): (Look, u8)) -> Json {
    object! {
        role: ROLES[usize::from(look.role())],
        side: if look.is_black() { "black" } else { "white" },
        mark: MARKS[usize::from(look.mark())],
        tally: Json::list([tally >> 4, tally & 15]),
    }
}

fn entry(entry: &MoveView, is_desktop: bool) -> Json {
    object! {
        number: entry.number,
        black: entry.is_black,
        san: entry.san,
        from: entry.played.from().index(),
        to: entry.played.to().index(),
        sign: entry.mistake.map(|it| it.0),
        better: entry.mistake.map(|it| it.1),
        time: entry.answer.as_ref().filter(|_| !is_desktop).map(Retro::time_on_c64),
        search: entry.answer.filter(|it| it.depth != 0).map(|Answer { depth, nodes, .. }| {
            format!("Depth {depth}, {nodes} positions")
        }),
    }
}

fn menu(menu: &MenuView) -> Json {
    object! {
        title: &*menu.title,
        promotes: menu.kind == MenuKind::Promotion,
        items: Json::list(menu.items.iter().map(|item| {
            object! { key: String::from(item.key), label: &*item.label }
        })),
    }
}

/// White's share of the evaluation bar in percent, and its label.
fn bar(view: &View, appraisal: Option<&Appraisal>) -> (u8, String) {
    let &Appraisal { answer, is_black, .. } = match (view.result, appraisal) {
        (Some("1-0"), _) => return (100, "1–0".into()),
        (Some("0-1"), _) => return (0, "0–1".into()),
        (Some(_), _) => return (50, "½–½".into()),
        (None, Some(appraisal)) if !view.setting_up => appraisal,
        (None, _) => return (50, String::new()),
    };
    let score = i32::from(answer.score) * if is_black { -1 } else { 1 };
    let (sign, tenths) = (if score <= -5 { '−' } else { '+' }, (score.abs() + 5) / 10);
    let label = if answer.mates {
        format!("#{score}")
    } else {
        format!("{sign}{}.{}", tenths / 10, tenths % 10)
    };
    (share(&answer, is_black), label)
}
