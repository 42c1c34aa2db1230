//! The `x` script and Makefile.toml.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::fixture::{Run, assert_says, repository};

/// Runs `script` in bash, with the functions of `x` defined.
pub fn with_x(script: &str) -> Command {
    let mut bash = Command::new("bash");
    bash.arg("-c").arg(format!("source ./x\n{script}")).arg("test").current_dir(repository());
    bash
}

#[test]
fn arguments_arrive_whole_and_the_tool_alone_has_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    // `cargo run … -- ARGUMENTS` becomes `sh run … -- ARGUMENTS`.
    for name in ["x", "Makefile.toml", "pins.toml"] {
        fs::copy(repository().join(name), folder.path().join(name)).unwrap();
    }
    fs::write(
        folder.path().join("run"),
        "shift 4; printf '[%s]' \"$@\"; [ \"$2\" != fail ] || exit $3",
    )
    .unwrap();
    symlink("/bin/sh", folder.path().join("cargo")).unwrap();
    let x = |arguments: &[&str]| {
        let mut x = with_x(r#"need_cargo_make; PATH=$1:$PATH FERRIC_NIX=1 bash "$1/x" "${@:2}""#);
        x.arg(folder.path()).args(arguments);
        x
    };
    let odd = ["stats", "--json", "a b", "c;d", "", "${HOME}", "*", "--help"];
    assert_eq!(x(&odd).passes(), odd.map(|word| format!("[{word}]")).concat());
    x(&["stats", "fail", "1"]).fails(&["[fail]"]);
    for code in [1, 3, 4] {
        assert_eq!(
            x(&["oracle", "fail", &code.to_string()]).output().unwrap().status.code(),
            Some(code)
        );
    }
    x(&["nonesuch"]).fails(&["no task `nonesuch`"]);
}

#[test]
fn every_task_needs_only_what_the_script_can_install() {
    let script = r#"for task in $(list_tasks | awk '/^  / { print $1 }'); do
        for need in $(needs_of "$task" --hosts); do want_packages_for "$need"; done; echo "$task"; done"#;
    let tasks = with_x(script).passes();
    let fixed = "dist test images gate bench size profile boot crosscheck match stats ladder oracle verify reproduce release publish";
    for task in fixed.split(' ') {
        assert!(tasks.lines().any(|line| line == task), "there is no task {task}");
    }
}

#[test]
fn tasks_are_listed_under_headings_and_a_flag_may_need_more() {
    assert_says(
        &with_x("list_tasks").passes(),
        &["\n\nThe main jobs\n  dist ", "\n\nMaking a release\n  prepare "],
    );
    let needs = |words| with_x(&format!("needs_of {words} | xargs")).passes();
    assert_eq!(needs("dist --full"), "images stockfish\n");
    assert_eq!(needs("dist --full --hosts"), "images stockfish cross\n");
}

#[test]
fn elsewhere_it_names_what_to_install() {
    let script =
        "has() { false; }; want_packages_for images; want_packages_for stockfish; install_packages";
    with_x(script).env_remove("FERRIC_STOCKFISH").fails(&["install these", "cc65 stockfish"]);
}

/// What `add_apt_components` writes on a machine with these sources. Apt itself is not run.
fn added_source(file: &str, sources: &str, os: &str, indexes: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(file), sources).unwrap();
    let script = format!(
        r#"etc=$1
        os_field() {{ case $1 in {os}) echo noble ;; esac; }}
        as_root() {{ "$@"; }}
        apt-config() {{ echo "parts='$etc/'"; }}
        apt-get() {{ [[ $1 == update ]] || printf '{indexes}' "$etc/{file}"; }}
        add_apt_components"#
    );
    with_x(&script).arg(folder.path()).passes();
    let name = Path::new("ferric").with_extension(Path::new(file).extension().unwrap());
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn the_emulators_component_comes_from_the_machines_own_mirror() {
    let stanzas = "# A comment.\n\nTypes: deb\nURIs: http://security.invalid\nSuites: noble-security\nComponents: main\n\n\
                   Types: deb deb-src\n# Another.\nURIs: http://mirror.invalid\nSuites: noble noble-updates\nComponents: main universe\nSigned-By: /key.gpg\n";
    assert_eq!(
        added_source("u.sources", stanzas, "*CODENAME", r"universe noble x\nmain noble %s:2\n"),
        "\nTypes: deb\nURIs: http://mirror.invalid\nSuites: noble\nComponents: multiverse\nSigned-By: /key.gpg\n"
    );
    let lines = "# A comment.\ndeb [signed-by=/key.gpg] http://mirror.invalid/debian noble main\n";
    let added = added_source("d.list", lines, "VERSION_CODENAME", r"main noble %s:2\n");
    assert_says(&added, &["deb [signed-by=/key.gpg] http://mirror.invalid/debian noble contrib\n"]);
}
