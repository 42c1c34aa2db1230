//! How to start an engine.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

/// Marks the command of an engine that speaks xboard's protocol, and not UCI.
const XBOARD: &str = "xboard:";

/// An engine's program, arguments and UCI options. No shell is involved.
#[derive(Clone, Debug)]
pub struct EngineCommand {
    program: PathBuf,
    arguments: Vec<String>,
    options: Vec<(String, String)>,
    xboard: bool,
}

impl EngineCommand {
    /// The program at `path`, with no arguments.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { program: path.into(), arguments: Vec::new(), options: Vec::new(), xboard: false }
    }

    /// Splits `text` into words as a shell would, unless all of it names a file. A bare name is
    /// looked for on `PATH`, then in `/usr/games`, then in the current folder. A leading
    /// `xboard:` chooses that protocol.
    pub fn parse(text: &str) -> Result<Self> {
        let (xboard, text) = text.strip_prefix(XBOARD).map_or((false, text), |rest| (true, rest));
        Ok(Self { xboard, ..Self::of(&ferric_command::parse(text)?) })
    }

    /// The program and the arguments of `command`.
    pub(crate) fn of(command: &Command) -> Self {
        let arguments = command.get_args().map(|word| word.to_string_lossy().into_owned());
        Self { arguments: arguments.collect(), ..Self::new(command.get_program()) }
    }

    pub(crate) fn to_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    /// Adds a UCI option to set after the handshake.
    #[must_use]
    pub fn option(mut self, name: &str, value: impl ToString) -> Self {
        self.options.push((name.to_owned(), value.to_string()));
        self
    }

    pub(crate) fn program(&self) -> &Path {
        &self.program
    }

    pub(crate) fn arguments(&self) -> &[String] {
        &self.arguments
    }

    pub(crate) fn options(&self) -> &[(String, String)] {
        &self.options
    }

    pub(crate) fn is_xboard(&self) -> bool {
        self.xboard
    }

    pub(super) fn file_name(&self) -> String {
        self.program.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl fmt::Display for EngineCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.program.display())?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))
    }
}
