//! What an interface asks of both profiles when it analyses.

use std::collections::{BTreeMap, BTreeSet};

use crate::dialogue::Interface;
use crate::run;

fn in_both_profiles(script: &str) -> [String; 2] {
    ["retro", "desktop"].map(|profile| {
        let input = format!("setoption name Profile value {profile}\n{script}");
        String::from_utf8(run(&[], input.as_bytes()).stdout).unwrap()
    })
}

fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|word| *word != keyword).nth(1)
}

#[test]
fn the_last_of_several_lines_are_different_moves_best_first() {
    for nodes in (1000..20_000).step_by(4000) {
        for answer in in_both_profiles(&format!("setoption name MultiPV value 3\ngo nodes {nodes}"))
        {
            let placed = answer.lines().filter_map(|line| Some((after(line, "multipv")?, line)));
            let shown = Vec::from_iter(BTreeMap::from_iter(placed).into_values());
            let moves = BTreeSet::from_iter(shown.iter().map(|line| after(line, "pv")));
            let scores =
                shown.iter().map(|line| -after(line, "cp").unwrap().parse::<i32>().unwrap());
            assert!(moves.len() == 3 && scores.is_sorted(), "{answer}");
            assert_eq!(after(answer.lines().last().unwrap(), "bestmove"), after(shown[0], "pv"));
        }
    }
}

#[test]
fn the_book_does_not_answer_for_chosen_moves_or_analysis() {
    let book = "setoption name OwnBook value true";
    for answer in in_both_profiles(&format!("{book}\ngo depth 3 searchmoves a2a3")) {
        assert!(answer.contains("info depth 3 ") && answer.contains("bestmove a2a3"), "{answer}");
    }
    for profile in ["retro", "desktop"] {
        let script = format!("setoption name Profile value {profile}\n{book}\ngo infinite");
        Interface::start(&script).expect("info depth 5");
    }
}

#[test]
fn an_infinite_search_waits_for_stop_behind_any_number_of_lines() {
    let mut engine =
        Interface::start(&format!("go infinite\n{}isready", "debug on\n".repeat(2000)));
    engine.expect("readyok");
    engine.send("stop");
    engine.expect("bestmove");
}
