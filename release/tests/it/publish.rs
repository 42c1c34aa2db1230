//! `publish`, against a GitHub that goes wrong.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use crate::fixture::{Project, Run, assert_says};
use crate::github::{Fault, Github, Release, TOKEN};

fn publish(project: &Project, github: &Github) -> Command {
    let mut publish = project.tool(&["publish", "--to", &github.url()]);
    publish.env("FERRIC_TOKEN", TOKEN);
    publish
}

#[track_caller]
fn assert_one_complete_release(project: &Project, github: &Github) {
    let state = github.state();
    let ours: Vec<&Release> =
        state.releases.iter().filter(|release| release.tag == "v1.0.0").collect();
    assert!(
        ours.len() == 1 && !ours[0].draft && !state.made_public.is_empty(),
        "{:#?}",
        state.requests
    );
    let dist = project.dist();
    for release in state.made_public.iter().chain(ours) {
        let whole = release.assets.iter().filter(|asset| asset.state == "uploaded");
        let files: BTreeMap<_, _> =
            whole.map(|asset| (asset.name.clone(), asset.bytes.clone())).collect();
        assert!(files == dist && release.assets.len() == dist.len(), "{:#?}", state.requests);
    }
    assert_eq!(state.offences, [""; 0]);
}

#[test]
fn one_run_survives_each_fault() {
    let project = Project::released();
    for fault in [
        ("POST /api", Fault::BadGateway),
        ("name=games.zip", Fault::BadGateway),
        ("GET /stored", Fault::BadGateway),
        ("PATCH", Fault::BadGateway),
        ("name=games.zip", Fault::NameTaken),
        ("name=games.zip", Fault::Corrupt),
        ("name=games.zip", Fault::RateLimit),
        ("releases?", Fault::RateLimit),
    ] {
        let github = Github::start(&project.head());
        github.state().faults.push(fault);
        publish(&project, &github).passes();
        assert!(github.state().faults.is_empty(), "{} never struck", fault.0);
        assert_one_complete_release(&project, &github);
    }
}

#[test]
fn a_server_that_stays_down_ends_the_run_and_the_next_run_finishes() {
    let project = Project::released();
    let github = Github::start(&project.head());
    github.state().faults = vec![("name=games.zip", Fault::BadGateway); 50];
    publish(&project, &github).fails(&["502", "Run this again"]);
    assert_eq!(github.state().made_public, []);
    github.state().faults.clear();
    publish(&project, &github).passes();
    assert_one_complete_release(&project, &github);
}

#[test]
fn drafts_and_assets_are_found_on_a_second_page() {
    let project = Project::released();
    let github = Github::start(&project.head());
    let mut state = github.state();
    let draft = state.add_release("v1.0.0", true);
    state.add_release("v1.0.0", true);
    for number in 0..101 {
        state.add_release(&format!("v0.0.{number}"), false);
        state.add_asset(draft, &format!("old-{number}"), Vec::new(), "uploaded");
    }
    state.add_asset(draft, "games.zip", Vec::new(), "starter");
    drop(state);
    publish(&project, &github).passes();
    assert_one_complete_release(&project, &github);
    let releases = &github.state().releases;
    assert_eq!((releases[0].id, releases.len()), (1, 102));
}

#[test]
fn a_kill_at_any_step_is_mended_by_the_next_run() {
    let project = Project::released();
    let github = Github::start(&project.head());
    let url = publish(&project, &github).json()["url"].as_str().unwrap().to_owned();
    let steps = github.state().requests.clone();
    assert_eq!(project.tool(&["verify", &url]).json()["version"], "1.0.0");

    // A request that only reads leaves what the one before it left.
    let writes = steps.iter().enumerate().filter(|(_, request)| !request.starts_with("GET"));
    let writes: Vec<_> = writes.map(|(index, _)| index + 1).collect();
    assert_eq!(writes.len(), project.dist().len() + 2);
    for step in [1, steps.len() - 1].into_iter().chain(writes) {
        let github = Github::start(&project.head());
        // The lock holds the server still until it knows whom to kill.
        let mut state = github.state();
        let url = format!("{}/o/r", state.site);
        let mut first = project.tool(&["publish", "--to", &url]);
        let mut child = first.env("FERRIC_TOKEN", TOKEN).stderr(Stdio::piped()).spawn().unwrap();
        let mut progress = child.stderr.take().unwrap();
        state.victim = Some((step, child));
        drop(state);
        std::io::copy(&mut progress, &mut std::io::sink()).unwrap();
        let (_, mut child) = github.state().victim.take().unwrap();
        assert_eq!(child.wait().unwrap().code(), None, "it was killed at step {step}");
        publish(&project, &github).passes();
        assert_one_complete_release(&project, &github);
    }
}

#[test]
fn a_published_release_is_never_changed() {
    let project = Project::released();
    let github = Github::start(&project.head());
    publish(&project, &github).passes();
    assert_says(&publish(&project, &github).passes(), &["was already published"]);
    github.state().releases[0].assets[2].bytes[0] ^= 1;
    let before = github.state().releases.clone();
    publish(&project, &github).fails(&["already published, with a different ferric-aarch64"]);
    assert!(github.state().releases == before);
}

#[test]
fn refusals_name_the_cause_and_never_the_token() {
    let project = Project::released();
    let github = Github::start("0000");
    publish(&project, &github).fails(&["was built from"]);
    github.state().tags.clear();
    publish(&project, &github).fails(&["git push REMOTE v1.0.0"]);
    publish(&project, &github).env_remove("FERRIC_TOKEN").fails(&["set FERRIC_TOKEN"]);
    project.tool(&["publish"]).fails(&["--to"]);

    let quoted =
        publish(&project, &github).env("FERRIC_TOKEN", "wrong-secret").fails(&["401", "<token>"]);
    let in_url = github.url().replace("//", "//me:wrong-secret@");
    let in_url = project.tool(&["publish", "--to", &in_url]).fails(&["out of the URL"]);
    assert!(!(quoted + &in_url).contains("wrong-secret"));

    project.tool(&["dist"]).passes();
    publish(&project, &github).fails(&["not signed"]);
    assert_eq!(github.state().releases, []);
}
