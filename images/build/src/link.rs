//! Assembly in, a linked program out: ca65 and ld65.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Assembly source, or a linker configuration.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    /// A file. Its `.include` and `.incbin` lines are looked up beside it.
    File(PathBuf),
    /// Text that is in no file.
    Text(&'a str),
}

impl Source<'_> {
    /// The path to give a tool. Text is first written to `spare`.
    fn path(&self, spare: PathBuf) -> Result<PathBuf> {
        match self {
            Self::File(path) => Ok(path.clone()),
            Self::Text(text) => Ok(fs::write(&spare, text).map(|()| spare)?),
        }
    }
}

/// Where the linker put one segment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// As in the linker configuration.
    pub name: String,
    /// Its address while the program runs.
    pub start: u16,
    /// In bytes.
    pub size: u32,
}

/// What ld65 made.
#[derive(Clone, Debug)]
pub struct Program {
    /// The main output file, `%O`.
    pub bytes: Vec<u8>,
    /// The address of each exported label.
    pub labels: BTreeMap<String, u16>,
    /// The segments that hold anything, by address.
    pub segments: Vec<Segment>,
    /// The linker's map file.
    pub map: String,
    /// Further output files by their suffix: `"%O.boot"` is under `boot`.
    extras: BTreeMap<String, Vec<u8>>,
}

impl Program {
    /// The address of an exported label.
    pub fn label(&self, name: &str) -> Result<u16> {
        self.labels.get(name).copied().with_context(|| format!("the program exports no `{name}`"))
    }

    /// What the linker configuration sent to the file `"%O.<suffix>"`.
    pub fn extra(&self, suffix: &str) -> Result<&[u8]> {
        let bytes = self.extras.get(suffix).map(Vec::as_slice);
        bytes.with_context(|| format!("the linker configuration writes no file \"%O.{suffix}\""))
    }

    /// The labels in the form that `ld65 -Ln` writes and VICE reads.
    pub fn label_file(&self) -> String {
        self.labels.iter().map(|(name, address)| format!("al {address:06X} .{name}\n")).collect()
    }
}

/// Assembles `sources` for the NMOS 6502 and links them, in order, under `config`.
pub fn link(sources: &[Source], config: &Source) -> Result<Program> {
    link_with(sources, config, &[])
}

/// The same, with `symbols` defined in every source.
pub(crate) fn link_with(
    sources: &[Source],
    config: &Source,
    symbols: &[(&str, u32)],
) -> Result<Program> {
    let scratch = tempfile::tempdir()?;
    let file = |name: &str| scratch.path().join(name);

    let mut ld65 = Command::new("ld65");
    ld65.arg("-C").arg(config.path(file("link.cfg"))?).arg("-o").arg(file("out"));
    ld65.arg("-Ln").arg(file("labels")).arg("-m").arg(file("map"));
    for (index, source) in sources.iter().enumerate() {
        let path = source.path(file(&format!("{index}.s")))?;
        let folder = path.parent().unwrap_or(Path::new("."));
        let object = file(&format!("{index}.o"));
        let mut ca65 = Command::new("ca65");
        ca65.args(["--cpu", "6502", "-I"]).arg(folder).arg("--bin-include-dir").arg(folder);
        ca65.args(symbols.iter().map(|(name, value)| format!("-D{name}={value}")));
        run_without_warnings(ca65.arg("-o").arg(&object).arg(&path))?;
        ld65.arg(object);
    }
    run_without_warnings(&mut ld65)?;

    let mut extras = BTreeMap::new();
    for entry in fs::read_dir(scratch.path())? {
        let entry = entry?;
        if let Some(suffix) = entry.file_name().to_string_lossy().strip_prefix("out.") {
            extras.insert(suffix.to_owned(), fs::read(entry.path())?);
        }
    }
    let map = fs::read_to_string(file("map"))?;
    Ok(Program {
        bytes: fs::read(file("out")).context("the linker configuration writes nothing to %O")?,
        labels: fs::read_to_string(file("labels"))?.lines().filter_map(parse_label).collect(),
        segments: parse_segments(&map),
        map,
        extras,
    })
}

/// These tools only warn of a misaligned table or a wrong address size, which break a program.
fn run_without_warnings(command: &mut Command) -> Result<()> {
    let warnings = ferric_command::run(command)?.stderr;
    ensure!(
        warnings.is_empty(),
        "{} warned, which counts as an error here:\n{}",
        command.get_program().display(),
        String::from_utf8_lossy(&warnings).trim_end()
    );
    Ok(())
}

/// Reads `al 00C000 .name`. Exported constants too wide for an address are left out.
fn parse_label(line: &str) -> Option<(String, u16)> {
    let (address, name) = line.strip_prefix("al ")?.split_once(" .")?;
    Some((name.to_owned(), u16::from_str_radix(address, 16).ok()?))
}

/// Reads the rows `name start end size align` under a map file's "Segment list".
fn parse_segments(map: &str) -> Vec<Segment> {
    let rows = map.lines().skip_while(|line| !line.starts_with("Segment list"));
    let mut segments: Vec<_> = rows
        .take_while(|line| !line.is_empty())
        .filter_map(|line| {
            let [name, start, _, size, _] = *line.split_whitespace().collect::<Vec<_>>() else {
                return None;
            };
            let start = u16::from_str_radix(start, 16).ok()?;
            let size = u32::from_str_radix(size, 16).ok().filter(|&size| size > 0)?;
            Some(Segment { name: name.to_owned(), start, size })
        })
        .collect();
    segments.sort_by_key(|segment| segment.start);
    segments
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFIG: Source = Source::Text(
        r#"MEMORY { A: file = %O, start = $1000, size = 4; B: file = "%O.boot", start = 8, size = 1; }
           SEGMENTS { CODE: load = A; BOOT: load = B, optional = yes; }"#,
    );

    #[test]
    fn reports_bytes_labels_segments_and_extra_files() {
        let source = ".export here\nnop\nhere: rts\n.segment \"BOOT\"\n.byte 7";
        let program = link(&[Source::Text(source)], &CONFIG).unwrap();
        assert_eq!(program.bytes, [0xEA, 0x60]);
        assert_eq!(program.label("here").unwrap(), 0x1001);
        assert_eq!(program.extra("boot").unwrap(), [7]);
        assert_eq!(program.segments[1], Segment { name: "CODE".into(), start: 0x1000, size: 2 });
    }

    #[test]
    fn refuses_an_overrun_a_warning_and_a_cmos_opcode() {
        for (source, cause) in
            [(".res 5", "overflows"), (".warning \"odd\"", "odd"), ("stz $10", "`ca65 --cpu")]
        {
            let error = link(&[Source::Text(source)], &CONFIG).unwrap_err().to_string();
            assert!(error.contains(cause), "{source}: {error}");
        }
    }
}
