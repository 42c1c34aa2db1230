//! Journals, reports and the register.

use std::fs;

use anyhow::Result;
use ferric_arena::ladder::Report;
use ferric_compat::Scratch;
use serde_json::Value;

use crate::{assert_nothing_lost, stored, stored_json, stored_text, without_version};

/// A scratch folder with the stored files.
fn scratch() -> Result<Scratch> {
    let scratch = Scratch::new()?;
    for entry in fs::read_dir(stored("arena"))? {
        let entry = entry?;
        fs::copy(entry.path(), scratch.path("").join(entry.file_name()))?;
    }
    Ok(scratch)
}

/// Every tag, move and word of a comment must still be there, in order. More may stand between.
#[track_caller]
fn assert_games_kept(then: &str, now: &str) {
    let [then, now] = [then, now].map(without_version);
    let is_gap = |c: char| c.is_whitespace() || "{},;\"".contains(c);
    let [then, now] = [&then, &now].map(|pgn| pgn.split("[Event ").collect::<Vec<_>>());
    assert_eq!(then.len(), now.len(), "the number of games");
    for (then, now) in then.into_iter().zip(now) {
        let mut words = now.split(is_gap);
        for word in then.split(is_gap).filter(|word| !word.is_empty()) {
            assert!(words.any(|it| it == word), "{word:?} is lost from\n{then}\nin\n{now}");
        }
    }
}

/// A journal holds cycles and no seconds. Release 0.1.0 turned them into seconds with an Atari that
/// was 7% too fast.
fn forget_the_ataris_speed(report: &mut Value) {
    for level in report.get_mut("levels").and_then(Value::as_array_mut).into_iter().flatten() {
        let atari = level["cost"]["machines"][2].as_object_mut().expect("it is the third machine");
        atari.retain(|key, _| key == "name");
    }
}

/// Machines that came later follow its four, which keep their places.
fn forget_later_machines(report: &mut Value) {
    for level in report.get_mut("levels").and_then(Value::as_array_mut).into_iter().flatten() {
        level["cost"]["machines"].as_array_mut().expect("it lists machines").truncate(4);
    }
}

#[test]
fn each_journal_merges_to_its_report_and_games() -> Result<()> {
    let scratch = scratch()?;
    for run in ["match", "forfeits", "mock-match", "ladder"] {
        let mut report =
            scratch.json(&format!("ferric-arena merge {run}.jsonl --pgn merged.pgn"))?;
        forget_later_machines(&mut report);
        let mut stored = stored_json(&format!("arena/{run}.json"));
        forget_the_ataris_speed(&mut stored);
        assert_nothing_lost(&stored, &report);
        let games = fs::read_to_string(scratch.path("merged.pgn"))?;
        assert_games_kept(&stored_text(&format!("arena/{run}.pgn")), &games);
    }
    Ok(())
}

#[test]
fn an_interrupted_match_resumes() -> Result<()> {
    let scratch = scratch()?;
    let journal = stored_text("arena/mock-match.jsonl");
    let header_and_a_pair: String = journal.split_inclusive('\n').take(2).collect();
    fs::write(scratch.path("cut.jsonl"), header_and_a_pair)?;
    let report = scratch.json(
        "ferric-arena match --a ./ours --b ./theirs --nodes 1 --pairs 2 --journal cut.jsonl",
    )?;
    assert_nothing_lost(&stored_json("arena/mock-match.json"), &report);
    Ok(())
}

#[test]
fn a_ladders_report_is_read_whole() -> Result<()> {
    for name in ["arena/strength.json", "arena/ladder.json", "arena/mock-ladder.json"] {
        let report: Report = serde_json::from_str(&stored_text(name))?;
        assert_nothing_lost(&stored_json(name), &serde_json::to_value(report)?);
    }
    Ok(())
}

#[test]
fn a_ladder_is_replayed_from_its_report_and_games() -> Result<()> {
    let replay = scratch()?.json(
        "ferric-arena replay --engine ours --stockfish ./theirs --report mock-ladder.json \
         --pgn mock-ladder.pgn",
    )?;
    assert_eq!(replay["games"], 4);
    Ok(())
}

/// The oracle shows an entry when it is asked what the register has already answered.
#[test]
fn the_register_gives_back_each_verdict_and_keeps_its_accounts() -> Result<()> {
    const CASES: [&str; 4] =
        ["gain", "simplification", "tempo", "setting --option Level=1 --predict fewer-nodes"];
    let scratch = Scratch::for_oracle()?;
    let register = stored_text("arena/register.jsonl");
    let fingerprint = |entry: &Value| entry["fingerprint"].as_str().unwrap().to_owned();
    let stored_fingerprint = fingerprint(&register.lines().next().unwrap().parse()?);

    // A verdict stands only under the same instruments and rules, so the entries get today's.
    let current = register.replace(&stored_fingerprint, &fingerprint(&scratch.judge("gain")?));
    fs::write(scratch.path("register.jsonl"), &current)?;
    let verdicts: Vec<_> = current.lines().skip(1).step_by(2).collect();
    assert_eq!(verdicts.len(), CASES.len());
    for (case, verdict) in CASES.into_iter().zip(verdicts) {
        assert_nothing_lost(&verdict.parse()?, &scratch.judge(case)?);
    }

    fs::write(scratch.path("register.jsonl"), &register)?;
    let another = "ferric-arena oracle simplification HEAD HEAD~ --rules rules.toml \
                   --register register.jsonl";
    let refusal = scratch.run(another).unwrap_err().to_string();
    assert!(refusal.contains("no start left"), "{refusal}");
    Ok(())
}
