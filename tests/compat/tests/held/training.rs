//! Training data, and the weights of the three evaluations.
//!
//! `samples.txt` has a line for each position of the data, as 0.1.0 read and scored it.

use std::fs;
use std::sync::Arc;

use cozy_chess::Board;
use ferric_desktop::train::{FULL_PHASE, MAGIC, TERMS, phase, visit_terms};
use ferric_desktop::{Engine, Evaluation, Game};
use ferric_train::data::{Appender, Data, Sample};

use crate::{stored, stored_text, unzipped};

struct Row {
    board: Board,
    sample: Sample,
    /// By the disks' network, the desktop's and the tables.
    scores: [i32; 3],
}

fn rows() -> Vec<Row> {
    let row = |line: &str| {
        let (fen, numbers) = line.split_once("; ").unwrap();
        let numbers: Vec<i32> = numbers.split(' ').map(|word| word.parse().unwrap()).collect();
        let [game, following, label, retro, desktop, tables] = numbers[..] else {
            panic!("{line}")
        };
        let board = fen.parse().unwrap();
        let mut sample = Sample::new(&board, label as i16, game as u32);
        sample.following = following as u16;
        Row { board, sample, scores: [retro, desktop, tables] }
    };
    stored_text("training/samples.txt").lines().skip(1).map(row).collect()
}

#[test]
fn training_data_is_read_whole_and_can_be_added_to() {
    let data = Data::read(&stored("training/data.bin")).unwrap();
    assert_eq!(data.recipe, "Stockfish 15.1 at depth 1, 1 lines, seed 1");
    assert_eq!(data.samples, Vec::from_iter(rows().into_iter().map(|row| row.sample)));

    let copy = tempfile::NamedTempFile::new().unwrap();
    fs::write(&copy, fs::read(stored("training/data.bin")).unwrap()).unwrap();
    let appender = Appender::open(copy.path(), &data.recipe).unwrap();
    let last = data.samples.last().unwrap();
    assert_eq!((appender.samples, appender.next_game), (data.samples.len(), last.game + 1));
}

#[test]
fn the_disks_network_scores_as_it_did() {
    let bytes = fs::read(stored("training/network.bin")).unwrap();
    let network = ferric_train::retro::Network::from_bytes(&bytes).unwrap();
    for Row { board, sample, scores } in rows() {
        assert_eq!(network.evaluate(&sample), scores[0], "{board}");
    }
}

#[test]
fn the_desktop_network_scores_as_it_did() {
    let network = ferric_desktop::Network::from_bytes(&unzipped("training/nnue.bin")).unwrap();
    let mut engine = Engine::new();
    engine.set_evaluation(Evaluation::Network(Arc::new(network)));
    for Row { board, scores, .. } in rows() {
        assert_eq!(engine.evaluate(&Game::new(board.clone())).centipawns(), scores[1], "{board}");
    }
}

/// The engine reads its tables only as it is compiled, so this reads them by the engine's terms.
#[test]
fn the_tables_score_as_they_did() {
    let bytes = fs::read(stored("training/tables.bin")).unwrap();
    let (words, _) = bytes.strip_prefix(MAGIC).unwrap().as_chunks();
    assert_eq!(words.len(), 2 * TERMS);
    let weight = |index: usize| i32::from(i16::from_le_bytes(words[index]));
    for Row { board, scores, .. } in rows() {
        let (mut middlegame, mut ending, phase) = (0, 0, phase(&board));
        visit_terms(&board, |term, count| {
            middlegame += count * weight(2 * term);
            ending += count * weight(2 * term + 1);
        });
        let score = (middlegame * phase + ending * (FULL_PHASE - phase)) / FULL_PHASE;
        assert_eq!(score, scores[2], "{board}");
    }
}
