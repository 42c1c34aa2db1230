//! The names of the files that are built.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use ferric_build::MACHINES;

use crate::{Facts, Tools, json_facts};

/// The names of a release's files, of the members of its zips, and of the keys of its JSON files.
///
/// The subjects are `file NAME`, `member ZIP NAME` and `keys NAME PATH`. A zip that holds the
/// release tool is called `ferric-HOST.zip`.
pub fn dist_facts(folder: &Path) -> Result<Facts> {
    let mut facts = Facts::default();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let entry = entry?;
        let mut name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".zip") {
            let zip = zip::ZipArchive::new(File::open(entry.path())?).context(name.clone())?;
            let members = zip.file_names().collect::<Result<Vec<_>, _>>()?;
            if members.iter().any(|member| member == "ferric-release") {
                name = "ferric-HOST.zip".into();
            }
            // Of the source, only the way in is promised.
            for member in members.iter().filter(|&it| name != "ferric-src.zip" || it == "ferric/x")
            {
                facts.add(format!("member {name} {member}"), "exists");
            }
        } else if name.ends_with(".json") {
            let json = serde_json::from_slice(&fs::read(entry.path())?).context(name.clone())?;
            facts.merge(json_facts(&format!("keys {name}"), &json));
        }
        facts.add(format!("file {name}"), "exists");
    }
    Ok(facts)
}

/// The names of each machine's images.
pub(crate) fn image_facts(_: &Tools) -> Result<Facts> {
    let mut facts = Facts::default();
    for machine in MACHINES {
        for packaging in machine.packaging {
            facts.add(packaging.file, format!("for {}", machine.name));
        }
    }
    Ok(facts)
}
