//! Fetches a release from wherever the user says it is. No token is ever sent.

use anyhow::{Context, Result, ensure};
use reqwest::{Method, Url};

use super::http::{Http, parse_url};
use super::{Forge, join};
use crate::format::sign::signature_name;
use crate::format::statement::Attestation;
use crate::format::{
    self, Files, MAX_BYTES, MAX_FILES, NOTES, PROVENANCE, PUBLIC_KEY, SUMS, check_name, spend, sums,
};

pub fn is_url(place: &str) -> bool {
    place.contains("://")
}

/// `place` is the page of a release on a forge, or a folder on a web server.
pub fn fetch(place: &str) -> Result<Files> {
    let mut url = parse_url(place)?;
    url.set_query(None);
    url.set_fragment(None);
    match release_page(&url) {
        Some((repository, tag)) => from_forge(&repository, tag.as_deref()),
        None => from_web_folder(&url),
    }
}

/// The repository and the tag in a forge's address for a release. No tag means the latest.
fn release_page(url: &Url) -> Option<(Url, Option<String>)> {
    let path: Vec<_> = url.path().split('/').filter(|part| !part.is_empty()).collect();
    let (repository, tag) = match &path[..] {
        [repository @ .., "releases", "latest"]
        | [repository @ .., "releases", "latest", "download"]
        | [repository @ .., "releases", "download", "latest"] => (repository, None),
        [repository @ .., "releases", "tag" | "download", tag] => (repository, Some(*tag)),
        _ => return None,
    };
    (repository.len() >= 2).then_some(())?;
    Some((join(&url.join("/").ok()?, repository), tag.map(str::to_owned)))
}

fn from_forge(repository: &Url, tag: Option<&str>) -> Result<Files> {
    let forge = Forge::open(repository, None, None)?;
    let release = forge.published(tag)?;
    let assets = forge.assets(&release)?;
    ensure!(assets.len() <= MAX_FILES, "oversized: the release has over {MAX_FILES} files");
    let (mut files, mut budget) = (Files::new(), MAX_BYTES);
    for asset in &assets {
        let name = &asset.name;
        check_name(name)?;
        let bytes =
            forge.download(asset, budget).with_context(|| format!("cannot fetch {name}"))?;
        spend(bytes.len() as u64, &mut budget)?;
        ensure!(files.insert(name.clone(), bytes).is_none(), "{name} is in the release twice");
    }
    // Strangers send attestations here, and a server may allow no change to a release.
    let sent = forge.folder(&["release", "attestations", &release.tag_name])?;
    ensure!(sent.len() <= MAX_FILES, "oversized: there are over {MAX_FILES} attestations");
    let sent: Vec<_> = sent
        .into_iter()
        .filter(|(name, _)| Attestation::is_part(name) && !files.contains_key(name))
        .collect();
    for (name, url) in sent {
        check_name(&name)?;
        let bytes = forge.http.send_within(forge.request(Method::GET, url)?, budget)?.success()?;
        spend(bytes.len() as u64, &mut budget)?;
        files.insert(name, bytes);
    }
    // Otherwise an old release, rightly signed, could pass for a new one.
    if let Ok(manifest) = format::manifest::Manifest::read(&files) {
        let (tag, held) = (&release.tag_name, manifest.tag());
        ensure!(*tag == held, "the release tagged {tag:?} holds the files of {held}");
    }
    Ok(files)
}

fn from_web_folder(folder: &Url) -> Result<Files> {
    eprintln!("A web folder cannot be listed, so extra files and attestations are not seen.");
    let (http, mut budget) = (Http::new(None)?, MAX_BYTES);
    let mut fetch = |name: &str| -> Result<Option<Vec<u8>>> {
        let reply = http.send_within(http.request(Method::GET, join(folder, &[name]))?, budget)?;
        if reply.status == 404 {
            return Ok(None);
        }
        spend(reply.body.len() as u64, &mut budget)?;
        reply.success().map(Some)
    };
    let listed = fetch(SUMS)?.with_context(|| {
        format!("{SUMS} is missing from {folder}; name a release's page, …/releases/tag/vX.Y.Z")
    })?;
    let mut names: Vec<_> = sums::parse(&listed)?.into_keys().collect();
    ensure!(names.len() <= MAX_FILES, "oversized: {SUMS} lists over {MAX_FILES} files");
    names.extend([PROVENANCE, NOTES, PUBLIC_KEY].map(str::to_owned));
    names.extend([SUMS, PROVENANCE].map(signature_name));
    let mut files = Files::from([(SUMS.to_owned(), listed)]);
    for name in names {
        if let Some(bytes) = fetch(&name)? {
            files.insert(name, bytes);
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn release_pages_are_told_from_folders() {
        let page = |path| {
            let url = Url::parse("https://forge.example").unwrap().join(path).unwrap();
            release_page(&url).map(|(repository, tag)| (repository.path().to_owned(), tag))
        };
        assert_eq!(page("/o/r/releases/tag/v1.0.0/"), Some(("/o/r".into(), Some("v1.0.0".into()))));
        assert_eq!(page("/git/o/r/releases/latest"), Some(("/git/o/r".into(), None)));
        assert_eq!(page("/releases/latest"), None);
        assert_eq!(page("/ferric/dist/"), None);
    }
}
