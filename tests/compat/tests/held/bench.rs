//! The node counts of `ferric bench`, which change only when an engine's search does.

use anyhow::Result;
use ferric_compat::Tools;

const RECORDED: &str = include_str!("../../bench.txt");

fn assert_recorded(profile: &str, arguments: &[&str]) -> Result<()> {
    let output = Tools::get()?.command("ferric")?.args(arguments).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let total = printed.lines().last().and_then(|line| line.split_once(" nodes "));
    let (nodes, _) = total.unwrap_or_else(|| panic!("the bench gave no total:\n{printed}"));
    let line = format!("{profile} {nodes}");
    assert!(
        RECORDED.lines().any(|recorded| recorded == line),
        "the {profile} bench searches {nodes} nodes, and tests/compat/bench.txt has\n{RECORDED}\
         If the search was meant to change, put `{line}` there in the same commit. If not, it has \
         changed by mistake."
    );
    Ok(())
}

/// As test frameworks call it.
#[test]
fn the_retro_bench_is_the_recorded_one() -> Result<()> {
    assert_recorded("retro", &["bench", "quit"])
}

#[test]
fn the_desktop_bench_is_the_recorded_one() -> Result<()> {
    assert_recorded("desktop", &["setoption name Profile value desktop", "bench"])
}
