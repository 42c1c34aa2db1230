//! Publishing: draft, upload, download and check each file, and only then make it public.
//!
//! No step remembers anything. Each round looks at the server and does what is still undone, so
//! a run that follows a failure at any point finishes the same release.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::Method;
use serde::Serialize;
use serde_json::{Value, json};

use super::http::{Reply, backoff, check_private, parse_url};
use super::{Forge, Kind, Release, TOKEN_VARIABLE, parse};
use crate::format::manifest::Manifest;
use crate::format::statement::{Attestation, Provenance, Statement};
use crate::format::{Files, MAX_BYTES, NOTES, PROVENANCE, get};
use crate::verify::verify;

/// Rounds in a row that may end with no more files in place than before.
const PATIENCE: u32 = 4;

#[derive(Serialize)]
pub struct Published {
    url: String,
    tag: String,
    files: usize,
    /// Whether it was public before this run.
    already: bool,
}

pub fn publish(files: &Files, to: &str, kind: Option<Kind>) -> Result<Published> {
    let repository = parse_url(to)?;
    check_private(&repository)?;
    let verified = verify(files, None)?;
    ensure!(
        verified.signature.public_key.is_some(),
        "this build is not signed; `./x release VERSION` makes one that can be published"
    );
    let mut files = files.clone();
    files.retain(|name, _| !verified.passed_over.contains(name));
    let files = &files;
    let token = std::env::var(TOKEN_VARIABLE).unwrap_or_default().trim().to_owned();
    ensure!(!token.is_empty(), "set {TOKEN_VARIABLE} to a token that may write releases");

    let manifest = Manifest::read(files)?;
    let tag = manifest.tag();
    let forge = Forge::open(&repository, kind, Some(token))?;
    check_tag(&forge, files, &tag)?;
    let description = json!({
        "tag_name": tag,
        "name": format!("Ferric {}", manifest.version),
        "body": String::from_utf8_lossy(get(files, NOTES)?),
        "prerelease": manifest.version.contains('-'),
        "draft": true,
    });
    let mut job = Job { forge, files, tag, description, checked: BTreeSet::new() };

    let (mut idle, mut most) = (0, 0);
    loop {
        match job.round()? {
            Round::Done(published) => return Ok(published),
            Round::Again(why) => {
                (idle, most) =
                    (if job.checked.len() > most { 0 } else { idle + 1 }, job.checked.len());
                if let Some(why) = why {
                    ensure!(idle <= PATIENCE, "{why}\nRun this again to finish the release.");
                    eprintln!("{why}; looking again");
                    std::thread::sleep(backoff(idle));
                }
                ensure!(idle <= PATIENCE, "the server does not keep the files as they were sent");
            }
        }
    }
}

/// Without this, the server would make the tag itself, from whatever its main branch holds.
fn check_tag(forge: &Forge, files: &Files, tag: &str) -> Result<()> {
    let provenance = Statement::<Provenance>::read(files, PROVENANCE)?.predicate;
    let built = provenance.commit().with_context(|| format!("{PROVENANCE} names no commit"))?;
    let push = format!("push the branch and the tag: `git push REMOTE {tag} HEAD`");
    let theirs = forge.commit_of(tag)?.with_context(|| {
        format!(
            "the server has no tag {tag}, or the token cannot see that repository; first {push}"
        )
    })?;
    ensure!(forge.has_branch()?, "the repository has the tag {tag}, but no branch; {push}");
    ensure!(
        theirs == *built,
        "the server's tag {tag} is commit {theirs:?}, but this release was built from {built}"
    );
    Ok(())
}

struct Job<'a> {
    forge: Forge,
    files: &'a Files,
    tag: String,
    description: Value,
    /// The assets that were downloaded and found right.
    checked: BTreeSet<u64>,
}

enum Round {
    Done(Published),
    /// With what went wrong, if something did.
    Again(Option<String>),
}

/// A reply to a POST, or the reason to look at the server and try again.
fn posted(reply: Result<Reply>) -> Result<Result<Reply, String>> {
    match reply {
        Err(error) => Ok(Err(format!("{error:#}"))),
        Ok(reply) if reply.status.is_success() => Ok(Ok(reply)),
        Ok(reply)
            if reply.status.is_server_error() || [409, 422].contains(&reply.status.as_u16()) =>
        {
            Ok(Err(reply.account))
        }
        Ok(reply) => Err(reply.success().err().unwrap_or_else(|| anyhow!("refused"))),
    }
}

impl Job<'_> {
    fn round(&mut self) -> Result<Round> {
        let (drafts, public): (Vec<_>, Vec<_>) =
            self.forge.releases_of(&self.tag)?.into_iter().partition(|release| release.draft);
        if let Some(release) = public.first() {
            self.check_published(release)?;
            self.delete_drafts(&drafts)?;
            self.add_attestations(release)?;
            return Ok(self.done(release, true));
        }
        let mut drafts = drafts.into_iter();
        let draft = match drafts.next() {
            Some(draft) => draft,
            None => {
                self.forge.await_tag(&self.tag)?;
                eprintln!("Making a draft of {}", self.tag);
                match posted(self.forge.write(Method::POST, &["releases"], &self.description))? {
                    Ok(reply) => parse(reply)?,
                    Err(why) => return Ok(Round::Again(Some(why))),
                }
            }
        };
        self.delete_drafts(drafts.as_slice())?;

        let missing = self.prune(&draft)?;
        if missing.is_empty() {
            let mut description = self.description.clone();
            description["draft"] = false.into();
            let path = ["releases", &draft.id.to_string()];
            let release: Release = parse(self.forge.write(Method::PATCH, &path, &description)?)?;
            ensure!(!release.draft, "the server kept {} as a draft", self.tag);
            return Ok(self.done(&release, false));
        }
        for name in missing {
            eprintln!("Uploading {name}");
            if let Err(why) = posted(self.forge.upload(&draft, &name, &self.files[&name]))? {
                return Ok(Round::Again(Some(why)));
            }
        }
        Ok(Round::Again(None))
    }

    fn delete_drafts(&self, drafts: &[Release]) -> Result<()> {
        for draft in drafts {
            eprintln!("Deleting a spare draft of {}", self.tag);
            self.forge.delete(&["releases", &draft.id.to_string()])?;
        }
        Ok(())
    }

    /// Deletes every asset of a draft but one right copy of each file. Returns the files it lacks.
    fn prune(&mut self, draft: &Release) -> Result<BTreeSet<String>> {
        let mut missing: BTreeSet<_> = self.files.keys().cloned().collect();
        let assets = self.forge.assets(draft)?;
        // Gitea allows two assets of one name, and serves either under it. So both must go.
        let names: Vec<_> = assets.iter().map(|asset| asset.name.clone()).collect();
        for asset in &assets {
            let unique = names.iter().filter(|name| **name == asset.name).count() == 1;
            if unique && self.is_right(asset)? {
                missing.remove(&asset.name);
            } else {
                eprintln!(
                    "Deleting {:?} from the draft: it is partial, spare or wrong",
                    asset.name
                );
                self.forge.delete_asset(draft, asset)?;
            }
        }
        Ok(missing)
    }

    fn is_right(&mut self, asset: &super::Asset) -> Result<bool> {
        let Some(ours) = self.files.get(&asset.name) else { return Ok(false) };
        let right = self.checked.contains(&asset.id)
            || asset.is_whole()
                && asset.size == ours.len() as u64
                && self.forge.download(asset, MAX_BYTES)? == *ours;
        if right {
            self.checked.insert(asset.id);
        }
        Ok(right)
    }

    fn check_published(&mut self, release: &Release) -> Result<()> {
        let assets = self.forge.assets(release)?;
        for name in self.files.keys().filter(|name| !Attestation::is_part(name)) {
            let cause = match assets.iter().find(|asset| asset.name == *name) {
                Some(asset) if self.is_right(asset)? => continue,
                Some(_) => "a different",
                None => "no",
            };
            bail!(
                "{} is already published, with {cause} {name}. A published release is never \
                 changed: cut a new version",
                self.tag
            );
        }
        Ok(())
    }

    /// The one change that is made to a published release. It alters nothing that is signed.
    fn add_attestations(&mut self, release: &Release) -> Result<()> {
        let (assets, files) = (self.forge.assets(release)?, self.files);
        for (name, bytes) in files.iter().filter(|(name, _)| Attestation::is_part(name)) {
            let earlier: Vec<_> = assets.iter().filter(|asset| asset.name == *name).collect();
            if let [asset] = earlier[..]
                && self.is_right(asset)?
            {
                continue;
            }
            eprintln!("Adding {name}");
            let added = earlier
                .iter()
                .try_for_each(|asset| self.forge.delete_asset(release, asset))
                .and_then(|()| self.forge.upload(release, name, bytes)?.success());
            added.with_context(|| {
                format!(
                    "cannot add {name}. Run this again; or, if the server allows no change to a \
                     release, commit it and its signature in release/attestations/{}/",
                    self.tag
                )
            })?;
            let assets = self.forge.assets(release)?;
            let asset = assets.iter().find(|asset| asset.name == *name);
            ensure!(
                asset.map(|asset| self.is_right(asset)).transpose()? == Some(true),
                "the server did not keep {name} as it was sent; run this again"
            );
        }
        Ok(())
    }

    fn done(&self, release: &Release, already: bool) -> Round {
        let (url, tag) = (release.html_url.clone(), self.tag.clone());
        Round::Done(Published { url, tag, files: self.files.len(), already })
    }
}

impl fmt::Display for Published {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { url, tag, files, already } = self;
        let state = if *already { "was already published" } else { "is published" };
        writeln!(f, "{tag} {state}, and all {files} files were fetched back and checked:\n{url}")
    }
}
