//! Screenshots.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};

/// What an emulator's screen showed.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(super) width: usize,
    /// Red, green and blue, in reading order.
    pub(super) pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// Reads a PNG file that an emulator wrote.
    pub(super) fn load(path: &Path) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(std::fs::read(path)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the picture is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        let samples = frame.color_type.samples();
        let colour = |pixel: &[u8]| pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]);
        Ok(Self {
            width: frame.width as usize,
            pixels: bytes.chunks(samples).map(colour).collect(),
        })
    }

    /// Decodes a PCX file of 256 colours, as atari800 writes it. `None` if it is not a whole one.
    pub(super) fn from_pcx(file: &[u8]) -> Option<Self> {
        /// A byte with these bits set holds, in the others, how often the next byte repeats.
        const RUN: u8 = 0xC0;
        let (header, rest) = file.split_first_chunk::<128>()?;
        let (rest, palette) = rest.split_last_chunk::<768>()?;
        let word = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let (width, height, row_bytes) = (word(8) + 1, word(10) + 1, word(66));
        // Version 5, in runs, with 8 bits a pixel, from the corner, in one plane.
        if !header.starts_with(&[10, 5, 1, 8, 0, 0, 0, 0]) || header[65] != 1 || row_bytes < width {
            return None;
        }
        let mut bytes = rest.strip_suffix(&[12])?.iter().copied();
        let mut indices = Vec::new();
        while let Some(byte) = bytes.next() {
            let (count, index) = if byte >= RUN { (byte - RUN, bytes.next()?) } else { (1, byte) };
            indices.extend(std::iter::repeat_n(index, count.into()));
        }
        let colour = |&index: &u8| palette.as_chunks().0[usize::from(index)];
        (indices.len() == row_bytes * height).then(|| {
            let pixels = indices.chunks(row_bytes).flat_map(|row| &row[..width]).map(colour);
            Self { width, pixels: pixels.collect() }
        })
    }

    /// The picture in a black border, for an emulator that leaves the border out.
    pub(super) fn with_border(&self, sides: usize, ends: usize) -> Self {
        let width = self.width + 2 * sides;
        let (side, end) = (vec![[0; 3]; sides], vec![[0; 3]; width * ends]);
        let rows = self.pixels.chunks(self.width).flat_map(|row| [&side, row, &side].concat());
        Self { width, pixels: end.iter().copied().chain(rows).chain(end.clone()).collect() }
    }

    /// As a green screen shows it.
    pub(super) fn green(&self) -> Self {
        let shade = |pixel: &[u8; 3]| {
            let [red, green, blue] = pixel.map(u32::from);
            let light = ((77 * red + 150 * green + 29 * blue) >> 8) as u8;
            [light / 5, light, light / 4]
        };
        Self { width: self.width, pixels: self.pixels.iter().map(shade).collect() }
    }

    /// At about 350 by 250, each pixel the mean of those that it stands for.
    pub(super) fn small(&self) -> Self {
        let height = self.pixels.len() / self.width;
        let (across, down) = (1 + usize::from(self.width >= 400), 1 + usize::from(height >= 320));
        let width = self.width / across;
        let mean = |at: usize| {
            let corner = at / width * down * self.width + at % width * across;
            let block =
                (0..across * down).map(|it| corner + it / across * self.width + it % across);
            [0, 1, 2].map(|channel| {
                let sum: usize =
                    block.clone().map(|it| usize::from(self.pixels[it][channel])).sum();
                (sum / (across * down)) as u8
            })
        };
        Self { width, pixels: (0..width * (height / down)).map(mean).collect() }
    }

    /// Pictures of one size, in rows of so many.
    pub(super) fn sheet(tiles: &[Self], columns: usize) -> Self {
        let tiles = Vec::from_iter(tiles.iter().map(|tile| tile.with_border(2, 2)));
        let (width, mut pixels) = (tiles[0].width, Vec::new());
        for row in tiles.chunks_exact(columns) {
            for line in 0..row[0].pixels.len() / width {
                row.iter().for_each(|tile| pixels.extend(&tile.pixels[line * width..][..width]));
            }
        }
        Self { width: width * columns, pixels }
    }

    /// How many different colours it has. A dead screen has one or two.
    pub fn colours(&self) -> usize {
        self.pixels.iter().collect::<HashSet<_>>().len()
    }

    /// Writes a PNG file, with the pixels repeated to make it about 640 by 480.
    pub fn save(&self, path: &Path) -> Result<()> {
        let across = if self.width < 400 { 2 } else { 1 };
        let down = if self.pixels.len() / self.width < 320 { 2 } else { 1 };
        let mut bytes = Vec::new();
        for row in self.pixels.chunks(self.width) {
            bytes.extend(
                row.iter().flat_map(|pixel| pixel.repeat(across)).collect::<Vec<_>>().repeat(down),
            );
        }
        let (width, height) = (self.width * across, self.pixels.len() / self.width * down);
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&bytes)?;
        Ok(ferric_disk::write_atomically(path, file)?)
    }
}

#[cfg(test)]
mod tests {
    use super::Picture;

    /// Three pixels by two, in rows of four bytes. Colour `n` is `[n, 12, 255 - n]`.
    fn pcx() -> Vec<u8> {
        let mut header = [0; 128];
        header[..12].copy_from_slice(&[10, 5, 1, 8, 0, 0, 0, 0, 2, 0, 1, 0]);
        header[65..67].copy_from_slice(&[1, 4]);
        let rows = [0xC3, 7, 0, 1, 0xC1, 0xC5, 12, 0];
        let palette = (0..=255).flat_map(|n| [n, 12, 255 - n]);
        header.into_iter().chain(rows).chain([12]).chain(palette).collect()
    }

    #[test]
    fn a_pcx_gives_its_runs_and_single_pixels_without_the_padding() {
        let picture = Picture::from_pcx(&pcx()).unwrap();
        assert_eq!(picture.width, 3);
        assert_eq!(picture.pixels, [7, 7, 7, 1, 0xC5, 12].map(|n| [n, 12, 255 - n]));
    }

    #[test]
    fn a_pcx_that_is_still_being_written_or_has_three_planes_is_no_picture() {
        let mut file = pcx();
        assert!((0..file.len()).all(|length| Picture::from_pcx(&file[..length]).is_none()));
        file[65] = 3;
        assert!(Picture::from_pcx(&file).is_none());
    }
}
