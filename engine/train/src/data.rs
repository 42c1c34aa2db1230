//! The data file: one line that names its version and recipe, then 32-byte samples.

use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cozy_chess::{BitBoard, Board, BoardBuilder, Color, Piece};

use crate::teacher::MATE;

const MAGIC: &str = "ferric-data 1 ";
const SAMPLE_BYTES: usize = 32;

/// A labelled position, turned so that White is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    occupied: u64,
    /// A nibble for each occupied square, in order: the role from 0, plus 6 for the waiting side.
    kinds: [u8; 16],
    /// The teacher's centipawns for the side to move.
    pub score: i16,
    /// The number of the game that it came from.
    pub game: u32,
    /// How many samples of that game follow. Zero marks a game that was written whole.
    pub following: u16,
}

impl Sample {
    /// Packs `board`.
    pub fn new(board: &Board, score: i16, game: u32) -> Self {
        let mover = board.side_to_move();
        let occupied =
            if mover == Color::White { board.occupied() } else { board.occupied().flip_ranks() };
        let mut kinds = [0; 16];
        for (index, square) in occupied.into_iter().enumerate() {
            let square = square.relative_to(mover);
            let role = board.piece_on(square).map_or(0, |role| role as u8);
            let kind = if board.colors(mover).has(square) { role } else { role + 6 };
            kinds[index / 2] |= kind << (index % 2 * 4);
        }
        Self { occupied: occupied.0, kinds, score, game, following: 0 }
    }

    /// Packs a bitboard for each kind, with the mover playing up the board.
    pub(crate) fn of_boards(boards: &[u64; 12], game: u32) -> Self {
        let occupied = boards.iter().fold(0, |all, board| all | board);
        let mut kinds = 0u128;
        for (kind, &board) in boards.iter().enumerate() {
            for square in BitBoard(board) {
                kinds |=
                    (kind as u128) << (4 * (occupied & (square.bitboard().0 - 1)).count_ones());
            }
        }
        Self { occupied, kinds: kinds.to_le_bytes(), score: 0, game, following: 0 }
    }

    /// The number of its pieces.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.occupied.count_ones() as usize
    }

    /// Each piece as its kind (0 to 5 for the mover's pawn to king, then 6 to 11) and square.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = (usize, usize)> {
        let (mut occupied, mut kinds) = (self.occupied, u128::from_le_bytes(self.kinds));
        std::iter::from_fn(move || {
            let piece = (kinds as usize & 15, occupied.trailing_zeros() as usize);
            occupied &= occupied.checked_sub(1)?;
            kinds >>= 4;
            Some(piece)
        })
    }

    /// Its pieces on a board, with White to move and no right to castle, if that is a position.
    pub(crate) fn board(&self) -> Option<Board> {
        let mut builder = BoardBuilder::empty();
        for (kind, square) in self.pieces() {
            builder.board[square] = Some((Piece::index(kind % 6), Color::index(kind / 6)));
        }
        builder.build().ok()
    }

    /// Each piece as the mover sees it, and as the other side does: from its own end, with its own
    /// pieces as kinds 0 to 5, and mirrored so that its king is on the king's side.
    #[inline]
    pub(crate) fn views(&self) -> impl Iterator<Item = [(usize, usize); 2]> {
        let mut squares = [0; 16];
        self.pieces().for_each(|(kind, square)| squares[kind] = square);
        let mirror = |king: usize| if king & 4 == 0 { 7 } else { 0 };
        let (ours, theirs) = (mirror(squares[5]), 56 ^ mirror(squares[11]));
        self.pieces()
            .map(move |(kind, square)| [(kind, square ^ ours), ((kind + 6) % 12, square ^ theirs)])
    }

    /// How many more of each role the mover has, from pawns to queens.
    #[inline]
    pub(crate) fn lead(&self) -> [i16; 5] {
        let mut counts = [0; 16];
        self.pieces().for_each(|(kind, _)| counts[kind] += 1);
        std::array::from_fn(|role| counts[role] - counts[role + 6])
    }

    /// Raises a winning score to what its material is worth, where that is over a rook.
    ///
    /// Stockfish 15.1 turns to a stingier evaluation there, and its pupil would shun winning more.
    fn lift(&mut self) {
        let worths = self.lead().into_iter().zip([110, 385, 385, 605, 1100]);
        let material: i16 = worths.map(|(lead, worth)| lead * worth).sum();
        if material.abs() > 650 && self.score * material.signum() > 200 {
            self.score = material.signum() * self.score.abs().max(material.abs());
        }
    }

    fn to_bytes(self) -> Vec<u8> {
        [
            &self.occupied.to_le_bytes()[..],
            &self.kinds,
            &self.score.to_le_bytes(),
            &self.game.to_le_bytes(),
            &self.following.to_le_bytes(),
        ]
        .concat()
    }

    fn from_bytes(bytes: &[u8; SAMPLE_BYTES]) -> Option<Self> {
        let sample = Self {
            occupied: u64::from_le_bytes(*bytes.first_chunk()?),
            kinds: *bytes[8..].first_chunk()?,
            score: i16::from_le_bytes(*bytes[24..].first_chunk()?),
            game: u32::from_le_bytes(*bytes[26..].first_chunk()?),
            following: u16::from_le_bytes(*bytes[30..].first_chunk()?),
        };
        let kings = |king| sample.pieces().filter(|&(kind, _)| kind == king).count();
        let sound = sample.occupied.count_ones() <= 32
            && sample.pieces().all(|(kind, _)| kind < 12)
            && (-MATE..=MATE).contains(&sample.score)
            && sample.lead().iter().map(|lead| lead.abs()).sum::<i16>() <= 24
            && kings(5) == 1
            && kings(11) == 1;
        sound.then_some(sample)
    }
}

/// What a data file holds.
pub struct Data {
    /// The teacher, depth and seed that made it.
    pub recipe: String,
    /// The samples of every game that was written whole.
    pub samples: Vec<Sample>,
}

impl Data {
    /// Reads and joins files, to train on.
    pub fn gather(paths: &[PathBuf]) -> Result<Self> {
        let (mut recipes, mut samples) = (Vec::new(), Vec::new());
        for path in paths {
            let data = Self::read(path)?;
            recipes.push(format!("{} positions from {}", data.samples.len(), data.recipe));
            samples.extend(data.samples);
        }
        samples.iter_mut().for_each(Sample::lift);
        Ok(Self { recipe: recipes.join("; "), samples })
    }

    /// Reads `path`, leaving out a last game that was cut short.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let mut reader = BufReader::new(file);
        let mut header = Vec::new();
        reader.read_until(b'\n', &mut header).with_context(|| format!("cannot read {name}"))?;
        let recipe = str::from_utf8(&header)
            .ok()
            .and_then(|line| line.strip_prefix(MAGIC)?.strip_suffix('\n'))
            .with_context(|| {
                format!("{name} is not version 1 training data; `ferric-train generate` makes it")
            })?;
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes)?;
        let mut samples = Vec::new();
        for (index, chunk) in bytes.as_chunks().0.iter().enumerate() {
            samples.push(Sample::from_bytes(chunk).with_context(|| {
                format!("{name}: sample {index} is not a position; generate the file again")
            })?);
        }
        samples.truncate(samples.iter().rposition(|s| s.following == 0).map_or(0, |last| last + 1));
        Ok(Self { recipe: recipe.to_owned(), samples })
    }
}

/// A data file that is being added to.
pub struct Appender {
    file: File,
    /// The samples in the file.
    pub samples: usize,
    /// The first game that the file lacks.
    pub next_game: u32,
}

impl Appender {
    /// Creates `path`, or carries on after its last whole game if it has the same recipe.
    pub fn open(path: &Path, recipe: &str) -> Result<Self> {
        let name = path.display();
        let header = format!("{MAGIC}{recipe}\n");
        if !path.exists() {
            std::fs::write(path, &header).with_context(|| format!("cannot create {name}"))?;
        }
        let data = Data::read(path)?;
        ensure!(
            data.recipe == recipe,
            "{name} was made with `{}`, not `{recipe}`; use those settings or another file",
            data.recipe
        );
        let mut file = OpenOptions::new().write(true).open(path)?;
        file.set_len((header.len() + data.samples.len() * SAMPLE_BYTES) as u64)?;
        file.seek(SeekFrom::End(0))?;
        let next_game = data.samples.last().map_or(0, |sample| sample.game + 1);
        Ok(Self { file, samples: data.samples.len(), next_game })
    }

    /// Adds the samples of game `next_game`.
    pub fn add_game(&mut self, samples: &[Sample]) -> Result<()> {
        let bytes = samples.iter().zip((0..samples.len() as u16).rev());
        let bytes =
            bytes.flat_map(|(&sample, following)| Sample { following, ..sample }.to_bytes());
        self.file.write_all(&bytes.collect::<Vec<_>>()).context("cannot add to the data file")?;
        self.samples += samples.len();
        self.next_game += 1;
        Ok(())
    }
}
