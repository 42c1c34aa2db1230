//! The release API of GitHub, and of Gitea or Forgejo. All their differences are in this file.

pub mod download;
mod http;
pub mod publish;

use anyhow::{Context, Result, bail, ensure};
use reqwest::blocking::RequestBuilder;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Method, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use http::parse_url;
use http::{Http, Reply};

pub const TOKEN_VARIABLE: &str = "FERRIC_TOKEN";
const MAX_PAGES: u32 = 200;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    Github,
    #[value(alias = "forgejo")]
    Gitea,
}

/// One repository on a server.
struct Forge {
    http: Http,
    kind: Kind,
    /// `…/repos/OWNER/NAME`.
    api: Url,
    /// `…/OWNER/NAME`, as a browser sees it.
    web: Url,
}

#[derive(Deserialize)]
struct Release {
    id: u64,
    tag_name: String,
    draft: bool,
    html_url: String,
    upload_url: Option<String>,
}

#[derive(Deserialize)]
struct Asset {
    id: u64,
    name: String,
    size: u64,
    /// GitHub's: anything but `uploaded` is the stump of a failed upload.
    state: Option<String>,
    browser_download_url: String,
}

impl Asset {
    fn is_whole(&self) -> bool {
        self.state.as_deref().is_none_or(|state| state == "uploaded")
    }
}

/// `base` with more path segments, each of which is escaped.
fn join(base: &Url, segments: &[&str]) -> Url {
    let mut url = base.clone();
    url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().extend(segments);
    url
}

fn parse<T: DeserializeOwned>(reply: Reply) -> Result<T> {
    let account = reply.account.clone();
    serde_json::from_slice(&reply.success()?)
        .with_context(|| format!("{account}, but not the JSON of a release API"))
}

impl Forge {
    /// `repository` is its web address: `https://HOST[/PREFIX]/OWNER/NAME`.
    fn open(repository: &Url, kind: Option<Kind>, token: Option<String>) -> Result<Self> {
        let path: Vec<_> = repository.path().split('/').filter(|part| !part.is_empty()).collect();
        let [prefix @ .., owner, name] = &path[..] else {
            bail!("{repository} names no repository; give it as https://HOST/OWNER/NAME");
        };
        let server = join(&repository.join("/")?, prefix);
        let (kind, api) = if server.as_str() == "https://github.com/" {
            (Kind::Github, Url::parse("https://api.github.com")?)
        } else {
            let kind = kind.map_or_else(|| Self::detect(&server), Ok)?;
            (kind, join(&server, &["api", if kind == Kind::Gitea { "v1" } else { "v3" }]))
        };
        let name = name.trim_end_matches(".git");
        let (api, web) = (join(&api, &["repos", owner, name]), join(&server, &[owner, name]));
        Ok(Self { http: Http::new(token)?, kind, api, web })
    }

    /// Gitea answers this address, if only to ask for a sign-in. GitHub Enterprise lacks it.
    fn detect(server: &Url) -> Result<Kind> {
        let http = Http::new(None)?;
        let reply =
            http.send(http.request(Method::GET, join(server, &["api", "v1", "version"]))?)?;
        Ok(if [200, 401, 403].contains(&reply.status.as_u16()) {
            Kind::Gitea
        } else {
            Kind::Github
        })
    }

    fn request(&self, method: Method, url: Url) -> Result<RequestBuilder> {
        let request = self.http.request(method, url)?;
        Ok(match self.kind {
            Kind::Github => request.header("X-GitHub-Api-Version", "2022-11-28"),
            Kind::Gitea => request,
        })
    }

    fn get(&self, url: Url) -> Result<Reply> {
        self.http.send(self.request(Method::GET, url)?.header(ACCEPT, "application/json"))
    }

    fn write(&self, method: Method, path: &[&str], body: &Value) -> Result<Reply> {
        let request = self.request(method, join(&self.api, path))?;
        self.http.send(request.header(CONTENT_TYPE, "application/json").body(body.to_string()))
    }

    fn delete(&self, path: &[&str]) -> Result<()> {
        let reply = self.http.send(self.request(Method::DELETE, join(&self.api, path))?)?;
        // An earlier attempt may have done it and lost the answer.
        if reply.status != 404 {
            reply.success()?;
        }
        Ok(())
    }

    /// Reads until a page is empty, since a server may cap pages below the size asked for.
    fn list<T: DeserializeOwned>(&self, path: &[&str]) -> Result<Vec<T>> {
        let size = if self.kind == Kind::Github { "per_page=100" } else { "limit=50" };
        let (mut url, mut items) = (join(&self.api, path), Vec::new());
        for page in 1..=MAX_PAGES {
            url.set_query(Some(&format!("{size}&page={page}")));
            let more: Vec<T> = parse(self.get(url.clone())?)?;
            if more.is_empty() {
                return Ok(items);
            }
            items.extend(more);
        }
        bail!("{url} goes on past {MAX_PAGES} pages")
    }

    /// Drafts included, oldest first. GitHub shows a draft only in the list.
    fn releases_of(&self, tag: &str) -> Result<Vec<Release>> {
        let mut releases: Vec<Release> = self.list(&["releases"])?;
        releases.retain(|release| release.tag_name == tag);
        releases.sort_by_key(|release| release.id);
        releases.dedup_by_key(|release| release.id);
        Ok(releases)
    }

    /// The published release of `tag`, or the latest.
    fn published(&self, tag: Option<&str>) -> Result<Release> {
        let path = tag.map_or(vec!["releases", "latest"], |tag| vec!["releases", "tags", tag]);
        let reply = self.get(join(&self.api, &path))?;
        ensure!(reply.status != 404, "there is no such public release ({})", reply.account);
        parse(reply)
    }

    /// The commit that the server's `tag` points to, if it has that tag.
    fn commit_of(&self, tag: &str) -> Result<Option<String>> {
        let (path, pointer) = match self.kind {
            Kind::Github => (vec!["commits", "tags", tag], "/sha"),
            Kind::Gitea => (vec!["tags", tag], "/commit/sha"),
        };
        let reply = self.get(join(&self.api, &path))?;
        // GitHub answers 409 for an empty repository, and 422 for a name that it does not know.
        if [404, 409, 422].contains(&reply.status.as_u16()) {
            return Ok(None);
        }
        Ok(parse::<Value>(reply)?.pointer(pointer).and_then(Value::as_str).map(str::to_owned))
    }

    /// Whether the repository has a branch. Until it has, Gitea fails to make a release.
    fn has_branch(&self) -> Result<bool> {
        if self.kind == Kind::Github {
            return Ok(true);
        }
        // Git's own list, since the API's lags behind a push.
        let mut url = join(&self.web, &["info", "refs"]);
        url.set_query(Some("service=git-upload-pack"));
        let reply = self.get(url)?;
        Ok(reply.status != 200 || String::from_utf8_lossy(&reply.body).contains(" refs/heads/"))
    }

    /// The files of a folder on the default branch, each with its address. None if there is none.
    fn folder(&self, path: &[&str]) -> Result<Vec<(String, Url)>> {
        #[derive(Deserialize)]
        struct Entry {
            name: String,
            download_url: Option<String>,
        }
        let reply = self.get(join(&join(&self.api, &["contents"]), path))?;
        if reply.status == 404 {
            return Ok(Vec::new());
        }
        let file =
            |Entry { name, download_url }| Some(parse_url(&download_url?).map(|url| (name, url)));
        parse::<Vec<Entry>>(reply)?.into_iter().filter_map(file).collect()
    }

    /// Gitea digests a pushed tag in the background, and then makes any draft of it public. The
    /// tag's page appears when that is over. A private repository never shows it, and is given
    /// the whole wait.
    fn await_tag(&self, tag: &str) -> Result<()> {
        let page = join(&self.web, &["releases", "tag", tag]);
        for second in 0..30 {
            if self.kind == Kind::Github || self.get(page.clone())?.status == 200 {
                break;
            }
            if second == 0 {
                eprintln!("Waiting for the server to take in {tag}");
            }
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        Ok(())
    }

    fn assets(&self, release: &Release) -> Result<Vec<Asset>> {
        let path = ["releases", &release.id.to_string(), "assets"];
        match self.kind {
            Kind::Github => self.list(&path),
            // Gitea gives the whole list on every page.
            Kind::Gitea => parse(self.get(join(&self.api, &path))?),
        }
    }

    fn upload(&self, release: &Release, name: &str, bytes: &[u8]) -> Result<Reply> {
        let mut url = match (self.kind, &release.upload_url) {
            (Kind::Github, Some(template)) => {
                parse_url(template.split('{').next().unwrap_or(template))?
            }
            _ => join(&self.api, &["releases", &release.id.to_string(), "assets"]),
        };
        url.query_pairs_mut().append_pair("name", name);
        let request = self.request(Method::POST, url)?;
        self.http.send(match self.kind {
            Kind::Github => {
                request.header(CONTENT_TYPE, "application/octet-stream").body(bytes.to_vec())
            }
            // A form, which old Giteas insist on. No file holds its own hash, so that is the boundary.
            Kind::Gitea => {
                let boundary = crate::format::sha256(bytes);
                let head = format!(
                    "--{boundary}\r\nContent-Disposition: form-data; name=\"attachment\"; \
                     filename=\"{name}\"\r\nContent-Type: application/octet-stream\r\n\r\n"
                );
                let tail = format!("\r\n--{boundary}--\r\n");
                request
                    .header(CONTENT_TYPE, format!("multipart/form-data; boundary={boundary}"))
                    .body([head.as_bytes(), bytes, tail.as_bytes()].concat())
            }
        })
    }

    fn delete_asset(&self, release: &Release, asset: &Asset) -> Result<()> {
        let (release, asset) = (release.id.to_string(), asset.id.to_string());
        match self.kind {
            Kind::Github => self.delete(&["releases", "assets", &asset]),
            Kind::Gitea => self.delete(&["releases", &release, "assets", &asset]),
        }
    }

    fn download(&self, asset: &Asset, limit: u64) -> Result<Vec<u8>> {
        let url = if self.kind == Kind::Github && self.http.has_token() {
            join(&self.api, &["releases", "assets", &asset.id.to_string()])
        } else {
            // This address costs a visitor none of GitHub's sixty API calls an hour.
            parse_url(&asset.browser_download_url)?
        };
        let request = self.request(Method::GET, url)?.header(ACCEPT, "application/octet-stream");
        self.http.send_within(request, limit)?.success()
    }
}
