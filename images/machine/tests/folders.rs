//! The descriptions against the folders of this checkout.

use std::fs;
use std::path::PathBuf;

use ferric_machine::Description;

fn folder(id: &str) -> PathBuf {
    ["../../frontends", id].iter().collect()
}

#[test]
fn every_folder_with_a_memory_map_is_described() {
    let names = fs::read_dir(folder("")).unwrap().map(|it| it.unwrap().file_name());
    let mut mapped: Vec<_> = (names.map(|name| name.into_string().unwrap()))
        .filter(|name| name != "sim" && folder(name).join("link.cfg").exists())
        .collect();
    let mut described: Vec<_> = Description::all().iter().map(|it| it.id.clone()).collect();
    mapped.sort();
    described.sort();
    assert_eq!(mapped, described, "write the missing machine.toml, then `touch Cargo.lock`");
}

#[test]
fn every_assembly_file_is_listed() {
    for machine in Description::all() {
        let names = fs::read_dir(folder(&machine.id)).unwrap().map(|it| it.unwrap().file_name());
        for name in names.map(|name| name.into_string().unwrap()).filter(|it| it.ends_with(".s")) {
            assert!(machine.assembly.contains(&name), "{}'s `assembly` lacks {name}", machine.id);
        }
    }
}

#[test]
fn every_game_takes_its_speed_from_its_description() {
    for machine in Description::all() {
        let source = fs::read_to_string(folder(&machine.id).join("src/lib.rs")).unwrap();
        let line = r#"const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");"#;
        assert!(source.contains(line), "frontends/{}/src/lib.rs should say: {line}", machine.id);
    }
}
