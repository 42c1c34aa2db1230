//! The release key: its home, and how it changes.

use crate::fixture::{Project, Run, assert_says};

#[test]
fn a_key_hands_over_to_its_successor_unless_it_is_lost() {
    let project = Project::ready();
    let stranger = project.make_key("stranger");
    project
        .tool(&["release", "1.0.0", "--dry-run", "--key"])
        .arg(&stranger)
        .fails(&["not the release key"]);
    project
        .tool(&["new-key", "../second.key", "--key"])
        .arg(&stranger)
        .fails(&["must sign its successor"]);
    project.tool(&["new-key", "../maintainer.key"]).fails(&["has been the release key"]);

    project.tool(&["new-key", "../second.key"]).passes();
    project.tool(&["new-key", "../third.key", "--key", "../second.key"]).passes();
    project
        .command("minisign", &["-Vm", "release/keys/2.pub", "-p", "release/keys/1.pub"])
        .passes();
    project.commit();
    project
        .tool(&["release", "1.0.0"])
        .fails(&["not the release key, which is release/keys/3.pub"]);
    project.tool(&["release", "1.0.0", "--key", "../third.key"]).passes();
    let verify = |place, key| project.tool(&["verify", place, "--public-key", key]);
    for place in ["dist", "dist/ferric-c64.d64"] {
        assert_says(&verify(place, "../maintainer.pub").passes(), &["has handed over"]);
        verify(place, "../stranger.pub").fails(&["not key"]);
    }

    project.tool(&["new-key", "../fourth.key", "--lost"]).passes();
    project.commit();
    project.prepare("1.0.1");
    project.tool(&["release", "1.0.1", "--key", "../fourth.key"]).passes();
    verify("dist", "release/keys/3.pub").fails(&["not key"]);
    verify("dist", "release/keys/4.pub").passes();
}
