//! The player's manual, from `doc/`, as pages of the site.

use anyhow::Result;
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd, html};
use serde_json::{Value, json};

use crate::format::{self, Files};

/// Each page in `doc/`, and what the menu calls it.
const PAGES: [(&str, &str); 5] = [
    ("playing", "On the 8-bit machines"),
    ("browser", "In a browser"),
    ("terminal", "In a terminal"),
    ("uci", "In a chess GUI"),
    ("desktop", "The desktop engine"),
];

fn pages(source: &Files) -> impl Iterator<Item = (&'static str, &'static str, &Vec<u8>)> {
    PAGES
        .into_iter()
        .filter_map(|(name, title)| Some((name, title, source.get(&format!("doc/{name}.md"))?)))
}

pub fn menu(source: &Files) -> Vec<Value> {
    pages(source)
        .map(|(name, title, _)| json!({ "file": format!("{name}.html"), "title": title }))
        .collect()
}

/// Adds the pages, and the pictures that they show, to `site`.
pub fn add(source: &Files, version: &str, site: &mut Files) -> Result<()> {
    for (name, title, text) in pages(source) {
        let text =
            super::with_machines(&format!("doc/{name}.md"), &format::plain_text(text), source)?;
        let body = to_html(&text, source, site);
        let data =
            json!({ "title": title, "body": body, "version": version, "manual": menu(source) });
        site.insert(format!("{name}.html"), super::fill("manual.html", &data)?.into_bytes());
    }
    Ok(())
}

/// Where a link of the manual leads on the site. `None` for a page that is only in the source.
fn on_site(link: &str, source: &Files) -> Option<String> {
    let (file, part) = link.split_at(link.find('#').unwrap_or(link.len()));
    match file.strip_suffix(".md") {
        _ if file.is_empty() || file.starts_with("https://") => Some(link.to_owned()),
        Some("strength") => Some("strength.html".into()),
        Some(page) if pages(source).any(|(name, ..)| name == page) => {
            Some(format!("{page}.html{part}"))
        }
        _ => None,
    }
}

/// As forges name a heading, for links.
fn slug(heading: &[Event]) -> String {
    let words = heading.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let text = words.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase()),
        _ => None,
    });
    let mut slug = text.collect::<String>().replace(' ', "-");
    slug.retain(|c| c.is_alphanumeric() || "-_".contains(c));
    slug
}

fn to_html(markdown: &str, source: &Files, site: &mut Files) -> String {
    let events: Vec<_> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let (mut shown, mut is_unlinked) = (Vec::new(), false);
    for (index, mut event) in events.iter().cloned().enumerate() {
        match &mut event {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(slug(&events[index..]).into()),
            Event::Start(Tag::Link { dest_url, .. }) => match on_site(dest_url, source) {
                Some(link) => *dest_url = link.into(),
                None => {
                    is_unlinked = true;
                    continue;
                }
            },
            Event::End(TagEnd::Link) if std::mem::take(&mut is_unlinked) => continue,
            Event::Start(Tag::Image { dest_url, .. }) => {
                let name = dest_url.rsplit('/').next().unwrap_or_default().to_owned();
                site.extend(
                    source
                        .get(&format!("doc/{dest_url}"))
                        .map(|bytes| (name.clone(), bytes.clone())),
                );
                *dest_url = CowStr::from(name);
            }
            Event::Html(_) => continue,
            Event::InlineHtml(text) => event = Event::Text(text.clone()),
            _ => {}
        }
        shown.push(event);
    }
    let mut page = String::new();
    html::push_html(&mut page, shown.into_iter());
    page.replace("<table>", "<div class=\"scroll\" tabindex=\"0\"><table>")
        .replace("</table>", "</table></div>")
}
