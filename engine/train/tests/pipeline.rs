//! Data generation, training and tuning, end to end with Stockfish as the teacher.

use std::path::Path;

use cozy_chess::{Board, Color, Piece};
use ferric_core::{Engine, Level};
use ferric_train::data::{Data, Sample};
use ferric_train::generate::{Lesson, generate, random_move};
use ferric_train::tables::Tables;
use ferric_train::{Course, desktop};

use ferric_train::retro::{Fit, Network, train};
use ferric_train::teacher::Teacher;
use ferric_train::tune::{knobs_with, play_pair, spsa};

const SHIPPED: &[u8] = include_bytes!("../../core/network.bin");

fn stockfish() -> Teacher {
    Teacher::start("stockfish").unwrap()
}

fn lesson(depth: u8, seed: u32) -> Lesson {
    Lesson { depth, lines: 3, seed }
}

fn error_of<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().expect("it should have been refused"))
}

#[test]
fn the_engine_evaluates_as_the_trainer_does() {
    let network = Network::from_bytes(SHIPPED).unwrap();
    assert_eq!(network.to_bytes(), SHIPPED);
    let mut rng = fastrand::Rng::with_seed(3);
    let mut engine = Engine::new();
    for _ in 0..40 {
        let mut board = Board::startpos();
        // Without pawns, the engine adds rules of its own.
        let has_pawns = |board: &Board| {
            Color::ALL.iter().all(|&color| !board.colored_pieces(color, Piece::Pawn).is_empty())
        };
        while has_pawns(&board) && board.halfmove_clock() < 50 {
            engine.set_fen(board.to_string().as_bytes()).unwrap();
            let expected = network.evaluate(&Sample::new(&board, 0, 0));
            assert_eq!(i32::from(engine.evaluate().centipawns()), expected, "{board}");
            let Some(next) = random_move(&board, &mut rng) else { break };
            board.play(next);
        }
    }
}

#[test]
fn an_interrupted_run_resumes_to_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, cut) = (folder.path().join("whole"), folder.path().join("cut"));
    generate(&mut stockfish(), lesson(1, 5), 300, &whole).unwrap();
    let bytes = std::fs::read(&whole).unwrap();
    std::fs::write(&cut, &bytes[..bytes.len() / 2 + 7]).unwrap();
    generate(&mut stockfish(), lesson(1, 5), 300, &cut).unwrap();
    assert_eq!(std::fs::read(&cut).unwrap(), bytes);

    assert!(
        error_of(generate(&mut stockfish(), lesson(2, 5), 400, &cut)).contains("was made with")
    );
    assert_eq!(std::fs::read(&cut).unwrap(), bytes);
}

#[test]
fn training_repeats_and_learns_and_overflow_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    generate(&mut stockfish(), lesson(1, 1), 3000, &path).unwrap();
    let samples = Data::read(&path).unwrap().samples;
    let (mut losses, course) = (Vec::new(), Course { epochs: 40, seed: 1 });
    let network = train(&samples, course, |_, loss| losses.push(loss));
    assert!(losses[39] < 0.8 * losses[0], "{losses:?}");
    assert_eq!(network, train(&samples, course, |_, _| {}));

    assert!(Fit::check(&Network::from_bytes(SHIPPED).unwrap(), &samples).unwrap().loss < 0.03);
    let mut heavy = SHIPPED.to_vec();
    heavy[SHIPPED.len() - 11_776..].fill(20);
    let heavy = Network::from_bytes(&heavy).unwrap();
    assert!(error_of(Fit::check(&heavy, &samples)).contains("overflows"));
}

#[test]
fn the_desktop_network_and_the_tables_learn_what_the_engine_then_knows() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    generate(&mut stockfish(), lesson(1, 2), 2500, &path).unwrap();
    // Game 0 is held out, and this copy of it is not.
    let mut samples = Data::gather(&[path]).unwrap().samples;
    samples.retain(|sample| sample.game < 4);
    samples.extend(samples.clone().into_iter().map(|mut sample| {
        sample.game += 1;
        sample
    }));
    let (course, mut last) = (Course { epochs: 120, seed: 1 }, 1.0);
    let file = desktop::train(None, &samples, course, |_, loss| last = loss).unwrap();
    let loss = desktop::loss(&file, &samples).unwrap();
    assert!(loss < 0.02 && last < 0.02, "{loss} in the engine, {last} in training");
    assert!(error_of(desktop::train(Some(SHIPPED), &samples, course, |_, _| {})).contains("not a"));

    let [all, placement] = [false, true].map(|only| Tables::fit(&samples, only, course, |_, _| {}));
    assert!(all.loss(&samples).unwrap() < placement.loss(&samples).unwrap());
    assert_eq!(all.to_bytes().len(), include_bytes!("../../desktop/classical.bin").len());
}

#[test]
fn games_tell_a_ruined_search_from_a_sound_one() {
    let sound = knobs_with("").unwrap();
    let ruined = "TriedBase=1,TriedSlope=0,StandingBase=0,StandingSlope=0,PassBase=86";
    let (level, mut rng) = (Level::new(3).unwrap(), fastrand::Rng::with_seed(1));
    assert_eq!(play_pair([sound; 2], level, &mut rng), 0.0);
    let players = [sound, knobs_with(ruined).unwrap()];
    let lead: f64 = (0..40).map(|_| play_pair(players, level, &mut rng)).sum();
    assert!(lead > 10.0, "{lead}");

    let mut tuned = sound;
    spsa(sound, level, 2, 1, |_, line| tuned = knobs_with(line).unwrap());
    assert!(tuned.iter().zip(sound).all(|(after, before)| after.abs_diff(before) <= 1));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
    assert!(error_of(Data::read(&manifest)).contains("not version 1 training data"));

    assert!(error_of(Network::from_bytes(&SHIPPED[..100])).contains("bytes of weights"));
    assert!(error_of(Teacher::start("true")).contains("ended"));
    assert!(error_of(stockfish().set_option("Hash=1\nquit")).contains("NAME=VALUE"));
    assert!(error_of(knobs_with("Colour=3")).contains("Aspiration"));
    assert!(error_of(knobs_with("Unrest=200")).contains("a value from 0 to"));
}
