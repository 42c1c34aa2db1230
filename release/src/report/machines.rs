//! What the site, the release notes and the docs say of each machine, from its description.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use ferric_machine::{Description, File};
use pulldown_cmark::{Event, Parser, Tag, TagEnd, html};
use serde_json::{Value, json};

use crate::cut::screenshots;
use crate::format::{Files, sha256};

/// In a page of the docs, all between `<!-- NAME … -->` and `<!-- /NAME -->` is that template.
const BLOCKS: [&str; 2] = ["downloads", "loading"];

/// Browsers take this for the ending of a text file, and on a site that is opened from the disk they
/// show such a file, whatever its link says. So its button carries the bytes.
const TAKEN_FOR_TEXT: &str = ".po";

/// The machines that have an image among `files`, with their downloads and any screenshot.
pub fn machine_views(files: &Files) -> Vec<Value> {
    let download = |File { name, purpose, steps, .. }: &File| {
        let bytes = files.get(name)?;
        let steps: Vec<_> = steps.iter().map(|step| inline_html(step)).collect();
        Some(json!({
            "name": name, "purpose": inline_html(purpose), "steps": steps,
            "kb": bytes.len().div_ceil(1024), "sha256": sha256(bytes),
            "base64": name.ends_with(TAKEN_FOR_TEXT).then(|| BASE64_STANDARD.encode(bytes)),
        }))
    };
    let view = |Description { id, name, needs, emulators, files: offered, .. }: &Description| {
        let downloads: Vec<_> = offered.iter().filter_map(download).collect();
        let screenshot = Some(format!("{id}.png")).filter(|name| files.contains_key(name));
        downloads.first()?;
        Some(json!({
            "id": id, "name": name, "needs": needs, "emulators": emulators,
            "screenshot": screenshot, "downloads": downloads,
        }))
    };
    Description::all().iter().filter_map(view).collect()
}

/// A line of Markdown, in which HTML stays text.
fn inline_html(markdown: &str) -> String {
    let events = Parser::new(markdown).filter_map(|event| match event {
        Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => None,
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        _ => Some(event),
    });
    let mut line = String::new();
    html::push_html(&mut line, events);
    line
}

/// The `text` of the docs' `page`, with its blocks of machines written afresh.
pub fn with_machines(page: &str, text: &str, source: &Files) -> Result<String> {
    let file = |File { name, purpose, steps, beside, .. }: &File| json!({ "name": name, "purpose": purpose, "steps": steps, "beside": beside });
    let view = |Description { id, name, needs, emulators, manual, files, .. }: &Description| {
        json!({
            "id": id, "name": name, "needs": needs, "emulators": emulators, "manual": manual.trim(),
            "screenshot": source.contains_key(&screenshots::path(id)),
            "sheet": source.contains_key(&screenshots::path(&screenshots::sheet(id))),
            "files": files.iter().map(file).collect::<Vec<_>>(),
        })
    };
    let data = json!({ "machines": Description::all().iter().map(view).collect::<Vec<_>>() });
    let mut text = text.to_owned();
    for name in BLOCKS {
        let Some((before, rest)) = text.split_once(&format!("\n<!-- {name} ")) else { continue };
        let end = format!("<!-- /{name} -->");
        let (_, after) =
            rest.split_once(&end).with_context(|| format!("{page} needs a closing {end}"))?;
        let block = super::fill(&format!("{name}.md"), &data)?;
        text = format!("{before}\n<!-- {name} from each machine.toml -->\n{block}{end}{after}");
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_lists_every_file_and_leaves_the_rest_of_the_page() {
        let fill = |text: &str| with_machines("a.md", text, &Files::new());
        for name in BLOCKS {
            let page =
                fill(&format!("Top\n<!-- {name} -->\nstale\n<!-- /{name} -->\nEnd")).unwrap();
            assert!(page.starts_with("Top\n") && page.ends_with("\nEnd"), "{page}");
            assert!(!page.contains("stale") && !page.contains(".png"), "{page}");
            let mut files = Description::all().iter().flat_map(|machine| &machine.files);
            assert!(files.all(|file| page.contains(&format!("`{}`", file.name))), "{page}");
            assert_eq!(fill(&page).unwrap(), page);
        }
        let error = fill("\n<!-- loading -->\n").unwrap_err();
        assert_eq!(error.to_string(), "a.md needs a closing <!-- /loading -->");
    }

    #[test]
    fn only_a_file_that_browsers_take_for_text_is_carried_by_its_button() {
        let files = ["po", "dsk"].map(|ending| (format!("ferric-apple2.{ending}"), b"disk".into()));
        let views = machine_views(&files.into_iter().collect());
        let carried = [0, 1].map(|file| &views[0]["downloads"][file]["base64"]);
        assert_eq!(carried, [&json!("ZGlzaw=="), &Value::Null]);
    }

    #[test]
    fn a_step_keeps_its_code_and_shows_its_html_as_text() {
        assert_eq!(inline_html("Type `RUN *` <b>"), "Type <code>RUN *</code> &lt;b&gt;");
    }
}
