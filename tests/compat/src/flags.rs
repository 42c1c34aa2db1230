//! Each program's subcommands, flags and arguments, read from its help.

use anyhow::{Context, Result};

use crate::{Facts, Tools};

pub(crate) fn facts(tools: &Tools) -> Result<Facts> {
    let mut facts = Facts::default();
    let names = tools.programs().keys();
    let mut commands: Vec<_> = names.filter(|name| name.starts_with("ferric")).cloned().collect();
    commands.retain(|name| name != "ferric-hold");
    while let Some(command) = commands.pop() {
        let help = tools.run(&format!("{command} -h"))?;
        commands.extend(read_help(&command, &help, &mut facts)?);
    }
    Ok(facts)
}

/// Adds what clap's short help says of `command`, and returns its subcommands.
fn read_help(command: &str, help: &str, facts: &mut Facts) -> Result<Vec<String>> {
    let usage = help.lines().find_map(|line| line.strip_prefix("Usage: "));
    let usage = usage.with_context(|| format!("`{command} -h` gives no usage"))?;
    facts.add(command, needs(usage));
    let (mut subcommands, mut position) = (Vec::new(), 0);
    for (heading, entry) in entries(help) {
        let (syntax, description) = entry.split_once("  ").unwrap_or((&entry, ""));
        let subjects = if heading == "Commands:" {
            subcommands.extend((syntax != "help").then(|| format!("{command} {syntax}")));
            continue;
        } else if syntax.starts_with('-') {
            let names = syntax.split([',', ' ']).filter(|word| word.starts_with('-'));
            let names =
                names.chain(notes(description, "alias")).chain(notes(description, "aliases"));
            let names = names.filter(|name| !["-h", "--help"].contains(name));
            names.map(|name| format!("{command} {name}")).collect()
        } else if syntax.starts_with(['<', '[']) {
            position += 1;
            vec![format!("{command} argument {position}")]
        } else {
            continue;
        };
        for subject in subjects {
            facts.add(&subject, if syntax.contains(['<', '[']) { "value" } else { "switch" });
            if syntax.ends_with("...") {
                facts.add(&subject, "repeats");
            }
            for value in notes(description, "possible values") {
                facts.add(&subject, format!("accepts {value}"));
            }
            // A default of several words is prose.
            if let [value] = notes(description, "default")[..]
                && !value.contains(' ')
            {
                facts.add(&subject, format!("default {value}"));
            }
        }
    }
    Ok(subcommands)
}

/// The flags, and the places of the arguments, that a usage line does not mark as optional.
fn needs(usage: &str) -> String {
    let (mut needs, mut position, mut follows_flag) = ("needs".to_owned(), 0, false);
    for word in usage.split(' ') {
        if word.starts_with('-') || word.starts_with("<-") {
            needs += &format!(" {word}");
        } else if word.starts_with('<') && !follows_flag {
            position += 1;
            needs += &format!(" {position}");
        }
        follows_flag = word.starts_with('-');
    }
    needs
}

/// Each entry under its heading, with a description that has lines of its own joined on.
fn entries(help: &str) -> Vec<(&str, String)> {
    const DESCRIPTION: &str = "          ";
    let (mut heading, mut entries) = ("", Vec::<(&str, String)>::new());
    for line in help.lines() {
        match entries.last_mut() {
            Some((_, entry)) if line.starts_with(DESCRIPTION) => *entry += line,
            _ if line.starts_with(' ') => entries.push((heading, line.trim().to_owned())),
            _ => heading = line,
        }
    }
    entries
}

/// The items of a note such as `[possible values: retro, desktop]`.
fn notes<'a>(description: &'a str, label: &str) -> Vec<&'a str> {
    let note = description.split_once(&format!("[{label}: ")).and_then(|it| it.1.split_once(']'));
    note.map_or(Vec::new(), |(items, _)| items.split(", ").collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const HELP: &str = "\
Usage: t [OPTIONS] --out <FILE> <PGN>... [COMMAND]

Commands:
  go    Go
  help  Print this message

Arguments:
  <PGN>...  Games [default: all of them]

Options:
      --out <FILE>
          Where [default: a] [possible values: a, b] [alias: --to]
  -q, --quiet  Say less
  -h, --help   Print help
";

    #[test]
    fn both_layouts_of_help_are_read() {
        let mut facts = Facts::default();
        assert_eq!(read_help("t", HELP, &mut facts).unwrap(), ["t go"]);
        let expected = "t: needs --out 1\n\
            t --out: accepts a\nt --out: accepts b\nt --out: default a\nt --out: value\n\
            t --quiet: switch\n\
            t --to: accepts a\nt --to: accepts b\nt --to: default a\nt --to: value\n\
            t -q: switch\nt argument 1: repeats\nt argument 1: value\n";
        assert_eq!(facts.to_string(), expected);
    }
}
