//! In-toto statements: the provenance of a build, and a stranger's attestation of it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::sums::Sums;
use super::{Files, from_json, sha256};

const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";

pub trait Predicate: Serialize + DeserializeOwned {
    const TYPE: &str;
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Statement<P> {
    #[serde(rename = "_type")]
    kind: String,
    subject: Vec<Resource>,
    predicate_type: String,
    pub predicate: P,
}

impl<P: Predicate> Statement<P> {
    pub fn new(subject: Vec<Resource>, predicate: P) -> Self {
        Self { kind: STATEMENT_TYPE.into(), subject, predicate_type: P::TYPE.into(), predicate }
    }

    pub fn read(files: &Files, name: &str) -> Result<Self> {
        let statement: Self = from_json(files, name)?;
        ensure!(
            statement.kind == STATEMENT_TYPE && statement.predicate_type == P::TYPE,
            "{name} is not a statement of type {}; use a newer ferric-release",
            P::TYPE
        );
        Ok(statement)
    }

    pub fn subjects(&self) -> Sums {
        sums_of(&self.subject)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Resource {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    uri: Option<String>,
    digest: BTreeMap<String, String>,
}

impl Resource {
    pub fn file(name: &str, bytes: &[u8]) -> Self {
        let digest = BTreeMap::from([("sha256".into(), sha256(bytes))]);
        Self { name: name.into(), uri: None, digest }
    }
}

fn sums_of(resources: &[Resource]) -> Sums {
    let hash = |resource: &Resource| resource.digest.get("sha256").cloned().unwrap_or_default();
    resources.iter().map(|resource| (resource.name.clone(), hash(resource))).collect()
}

/// What each tool and the system said of themselves, by name.
pub type Observed = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    build_definition: BuildDefinition,
    run_details: RunDetails,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct BuildDefinition {
    build_type: String,
    external_parameters: BTreeMap<String, String>,
    internal_parameters: Observed,
    resolved_dependencies: Vec<Resource>,
}

#[derive(Serialize, Deserialize)]
struct RunDetails {
    builder: Builder,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    metadata: Option<Metadata>,
    byproducts: Vec<Resource>,
}

#[derive(Serialize, Deserialize)]
struct Builder {
    id: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    invocation_id: String,
}

/// Where a build says that it comes from.
#[derive(Default, Serialize)]
pub struct Origin {
    pub repository: Option<String>,
    /// Known only for a build from a clean clone.
    pub commit: Option<String>,
    /// `None` for a build on somebody's own computer.
    pub workflow: Option<Workflow>,
}

#[derive(Serialize)]
pub struct Workflow {
    /// The addresses of its file, and of this run.
    pub file: String,
    pub run: String,
}

impl Predicate for Provenance {
    const TYPE: &str = "https://slsa.dev/provenance/v1";
}

impl Provenance {
    pub fn new(ladder: &str, observed: Observed, origin: Origin) -> Self {
        let Origin { repository, commit, workflow } = origin;
        let source = commit.map(|commit| Resource {
            name: "source".into(),
            uri: repository.as_ref().map(|repository| format!("git+{repository}")),
            digest: BTreeMap::from([("gitCommit".into(), commit)]),
        });
        let runner = if workflow.is_some() { "workflow" } else { "local" };
        let parameters = [("ladder", ladder), ("runner", runner)].into_iter();
        let parameters = parameters.chain(repository.as_deref().map(|url| ("repository", url)));
        let (file, run) = workflow.map(|Workflow { file, run }| (file, run)).unzip();
        Self {
            build_definition: BuildDefinition {
                build_type: "urn:ferric:dist:1".into(),
                external_parameters: parameters
                    .map(|(key, value)| (key.into(), value.into()))
                    .collect(),
                internal_parameters: observed,
                resolved_dependencies: source.into_iter().collect(),
            },
            run_details: RunDetails {
                builder: Builder { id: file.unwrap_or("urn:ferric:ferric-release".into()) },
                metadata: run.map(|invocation_id| Metadata { invocation_id }),
                byproducts: Vec::new(),
            },
        }
    }

    pub fn origin(&self) -> Origin {
        let RunDetails { builder, metadata, .. } = &self.run_details;
        let workflow = |metadata: &Metadata| Workflow {
            file: builder.id.clone(),
            run: metadata.invocation_id.clone(),
        };
        Origin {
            repository: self.build_definition.external_parameters.get("repository").cloned(),
            commit: self.commit().cloned(),
            workflow: metadata.as_ref().map(workflow),
        }
    }

    pub fn observed(&self) -> &Observed {
        &self.build_definition.internal_parameters
    }

    /// Known only for a build from a clean clone.
    pub fn commit(&self) -> Option<&String> {
        let sources = &self.build_definition.resolved_dependencies;
        sources.iter().find_map(|source| source.digest.get("gitCommit"))
    }

    /// Files outside the sums that this statement vouches for.
    pub fn byproducts(&self) -> Sums {
        sums_of(&self.run_details.byproducts)
    }

    pub fn add_byproduct(&mut self, name: &str, bytes: &[u8]) {
        self.run_details.byproducts.push(Resource::file(name, bytes));
    }
}

/// "I rebuilt this release, and got the same portable files." Its subject is the manifest.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attestation {
    /// The key that signs this statement.
    pub public_key: String,
    /// How many games were replayed, if not all.
    pub sampled_games: Option<u32>,
    pub observed: Observed,
}

impl Predicate for Attestation {
    const TYPE: &str = "urn:ferric:reproduction:1";
}

impl Attestation {
    pub fn file_name(key_id: &str) -> String {
        format!("attestation-{key_id}.json")
    }

    /// Whether `name` is an attestation or its signature.
    pub fn is_part(name: &str) -> bool {
        Self::is_file_name(name.strip_suffix(".minisig").unwrap_or(name))
    }

    pub fn is_file_name(name: &str) -> bool {
        name.starts_with("attestation-") && name.ends_with(".json")
    }
}
