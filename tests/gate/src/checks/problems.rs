//! `go mate` is exact. Problems are generated, and judged by brute force over cozy-chess.

use anyhow::{Result, ensure};
use cozy_chess::Board;
use cozy_chess::util::parse_uci_move;
use ferric_rig::{Dialogue, Twins};

use super::Setting;
use super::player::{Player, after, any_move, scatter};
use super::tactics::{can_mate, is_mated, positions_with_mate};

/// Few men give quiet first moves, zugzwangs, stalemates and underpromotions.
const MATERIAL: [&str; 6] = ["KRk", "KQkp", "KRNkp", "KBNPkp", "KRPkbpp", "KQPPkn"];

/// The only mates in two: a zugzwang, a sacrifice, castling, and a promotion to a rook.
pub(super) const CLASSICS: [&str; 4] = [
    "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1",
    "r1b1k2r/pp3ppp/2n1p3/6B1/2p1q3/Q7/PP2PPPP/3RKB1R w Kkq - 0 1",
    "8/8/8/8/8/6k1/8/4K2R w K - 0 1",
    "8/k1P5/2K5/8/8/8/8/8 w - - 0 1",
];

/// Whether the shortest mate takes `moves`, and its first move threatens nothing.
fn is_zugzwang(board: &Board, moves: u8) -> bool {
    let is_harmless = |next: &Board| next.null_move().is_some_and(|it| !can_mate(&it, moves - 1));
    any_move(board, |next| is_harmless(next) && is_mated(next, moves - 1))
        && !can_mate(board, moves - 1)
}

/// Positions whose shortest mate takes `moves`: from random games, and one in four a zugzwang.
pub(super) fn generate(moves: u8, count: usize, random: &mut fastrand::Rng) -> Vec<Board> {
    let games = positions_with_mate(moves, count - count / 4, random);
    let scattered = || scatter(MATERIAL[random.usize(..MATERIAL.len())], random);
    let zugzwangs = std::iter::repeat_with(scattered).filter(|board| is_zugzwang(board, moves));
    games.iter().map(|game| game.board().clone()).chain(zugzwangs).take(count).collect()
}

pub(super) fn are_solved(setting: &Setting) -> Result<String> {
    let (mut random, mut player) = (setting.random("problems"), Player::new()?);
    let (twos, threes) = if setting.deep { (200, 50) } else { (20, 2) };
    let mut boards = CLASSICS.map(str::parse).into_iter().collect::<Result<Vec<Board>, _>>()?;
    boards.extend(generate(2, twos, &mut random));
    boards.extend(generate(3, threes, &mut random));
    for board in &boards {
        let shortest = (1..=3).find(|&moves| can_mate(board, moves));
        for asked in 1..=3 {
            player.start(board)?;
            let solution = player.retro.solve(asked, ferric_core::Limits::NONE, &mut ());
            let mut found = Vec::new();
            found.push(match solution.mate.and_then(|it| it.best.zip(it.score.mate_in())) {
                Some((key, moves)) => Some((parse_uci_move(board, &key.to_string())?, moves as u8)),
                None => None,
            });

            let mut limits = ferric_desktop::Limits::default();
            limits.mate = Some(asked);
            let report = player.desktop.search(&player.game, &limits, &mut ());
            let moves = report.score.mate_in().filter(|moves| (1..=asked.into()).contains(moves));
            found.push(report.best().zip(moves.map(|moves| moves as u8)));

            let due = shortest.filter(|&moves| moves <= asked);
            let cleared = due.map_or(asked, |moves| moves - 1);
            ensure!(
                [solution.none_within, report.no_mate_within] == [cleared; 2],
                "{solution:?} and {report:?} in {board}"
            );
            for (profile, found) in ["retro", "desktop"].into_iter().zip(found) {
                let is_right = found.map(|(_, moves)| moves) == due
                    && found.is_none_or(|(key, moves)| is_mated(&after(board, key), moves - 1));
                ensure!(is_right, "{profile} answers `go mate {asked}` with {found:?} in {board}");
            }
        }
    }
    Ok(format!("{twos} mates in two and {threes} in three, and none shorter, in both profiles"))
}

/// The 6502 answers as the host does, and a typical mate in two takes under 30M cycles.
pub(super) fn on_the_6502(setting: &Setting) -> Result<String> {
    let mut random = setting.random("problems");
    let mut twins = Twins::start(&setting.image()?.program.bytes)?;
    let mut cycles = Vec::new();
    for board in generate(2, if setting.deep { 200 } else { 20 }, &mut random) {
        twins.tell(&format!("position fen {board}"))?;
        let denial = twins.send("go mate 1")?;
        let before = twins.cycles();
        let reply = twins.send("go mate 2")?;
        cycles.push(twins.cycles() - before);
        let is_right = denial.contains("no mate in 1") && reply.contains("score mate 2");
        ensure!(is_right, "{denial}{reply}in {board}");
    }
    cycles.sort_unstable();
    let [median, most] = [cycles.len() / 2, cycles.len() - 1].map(|at| cycles[at] as f64 / 1e6);
    let result =
        format!("a mate in two takes {median:.1}M cycles at the median, and at most {most:.1}M");
    ensure!(median < 30.0, "{result}");
    Ok(result)
}
