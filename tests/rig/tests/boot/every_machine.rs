//! What is asked of every machine. `build.rs` lists them, from their descriptions.

use std::fs;
use std::ops::RangeInclusive;
use std::process::Command;

use ferric_build::{Machine, Workspace};
use ferric_disk::store::Store;
use ferric_game::host::Session;
use ferric_game::probe::{FROM, MESSAGE, OVER, PHASE, PLIES, TO, WAITING};
use ferric_machine::Description;
use ferric_rig::boot::{TRIALS, musing_waits, search_overhead, self_play_from, switch_on};

use crate::old_saves::OldSaves;
use crate::support::{image, scratch};
use crate::waits::answers_each_key_within_a_second_of_0_1_0;

/// Long enough to reach the middle game, and short enough for a slow emulator.
const WHOLE_GAME: RangeInclusive<usize> = 40..=130;

fn described(machine: &str) -> &'static Description {
    Description::of(machine).unwrap()
}

fn boots_and_plays_as_the_host(machine: &str) {
    let pictures = Workspace::find().unwrap().root().join("target/boot");
    if described(machine).rig.rare_emulator {
        // The machine's own tests try its emulator where there is one. Here its model stands in.
        for file in described(machine).programs() {
            let file = scratch(machine, &file.extension);
            let mut player = switch_on(machine, image(machine), &file.path, None).unwrap();
            let host = player.press("l2h2h3").unwrap().agree_with_host().unwrap();
            assert_eq!(host.moves().len(), 2);
        }
        return;
    }
    for trial in TRIALS.iter().filter(|trial| trial.machine == machine) {
        println!("{}", trial.run(image(machine), &pictures).unwrap());
    }
}

/// On the rig's 6502, which sees every move, every write and the stack.
fn plays_itself_from_every_file_as_the_host(machine: &str) {
    let (row, image) = (Machine::named(machine).unwrap(), image(machine));
    for (file, _) in image.files.iter().zip(&described(machine).files).filter(|it| !it.1.beside) {
        let game = self_play_from(row, image, file, 1, WHOLE_GAME).unwrap();
        println!("{}: {game:?}", file.display());
        assert!(WHOLE_GAME.contains(&game.plies) && !game.result.is_empty(), "{game:?}");
    }
}

/// In the machine's emulator. Both checks share one start, since loading takes as long as they do.
fn every_file_loads_a_save_of_0_1_0_and_plays_a_whole_game(machine: &str) {
    for file in described(machine).programs() {
        let program = scratch(machine, &file.extension);
        let saves = OldSaves::for_file(described(machine), file, &program.path);
        let mut player = switch_on(machine, image(machine), &program.path, saves.disk()).unwrap();
        let insert = |host: &mut Session| host.drive().slots = saves.slots();
        let host = player.press("oy").unwrap().agree_with_host_after(insert).unwrap();
        assert_eq!(host.moves(), saves.moves(), "{}", file.name);

        let host = player.play_whole_game(WHOLE_GAME, insert).unwrap();
        println!("{}: {} after {} plies", file.name, host.message(), host.moves().len());
        assert!(host.probe()[PHASE] == OVER && WHOLE_GAME.contains(&host.moves().len()));
    }
}

/// By its keys: a problem is solved, a learner's opponent answers as on the host,
/// and the player's flag falls.
fn solves_errs_and_keeps_the_time(machine: &str) {
    let file = scratch(machine, &described(machine).files[0].extension);
    let mut player = switch_on(machine, image(machine), &file.path, None).unwrap();
    let host = player.press("p1imcc8ka1rb6pa8okb8ba7pb7pmwj2").unwrap().agree_with_host().unwrap();
    assert_eq!(host.message(), "Mate in 2 Best a1a6");
    player.press("p5").unwrap().emulator.run(100).unwrap();
    let host = player.press("p1nylf2p3e4nf3").unwrap().agree_with_host().unwrap();
    assert_eq!(host.moves()[2], "g1f3");

    player.press("nylgaah2h4").unwrap();
    player.emulator.run(2500).unwrap();
    assert_eq!(player.probe().unwrap()[..3], [WAITING, 2, 0]);
    player.emulator.run(1500).unwrap();
    let mut host = Session::new(0);
    let message = host.press("p1lgaae2e4e7e5").wait(60).probe()[MESSAGE];
    assert_eq!(
        (player.probe().unwrap()[MESSAGE], &*host.message()),
        (message, "Out of time Black wins")
    );
}

/// On the disk itself, or in the program's folder: the ninth save replaces the chosen one, and no other
/// slot changes.
fn keeps_eight_saves(machine: &str) {
    let files = &described(machine).files;
    let file = files.iter().find(|file| file.disk).unwrap_or(&files[0]);
    let disk = scratch(machine, &file.extension);
    let place = if file.disk { &disk.path } else { disk.path.parent().unwrap() };
    let slots = || Store::open(place).unwrap().slots().unwrap();
    let mut host = Session::with_eight_slots(0);
    host.press("p1e2e4se7e5sg1f3sb8c6sf1c4sf8c5sc2c3s");
    let drive = host.drive().clone();
    for (slot, save) in drive.slots.iter().chain(&drive.more_slots).flatten().enumerate() {
        Store::open(place).unwrap().write(slot, save).unwrap();
    }
    let before = slots();

    let mut player = switch_on(machine, image(machine), &disk.path, None).unwrap();
    player.press("ol7g8f6sd2d4s4").unwrap();
    let host = player.agree_with_host_after(|host| *host.drive() = drive).unwrap();
    assert_eq!((host.message(), host.moves().len()), ("Saved".into(), 9));
    player.emulator.power_off().unwrap();
    let changed = (0..8).filter(|&slot| slots()[slot] != before[slot]);
    assert_eq!(changed.collect::<Vec<_>>(), [3, 7]);
    assert!(ferric::export(place).unwrap().contains("4. c3 Nf6 5. d4 *"));
}

fn answers_a_key_within_a_tenth_of_a_second_while_it_thinks_along(machine: &str) {
    for keys in ["lgabh2h4", "p1e2e4e7e5g1f3b8c6f1c4g8f6d2d4h7h5c1g5lgabp3"] {
        let waits = musing_waits(Machine::named(machine).unwrap(), image(machine), keys, 40);
        let waits = waits.unwrap();
        let longest = waits.iter().copied().fold(0.0, f64::max);
        println!("{machine}: {:.3} s, at most {longest:.3}", waits.iter().sum::<f64>() / 40.0);
        assert!(longest < 0.1, "after {keys}: {waits:.3?}");
    }
}

/// In the machine's emulator, against the host's level 4, which takes two seconds a move for its
/// first forty, and then hurries.
fn plays_a_five_minute_game_within_its_time(machine: &str) {
    let (description, trial) = (described(machine), TRIALS.iter().find(|it| it.machine == machine));
    let folder = tempfile::tempdir().unwrap();
    let Some(mut player) = trial.unwrap().switch_on(image(machine), folder.path()).unwrap() else {
        return println!("SKIPPED: {machine} has no emulator here");
    };
    let (mut host, second) = (Session::new(1), description.clock.frame_hertz);
    let (mut keys, mut frames) = (String::from("p2"), 0);
    host.press("yl4");
    player.press("ylgca").unwrap();
    while host.press(&keys).probe()[PHASE] != OVER {
        let step = host.moves().pop().unwrap();
        let (first, last) = step.as_bytes().split_at(step.len() - 1);
        player.emulator.run(if host.moves().len() < 80 { 2 * second } else { 1 }).unwrap();
        player.press(first).unwrap();
        frames += player.press_and_time(last[0]).unwrap();
        let probe = player.probe().unwrap();
        let [from, to] = [probe[FROM] & 63, probe[TO]].map(ferric_core::Square::from_index);
        keys = ferric_core::Move::new(from, to, None).to_string();
        if host.square(&keys[..2]).unwrap().0.role() == 1 && matches!(to.rank(), 0 | 7) {
            keys.push(b"qrbn"[usize::from(probe[FROM] >> 6)].into());
        }
        assert_eq!(probe[PLIES], host.probe()[PLIES].wrapping_add(1), "{}", host.panel());
    }
    let (plies, seconds) = (host.moves().len(), frames / second);
    println!("{machine}: {} after {plies} plies; Ferric's turns took {seconds} s", host.message());
    assert!(plies >= 20 && !host.message().contains("time"));
}

fn spends_its_time_on_the_search(machine: &str) {
    let share = search_overhead(Machine::named(machine).unwrap(), image(machine)).unwrap();
    println!("{machine}: {:.2}% of a search is overhead", 100.0 * share);
    assert!(0.0 < share && share < 0.03, "{share}");
}

fn leaves_the_free_bytes_that_its_description_promises(machine: &str) {
    let free = ferric_rig::free_bytes(image(machine)).expect("link.cfg defines its areas");
    let floor = described(machine).memory.least_free_bytes;
    assert!(free >= floor, "{free} bytes are free, and machine.toml asks for {floor}");
}

/// Which of the engine's first bytes, where it keeps its scalars, lie outside zero page.
fn scalars_outside_zero_page(lowered: &ferric_lower::Output) -> Vec<u8> {
    let engine = lowered.statics.iter().find(|it| it.rust_name.ends_with("::ENGINE")).unwrap();
    let is_named =
        |offset: &u8| lowered.assembly.contains(&format!(" {}+{offset}\n", engine.label));
    (1..24).filter(is_named).collect()
}

/// One pointer to the start of the static would keep them all out, at a cycle for each access.
fn keeps_the_engines_scalars_in_zero_page(machine: &str) {
    let outside = scalars_outside_zero_page(&image(machine).lowered);
    assert!(outside.is_empty(), "bytes {outside:?} are outside; see doc/lowering.md");
}

macro_rules! machine {
    ($module:ident, $machine:literal) => {
        machine!($module, $machine:
            boots_and_plays_as_the_host
            plays_itself_from_every_file_as_the_host
            every_file_loads_a_save_of_0_1_0_and_plays_a_whole_game
            solves_errs_and_keeps_the_time
            keeps_eight_saves
            answers_a_key_within_a_tenth_of_a_second_while_it_thinks_along
            spends_its_time_on_the_search
            answers_each_key_within_a_second_of_0_1_0
            leaves_the_free_bytes_that_its_description_promises
            keeps_the_engines_scalars_in_zero_page
        );
    };
    ($module:ident, $machine:literal: $($test:ident)*) => {
        mod $module {
            $(#[test]
            fn $test() {
                super::$test($machine);
            })*

            #[test]
            #[ignore = "it takes minutes; see doc/machines.md"]
            fn plays_a_five_minute_game_within_its_time() {
                super::plays_a_five_minute_game_within_its_time($machine);
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/machines.rs"));

/// The control of the check above: with little zero page, it must find scalars outside.
#[test]
fn scalars_that_are_crowded_out_of_zero_page_are_noticed() {
    let ir = Workspace::find().unwrap().package_to_ir("ferric-c64").unwrap();
    let options = ferric_lower::Options {
        zero_page_bytes: 48,
        checked: false,
        recursion_limit: ferric_core::RECURSION_LIMIT,
    };
    assert!(!scalars_outside_zero_page(&ferric_lower::lower(&ir, &options).unwrap()).is_empty());
}

#[test]
fn vices_own_tool_reads_the_program_from_each_commodore_disk() {
    let kinds = [("d64", "ferric.prg"), ("d81", "ferric")];
    let disks = Description::all().iter().flat_map(|machine| kinds.map(|kind| (machine, kind)));
    for (machine, (extension, name)) in disks.filter(|(it, kind)| it.file(kind.0).is_some()) {
        let machine = &machine.id;
        let (disk, program) = (scratch(machine, extension), scratch(machine, "prg"));
        let extracted = disk.path.with_extension("out");
        let mut c1541 = Command::new("c1541");
        c1541.arg(&disk.path).args(["-read", name]).arg(&extracted);
        assert!(c1541.output().expect("c1541 comes with VICE").status.success());
        assert!(fs::read(extracted).unwrap() == fs::read(&program.path).unwrap(), "{extension}");
    }
}
