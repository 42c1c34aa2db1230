//! The before-and-after tests in `tests/passes`.
//!
//! `PASS.ll` and `PASS-CASE.ll` hold a module, and then sections headed `;;; FUNCTION after PASS`,
//! each with that dump as comments. `FERRIC_BLESS=1` writes the present dumps into the files.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::pass::Pass;
use crate::{Options, dump};

const HEADING: &str = ";;; ";

fn files() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes");
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn pass_of(file: &Path) -> &str {
    file.file_name().unwrap().to_str().unwrap().split(['-', '.']).next().unwrap()
}

/// The file as today's passes would have it.
fn renewed(text: &str, own_pass: &str) -> String {
    let module = &text[..text.find(HEADING).expect("an example has a section")];
    let options = Options { checked: module.contains("; checked"), ..Options::default() };
    let (mut out, mut previous, mut shown) = (module.to_owned(), String::new(), false);
    for heading in text.lines().filter_map(|line| line.strip_prefix(HEADING)) {
        let (function, pass) = heading.split_once(" after ").expect("FUNCTION after PASS");
        let dumped = dump(module, &options, function, pass).unwrap_or_else(|e| panic!("{e}"));
        assert!(!dumped.contains("cannot lower"), "{dumped}");
        writeln!(out, "{HEADING}{heading}").unwrap();
        dumped.lines().for_each(|line| writeln!(out, "; {line}").unwrap());
        shown |= pass == own_pass && dumped != previous;
        previous = dumped;
    }
    assert!(shown, "the example of `{own_pass}` does not show it doing anything");
    out
}

#[test]
fn each_pass_does_what_its_examples_show() {
    let mut stale = String::new();
    for file in files() {
        let text = fs::read_to_string(&file).unwrap();
        let renewed = renewed(&text, pass_of(&file));
        if std::env::var_os("FERRIC_BLESS").is_some() {
            fs::write(&file, renewed).unwrap();
        } else if renewed != text {
            writeln!(stale, "{} would now be:\n{renewed}", file.display()).unwrap();
        }
    }
    assert!(stale.is_empty(), "{stale}If that is right, run this test with FERRIC_BLESS=1.");
}

#[test]
fn each_pass_has_an_example() {
    let files = files();
    for pass in Pass::ALL.map(Pass::name) {
        assert!(files.iter().any(|file| pass_of(file) == pass), "write tests/passes/{pass}.ll");
    }
}

#[test]
fn a_bad_name_gets_the_choices() {
    let ir = "define void @ferric_main() {\nret void\n}";
    let error = |function, pass| dump(ir, &Options::default(), function, pass).unwrap_err();
    assert!(error("main", "splat").to_string().contains("pointers, split, sweep"));
    assert!(error("mane", "split").to_string().contains("\n  ferric_main\n"));
    assert!(error("multiply8", "split").to_string().contains("is never called"));
}

#[test]
fn a_verifier_stops_the_lowering_and_the_dump_shows_why() {
    let ir = "@in = global i8 0
        define i16 @ferric_main() {
          %byte = load i8, ptr @in
          %sum = add i16 %byte, 1
          ret i16 %sum
        }";
    let error = crate::lower(ir, &Options::default()).unwrap_err().to_string();
    assert!(error.contains("after `parse`") && error.contains("has 8 bits"), "{error}");
    let dumped = dump(ir, &Options::default(), "main", "parse").unwrap();
    assert!(dumped.contains("add v0, 1") && dumped.contains(&error), "{dumped}");
}
