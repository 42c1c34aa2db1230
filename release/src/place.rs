//! Where the user says that a release is.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::forge::download;
use crate::format::sign::Verifier;
use crate::format::{self, Files};

#[derive(clap::Args)]
pub struct Place {
    /// A folder, a release's page (…/releases/tag/v1.2.0), or a folder on a web server.
    /// `verify` also takes one file, with SHA256SUMS beside it
    #[arg(value_name = "DIR_OR_URL")]
    place: String,
    /// Insist on a signature by this minisign key or its successor, given as text or as a file
    #[arg(long, value_name = "KEY")]
    public_key: Option<String>,
}

impl Place {
    pub fn trusted(&self) -> Result<Option<Verifier>> {
        self.public_key.as_deref().map(Verifier::from_argument).transpose()
    }

    /// `None` for an address on the web.
    pub fn path(&self) -> Option<&Path> {
        (!download::is_url(&self.place)).then(|| Path::new(&self.place))
    }

    /// The files, and the names of what was passed over.
    pub fn fetch(&self) -> Result<(Files, Vec<String>)> {
        let Some(path) = self.path() else {
            return Ok((download::fetch(&self.place)?, Vec::new()));
        };
        ensure!(!path.is_file(), "{} is one file; name the folder of the release", path.display());
        ensure!(
            path.exists(),
            "there is no file or folder {}; `./x dist` builds dist/",
            path.display()
        );
        format::read_folder_noting_litter(path)
    }
}
