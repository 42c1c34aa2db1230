//! The tasks of `./x`.

use anyhow::{Context, Result};

use crate::{Facts, Tools, root};

/// The tasks that `./x` lists: those with a description.
pub(crate) fn facts(_: &Tools) -> Result<Facts> {
    let makefile: toml::Table = std::fs::read_to_string(root().join("Makefile.toml"))?.parse()?;
    let tasks = makefile.get("tasks").and_then(toml::Value::as_table);
    let mut facts = Facts::default();
    for (name, task) in tasks.context("Makefile.toml has no tasks")? {
        let is_private = task.get("private").and_then(toml::Value::as_bool) == Some(true);
        if task.get("description").is_some() && !is_private {
            facts.add(name, "task");
        }
    }
    Ok(facts)
}
