//! Where a build comes from: which repository and commit, and whether a workflow ran it.

use std::env;

use anyhow::Result;
use reqwest::Url;

use crate::checkout::Checkout;
use crate::format::SOURCE;
use crate::format::statement::{Origin, Workflow};

/// `repository` is what the user named, if anything.
pub fn observe(checkout: &Checkout, repository: Option<&Url>) -> Result<Origin> {
    let workflow = workflow();
    let repository = match (repository, &workflow) {
        (Some(url), _) => web_address(url.as_str()),
        (None, Some((repository, _))) => Some(repository.clone()),
        (None, None) => remote(checkout)?,
    };
    let workflow = workflow.map(|(_, workflow)| workflow);
    Ok(Origin { repository, commit: clean_commit(checkout)?, workflow })
}

/// The repository and the run, in GitHub's Actions or in Gitea's or Forgejo's, which copy them.
fn workflow() -> Option<(String, Workflow)> {
    let variable = |name| env::var(format!("GITHUB_{name}")).ok().filter(|value| !value.is_empty());
    variable("ACTIONS").filter(|value| value == "true")?;
    let server = variable("SERVER_URL")?;
    let repository = format!("{server}/{}", variable("REPOSITORY")?);
    let file =
        variable("WORKFLOW_REF").map_or(repository.clone(), |file| format!("{server}/{file}"));
    let run = format!("{repository}/actions/runs/{}", variable("RUN_ID")?);
    Some((repository, Workflow { file, run }))
}

/// `origin`, or else the first remote that is on a server.
fn remote(checkout: &Checkout) -> Result<Option<String>> {
    if !checkout.has_git() {
        return Ok(None);
    }
    let listed = checkout.git(&["remote", "--verbose"])?;
    let mut remotes: Vec<_> = listed.lines().filter_map(|line| line.split_once('\t')).collect();
    remotes.sort_by_key(|&(name, _)| name != "origin");
    Ok(remotes.iter().find_map(|(_, rest)| web_address(rest.rsplit_once(' ')?.0)))
}

/// A remote as a browser would name it, with no user or password. `None` for a local path.
fn web_address(remote: &str) -> Option<String> {
    let is_scp = !remote.contains("://") && remote.split(':').next()?.contains('@');
    let text =
        if is_scp { format!("ssh://{}", remote.replacen(':', "/", 1)) } else { remote.into() };
    let url = Url::parse(&text).ok()?;
    let server = match url.scheme() {
        "http" | "https" => url.origin().ascii_serialization(),
        "ssh" | "git" => format!("https://{}", url.host_str()?),
        _ => return None,
    };
    Some(server + url.path().trim_end_matches('/').trim_end_matches(".git"))
}

/// The commit that is being built, unless the tree differs from it.
fn clean_commit(checkout: &Checkout) -> Result<Option<String>> {
    if !checkout.has_git() {
        return Ok(None);
    }
    let changes = checkout.git(&["status", "--porcelain"])?;
    for name in changes.lines().filter_map(|line| line.strip_prefix("?? ")) {
        eprintln!("warning: git does not track {name}, so {SOURCE} will not hold it");
    }
    changes.is_empty().then(|| checkout.git(&["rev-parse", "HEAD"])).transpose()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_remote_gives_away_no_password_and_no_path_of_this_machine() {
        for remote in [
            "https://me:secret@forge.example/o/r.git?token=secret",
            "git@forge.example:o/r.git",
            "ssh://git@forge.example:2222/o/r/",
        ] {
            assert_eq!(super::web_address(remote).unwrap(), "https://forge.example/o/r");
        }
        for remote in ["/home/me/ferric", "../ferric", "file:///home/me/ferric", r"C:\ferric"] {
            assert_eq!(super::web_address(remote), None);
        }
    }
}
