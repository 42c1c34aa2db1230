//! The templates in `release/templates`. Each may use the others of its kind as parts.

use anyhow::{Context, Result};
use handlebars::Handlebars;
use serde_json::Value;

macro_rules! templates {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../templates/", $name, ".hbs")))),*]
    };
}

const HTML: &[(&str, &str)] = templates!(
    "head.html",
    "style.css",
    "menu.html",
    "headline.html",
    "figures.html",
    "index.html",
    "strength.html",
    "manual.html"
);
const MARKDOWN: &[(&str, &str)] = templates!(
    "headline.md",
    "ratings.md",
    "anchor.md",
    "ladder.md",
    "figures.md",
    "meaning.md",
    "caveats.md",
    "strength.md",
    "notes.md",
    "download.md",
    "downloads.md",
    "loading.md",
    "times.md",
    "size.md",
    "fresh.md",
    "mates.md"
);

/// Fills in the template `name`, as HTML or as Markdown by its ending.
pub fn fill(name: &str, data: &Value) -> Result<String> {
    let mut registry = Handlebars::new();
    registry.set_strict_mode(true);
    let is_markdown = name.ends_with(".md");
    if is_markdown {
        registry.register_escape_fn(|text| {
            text.replace('<', "&lt;").replace('|', "\\|").replace('\n', " ")
        });
    }
    for (name, text) in if is_markdown { MARKDOWN } else { HTML } {
        registry.register_template_string(name, text)?;
    }
    registry.render(name, data).with_context(|| format!("cannot fill in {name}"))
}

/// The points of a template that is a list, one to a line.
pub fn points(name: &str) -> Result<Vec<String>> {
    Ok(fill(name, &Value::Null)?
        .lines()
        .map(|line| line.trim_start_matches("- ").to_owned())
        .collect())
}
