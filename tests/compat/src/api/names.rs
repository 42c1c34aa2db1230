//! The paths by which a program names things. Rustdoc gives those at which they are defined.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum};

/// What only these features offer is not a stable interface.
const UNSTABLE_FEATURES: [&str; 2] = ["tune", "train"];
/// The tuner's signatures hold the number of knobs, which belongs to the feature `tune`.
const UNSTABLE_MODULE: &str = "ferric_train::tune";

/// Crates that a program reaches through another.
const FACADES: [(&str, &str); 5] = [
    ("core", "std"),
    ("alloc", "std"),
    ("clap_builder", "clap"),
    ("cozy_chess_types", "cozy_chess"),
    ("serde_core", "serde"),
];

/// The public path of each of the workspace's items, by the path of its definition.
pub(super) struct Names(BTreeMap<Vec<String>, String>);

impl Names {
    pub fn new(crates: &[Crate]) -> Result<Self> {
        let mut names = BTreeMap::new();
        for krate in crates {
            for (path, item) in public_items(krate)? {
                if let Some(summary) = krate.paths.get(&item.id) {
                    names.entry(summary.path.clone()).or_insert(path);
                }
            }
        }
        Ok(Self(names))
    }

    /// Other people's items are taken to be offered at the top of their crate, or in the standard
    /// library at the top of their module. A wrong guess does not compile.
    pub fn of(&self, krate: &Crate, id: Id) -> Result<String> {
        let defined = &krate.paths.get(&id).context("rustdoc gives a type no path")?.path;
        if let Some(public) = self.0.get(defined) {
            return Ok(public.clone());
        }
        let mut path: Vec<_> = defined.iter().map(String::as_str).collect();
        path[0] = FACADES.iter().find(|row| row.0 == path[0]).map_or(path[0], |row| row.1);
        Ok(match path[..] {
            [ours, ..] if ours.starts_with("ferric") => {
                bail!("{} is in a signature, but no program can name it", path.join("::"))
            }
            ["std", "sync", "atomic", name] => format!("std::sync::atomic::{name}"),
            ["std", _, .., name @ ("Box" | "Option" | "String" | "Vec")] => name.to_owned(),
            ["std", module, .., name] => format!("std::{module}::{name}"),
            [top, .., name] => format!("{top}::{name}"),
            _ => path.join("::"),
        })
    }
}

/// The items among `ids` that are public and stable.
pub(super) fn stable<'a>(krate: &'a Crate, ids: &'a [Id]) -> impl Iterator<Item = &'a Item> {
    ids.iter().filter_map(|id| krate.index.get(id)).filter(|item| is_stable(item))
}

fn is_stable(item: &Item) -> bool {
    !item.attrs.iter().any(|attribute| {
        let Attribute::Other(text) = attribute else { return false };
        let names = |feature| text.contains(&format!("\"{feature}\""));
        text.contains("feature") && UNSTABLE_FEATURES.into_iter().any(names)
    })
}

/// Each item of a crate under each of its public paths, in their order.
///
/// An item of another crate is given as the `use` that offers it.
pub(super) fn public_items(krate: &Crate) -> Result<BTreeMap<String, &Item>> {
    let (mut found, root) = (BTreeMap::new(), &krate.index[&krate.root]);
    let mut modules = vec![(root.name.clone().unwrap_or_default(), root)];
    while let Some((parent, module)) = modules.pop() {
        let ItemEnum::Module(module) = &module.inner else { bail!("{parent} has an odd glob") };
        for item in stable(krate, &module.items) {
            let (name, item) = match &item.inner {
                ItemEnum::Use(import) => {
                    let target = import.id.and_then(|id| krate.index.get(&id)).unwrap_or(item);
                    if import.is_glob {
                        modules.push((parent.clone(), target));
                        continue;
                    }
                    (import.name.as_str(), target)
                }
                _ => (item.name.as_deref().unwrap_or_default(), item),
            };
            let path = format!("{parent}::{name}");
            if path == UNSTABLE_MODULE {
                continue;
            }
            if matches!(item.inner, ItemEnum::Module(_)) {
                modules.push((path.clone(), item));
            }
            found.insert(path, item);
        }
    }
    Ok(found)
}
