//! Tasks, flags, UCI options, images and JSON keys.

use anyhow::Result;
use ferric_compat::{LISTS, Tools, check};

fn is_kept(list: &str) -> Result<()> {
    let (_, gather) = LISTS.into_iter().find(|(name, _)| *name == list).unwrap();
    check(list, |_| true, &gather(Tools::get()?)?)
}

#[test]
fn every_task_is_kept() -> Result<()> {
    is_kept("tasks.txt")
}

#[test]
fn every_flag_is_kept() -> Result<()> {
    is_kept("flags.txt")
}

#[test]
fn every_uci_option_is_kept() -> Result<()> {
    is_kept("uci.txt")
}

#[test]
fn every_image_keeps_its_name() -> Result<()> {
    is_kept("images.txt")
}

#[test]
fn every_json_key_is_kept() -> Result<()> {
    is_kept("json.txt")
}

/// The help does not list it. With no folder to publish, the command ends before it looks for a
/// server.
#[test]
fn forgejo_is_still_a_name_for_a_forge() -> Result<()> {
    let publish = "ferric-release publish --to nowhere --forge forgejo no-such-folder";
    let error = Tools::get()?.run(publish).unwrap_err().to_string();
    let (_, said) = error.split_once('\n').unwrap();
    assert!(said.contains("no-such-folder") && !said.contains("forgejo"), "{said}");
    Ok(())
}
