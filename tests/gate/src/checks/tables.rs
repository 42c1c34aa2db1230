//! Endings, held against the gate's own tablebase.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};
use cozy_chess::{Board, BoardBuilder, Color, Piece, Square, get_king_moves};
use ferric_rig::Dialogue;

use super::Setting;
use super::player::{Player, Strength, after, scatter};
use super::rules::View;
use crate::process::Process;
use crate::tablebase::{Tablebase, Value};

const DESKTOP: Strength = Strength::Desktop(5000);
/// A score within this many centipawns of 0 reads as a draw.
const NEAR_ZERO: i32 = 60;

/// Draws from the books, in which one side seems far ahead.
const BOOK_DRAWS: [(&str, &str); 10] = [
    ("the wrong bishop", "7k/8/8/7P/8/5K2/4B3/8 w - - 0 1"),
    ("the wrong bishop, and three pawns", "1k6/8/P7/P1K5/P7/4B3/8/8 w - - 0 1"),
    ("doubled rook's pawns", "6k1/8/8/5K1P/7P/8/8/8 w - - 0 1"),
    ("bishops of one shade", "8/8/8/4k3/8/8/4B3/3BK3 w - - 0 1"),
    ("two knights", "8/8/8/4k3/8/8/4N3/3NK3 w - - 0 1"),
    ("a queen against a bishop's pawn", "6K1/8/8/8/4Q3/8/1kp5/8 w - - 0 1"),
    ("a queen against a rook's pawn", "6K1/8/8/8/4Q3/8/pk6/8 w - - 0 1"),
    ("a rook against a bishop", "8/8/3kb3/8/8/3K4/8/R7 w - - 0 1"),
    ("a rook against a knight", "8/8/3kn3/8/8/3K4/8/R7 w - - 0 1"),
    ("Philidor's defence", "4k3/7R/r7/3KP3/8/8/8/8 w - - 0 1"),
];

/// Each legal position in which `owner` has this piece and nothing else but the kings stands.
fn placings(piece: Piece, owner: Color) -> impl Iterator<Item = Board> {
    (0..2 << 18).filter_map(move |number: usize| {
        let [guard, enemy, square] = [1, 7, 13].map(|shift| Square::index(number >> shift & 63));
        let mut builder =
            BoardBuilder { side_to_move: Color::index(number & 1), ..BoardBuilder::empty() };
        *builder.square_mut(square) = Some((piece, owner));
        *builder.square_mut(guard) = Some((Piece::King, owner));
        *builder.square_mut(enemy) = Some((Piece::King, !owner));
        let is_apart = square != guard && square != enemy && !get_king_moves(guard).has(enemy);
        is_apart.then(|| builder.build().ok())?
    })
}

/// The tablebase agrees with published figures.
pub(super) fn published_figures(setting: &Setting) -> Result<String> {
    let mut tablebase = Tablebase::default();
    let mut decided = [0; 2];
    for board in placings(Piece::Pawn, Color::White) {
        decided[board.side_to_move() as usize] +=
            usize::from(tablebase.value(&board) != Value::Draw);
    }
    ensure!(decided == [124_960, 97_604], "a lone pawn wins in {decided:?} positions");
    let mut longest =
        vec![("8/8/8/5k2/8/8/1Q6/K7 w - - 0 1", 10), ("8/8/8/8/8/2k5/1R6/K7 w - - 0 1", 16)];
    if setting.deep {
        longest.push(("K7/8/2k5/8/8/8/8/Q1r5 w - - 0 1", 31));
    }
    for &(fen, moves) in &longest {
        let value = tablebase.value(&fen.parse()?);
        ensure!(value == Value::Win(Reverse(2 * moves - 1)), "{value:?}, not {moves} moves: {fen}");
    }
    Ok(format!("the count of a lone pawn's wins, and {} longest wins", longest.len()))
}

/// King and pawn against king is evaluated and played exactly.
pub(super) fn lone_pawn(setting: &Setting) -> Result<String> {
    let (mut random, mut player) = (setting.random("lone pawn"), Player::new()?);
    let mut tablebase = Tablebase::default();
    let mut evaluated = 0;
    let owners = if setting.deep { &Color::ALL[..] } else { &[Color::Black] };
    for board in owners.iter().flat_map(|&owner| placings(Piece::Pawn, owner)) {
        if setting.deep || random.u8(..16) == 0 {
            let due = tablebase.value(&board).sign();
            let desktop = player.desktop.evaluate(&ferric_desktop::Game::new(board.clone()));
            player.retro.set_fen(board.to_string().as_bytes())?;
            for score in [desktop.centipawns(), player.retro.evaluate().centipawns().into()] {
                let sign = if score.abs() <= NEAR_ZERO { 0 } else { score.signum() as i8 };
                ensure!(sign == due, "{board} is evaluated as {score}, but its result is {due}");
            }
            evaluated += 1;
        }
    }

    let mut boards: Vec<Board> =
        vec!["8/8/8/8/2k5/1p6/2K5/8 w - - 0 1".parse()?, "8/p7/8/8/2k5/8/3K4/8 w - - 0 1".parse()?];
    let count = if setting.deep { 1000 } else { 40 };
    boards.extend((2..count).map(|index| scatter(["KPk", "Kkp"][index % 2], &mut random)));
    for strength in (3..=8).map(Strength::Level).chain([DESKTOP]) {
        for board in &boards[..setting.share(count, strength)] {
            player.start(board)?;
            let (chosen, due) = (player.choose(strength)?.0, tablebase.value(board).sign());
            let kept = -tablebase.value(&after(board, chosen)).sign() == due;
            ensure!(kept, "{strength} gives the result away by {chosen} in {board}");
        }
    }
    let wins = Vec::from_iter(boards.iter().filter(|board| tablebase.value(board).sign() > 0));
    for (strength, wins) in [(Strength::Level(3), &wins[..]), (DESKTOP, &wins[..wins.len() / 4])] {
        for board in wins {
            let defend = |now: &Board| tablebase.best_move(now, &mut random).context("no move");
            ensure!(player.wins(board, strength, defend)?, "{strength} does not win {board}");
        }
    }
    Ok(format!("{evaluated} evaluations, {count} moves, and {} wins played out", wins.len()))
}

pub(super) fn book_draws(setting: &Setting) -> Result<String> {
    let (mut player, mut tablebase) = (Player::new()?, Tablebase::default());
    for (name, fen) in BOOK_DRAWS {
        for view in [View::White, View::Black] {
            let board: Board = view.fen(fen).parse()?;
            if setting.deep && board.occupied().len() == 4 && board.pieces(Piece::Pawn).len() < 2 {
                ensure!(tablebase.value(&board) == Value::Draw, "{name} is no draw: {board}");
            }
            for strength in [Strength::Level(3), Strength::Level(5), DESKTOP] {
                player.start(&board)?;
                let score = player.choose(strength)?.1;
                ensure!(score.abs() <= NEAR_ZERO, "{name}: {strength} says {score} in {board}");
            }
        }
    }
    Ok(format!("{} score within {NEAR_ZERO} centipawns, for each colour", BOOK_DRAWS.len()))
}

/// Level 5 wins with a queen against a rook, from positions that take four moves or more to convert.
pub(super) fn queen_against_rook(setting: &Setting) -> Result<String> {
    let (mut random, mut player) = (setting.random("queen"), Player::new()?);
    let (mut tablebase, mut stockfish) = (Tablebase::default(), Process::stockfish()?);
    let (games, least) = if setting.deep { (100, [50, 75]) } else { (8, [3, 4]) };
    let boards = std::iter::repeat_with(|| scatter("KQkr", &mut random));
    let is_a_long_win = |board: &Board| matches!(tablebase.value(board), Value::Win(Reverse(7..)));
    let boards = Vec::from_iter(boards.filter(is_a_long_win).take(games));
    let mut wins = [0; 2];
    for board in &boards {
        let perfect = |now: &Board| tablebase.best_move(now, &mut random).context("no move");
        wins[0] += u32::from(player.wins(board, Strength::Level(5), perfect)?);
        stockfish.tell("ucinewgame")?;
        let searched = |now: &Board| {
            stockfish.tell(&format!("position fen {now}"))?;
            let reply = stockfish.send("go nodes 2000")?;
            let best = reply.split_whitespace().skip_while(|&word| word != "bestmove").nth(1);
            Ok(best.context("no move")?.parse()?)
        };
        wins[1] += u32::from(player.wins(board, Strength::Level(5), searched)?);
    }
    let [perfect, searched] = wins;
    let result =
        format!("of {games}, {perfect} won against best play and {searched} against Stockfish");
    ensure!(perfect >= least[0] && searched >= least[1], "{result}");
    Ok(result)
}

/// Level 1 mates a bare king with a queen.
pub(super) fn weakest_level(setting: &Setting) -> Result<String> {
    let (mut random, mut player) = (setting.random("weakest"), Player::new()?);
    let mut tablebase = Tablebase::default();
    let (games, mut wins) = (if setting.deep { 200 } else { 40 }, 0);
    for _ in 0..games {
        let board = scatter("KQk", &mut random);
        let perfect = |now: &Board| tablebase.best_move(now, &mut random).context("no move");
        wins += usize::from(player.wins(&board, Strength::Level(1), perfect)?);
    }
    ensure!(10 * wins >= 9 * games, "level 1 wins {wins} of {games}");
    Ok(format!("level 1 mates with a queen in {wins} of {games} games against best play"))
}
