//! Commodore program files, and disks for the 1541 (`.d64`) and the 1581 (`.d81`).

use crate::{Error, Program, SLOTS, Segment, Slots, fit, put, self_extracting};

const SECTOR: usize = 256;
/// A sector's first two bytes link to the next one.
const PAYLOAD: usize = SECTOR - 2;
const ENTRY: usize = 32;
const CLOSED: u8 = 0x80;
const SEQ: u8 = 1;
const PRG: u8 = 2;
/// The shifted space that pads names.
const PAD: u8 = 0xA0;
const NAME: &[u8] = b"FERRIC";
const SAVE_NAMES: [&[u8]; SLOTS] = [
    b"FERRIC.SAV0",
    b"FERRIC.SAV1",
    b"FERRIC.SAV2",
    b"FERRIC.SAV3",
    b"FERRIC.SAV4",
    b"FERRIC.SAV5",
    b"FERRIC.SAV6",
    b"FERRIC.SAV7",
];
/// Sixteen sectors pass under the head while the C64's loader takes one. One more allows for a fast motor.
const INTERLEAVE: u8 = 17;
pub(crate) const SAVE_BYTES: usize = 1280;
/// LOAD would write into the I/O chips from here on.
const IO_START: usize = 0xD000;

/// A self-extracting `.prg`. `unpacker` is a `.prg` itself: it opens with its load address.
///
/// # Errors
///
/// If the file would be too long for LOAD, or cannot be unpacked in place.
pub fn packed_prg(unpacker: &[u8], program: &Program) -> Result<Vec<u8>, Error> {
    let (load, bytes) =
        unpacker.split_first_chunk().ok_or(Error::Layout("the unpacker has no load address"))?;
    let unpacker = Segment { address: u16::from_le_bytes(*load), bytes };
    let whole = Segment { address: program.address, bytes: program.bytes };
    let file = self_extracting(unpacker, &[whole], program.entry)?;
    fit("the packed program", file.len(), IO_START.saturating_sub(unpacker.start()))?;
    Ok([load.as_slice(), &file].concat())
}

/// A 1541 disk whose only file is `prg`.
///
/// # Errors
///
/// If the program does not fit.
pub fn d64(prg: &[u8]) -> Result<Vec<u8>, Error> {
    Drive::C1541.disk(&[(NAME, PRG, prg)])
}

/// A 1541 disk that starts with `loader`, which looks for `prg` under the name FERRIC.PRG.
pub fn d64_with_loader(loader: &[u8], prg: &[u8]) -> Result<Vec<u8>, Error> {
    Drive::C1541.disk(&[(NAME, PRG, loader), (b"FERRIC.PRG", PRG, prg)])
}

/// A 1581 disk whose first file is `prg`. Save files of zeros follow, because the MEGA65
/// program has no DOS and overwrites them in place.
///
/// # Errors
///
/// If the program does not fit.
pub fn d81(prg: &[u8]) -> Result<Vec<u8>, Error> {
    let saves = SAVE_NAMES.map(|name| (name, SEQ, [0; SAVE_BYTES].as_slice()));
    Drive::C1581.disk(&[[(NAME, PRG, prg)].as_slice(), &saves].concat())
}

/// The save files, if `image` has the size of a Commodore disk. One that is missing is empty.
/// The MEGA65 makes no files, so a 1581 disk has only the slots that it came with.
pub(crate) fn slots(image: &[u8]) -> Option<Slots> {
    let drive = Drive::of(image)?;
    Some(drive.entries(image).map(|entries| {
        let read = |name| match entries.iter().find(|&&entry| is_named(&image[entry..], name)) {
            Some(entry) => drive.read(image, [image[entry + 3], image[entry + 4]]),
            None => Ok(Vec::new()),
        };
        let exists = |name| entries.iter().any(|&entry| is_named(&image[entry..], name));
        let is_old = drive == Drive::C1581 && !SAVE_NAMES[2..].iter().copied().any(exists);
        SAVE_NAMES.into_iter().take(if is_old { 2 } else { SLOTS }).map(read).collect()
    }))
}

/// A copy with `save` in a slot's file, if `image` has the size of a Commodore disk.
pub(crate) fn with_save(image: &[u8], slot: usize, save: &[u8]) -> Option<Result<Vec<u8>, Error>> {
    Some(Drive::of(image)?.with_file(image.to_vec(), SAVE_NAMES[slot], save))
}

fn is_named(entry: &[u8], name: &[u8]) -> bool {
    entry[2] & CLOSED != 0 && entry[5..21] == padded(name)
}

fn padded(name: &[u8]) -> [u8; 16] {
    let mut field = [PAD; 16];
    put(&mut field, 0, name);
    field
}

/// A track, counted from 1, and a sector, counted from 0.
type Place = [u8; 2];

#[derive(Clone, Copy, PartialEq)]
enum Drive {
    C1541,
    /// It is only read, and written on its first side.
    C1571,
    C1581,
}

impl Drive {
    fn of(image: &[u8]) -> Option<Self> {
        // With and without a byte for each sector's error code, and with tracks beyond the usual.
        let fits = |drive: Self, tracks: u8| {
            let bytes = drive.offset([tracks + 1, 0]);
            [bytes, bytes + bytes / SECTOR].contains(&image.len()).then_some(drive)
        };
        let kinds = [(Self::C1541, 35..=42), (Self::C1571, 70..=70), (Self::C1581, 80..=83)];
        let drive =
            kinds.into_iter().find_map(|(drive, mut tracks)| tracks.find_map(|it| fits(drive, it)));
        // An 800 KB ProDOS volume has the size of a 1581 disk.
        drive.filter(|_| !crate::prodos::is_volume(image))
    }

    fn tracks(self) -> u8 {
        match self {
            Self::C1541 | Self::C1571 => 35,
            Self::C1581 => 80,
        }
    }

    fn sectors(self, track: u8) -> u8 {
        match (self, track) {
            (Self::C1581, _) => 40,
            (Self::C1571, 36..) => Self::C1541.sectors(track - 35),
            (_, ..=17) => 21,
            (_, 18..=24) => 19,
            (_, 25..=30) => 18,
            _ => 17,
        }
    }

    /// The first directory sector. The header and the allocation map come before it on its track.
    fn directory(self) -> Place {
        match self {
            Self::C1541 | Self::C1571 => [18, 1],
            Self::C1581 => [40, 3],
        }
    }

    fn offset(self, [track, sector]: Place) -> usize {
        let before: usize = (1..track).map(|track| usize::from(self.sectors(track))).sum();
        (before + usize::from(sector)) * SECTOR
    }

    /// Every data sector, outwards from the directory, at the interleave that the drive reads best.
    fn allocation_order(self) -> Vec<Place> {
        let interleave = if self == Self::C1581 { 1 } else { INTERLEAVE };
        let [middle, _] = self.directory();
        let mut order = Vec::new();
        for track in (1..middle).rev().chain(middle + 1..=self.tracks()) {
            let count = self.sectors(track);
            let first = order.len();
            let mut sector = 0;
            for _ in 0..count {
                while order[first..].contains(&[track, sector]) {
                    sector = (sector + 1) % count;
                }
                order.push([track, sector]);
                sector = (sector + interleave) % count;
            }
        }
        order
    }

    /// A disk with these files, each a name, a kind and contents.
    fn disk(self, files: &[(&[u8], u8, &[u8])]) -> Result<Vec<u8>, Error> {
        let mut image = vec![0; self.offset([self.tracks() + 1, 0])];
        let directory = self.offset(self.directory());
        let [track, first] = self.directory();
        let last = first + ((files.len() - 1) * ENTRY / SECTOR) as u8;
        for sector in first..=last {
            let link = if sector == last { [0, 0xFF] } else { [track, sector + 1] };
            put(&mut image, self.offset([track, sector]), &link);
        }
        let mut free = self.allocation_order();
        let mut used = Vec::new();
        for (entry, &(name, kind, bytes)) in (directory..).step_by(ENTRY).zip(files) {
            fit("a file", bytes.len(), free.len() * PAYLOAD)?;
            let places: Vec<_> = free.drain(..bytes.len().div_ceil(PAYLOAD)).collect();
            self.write_file(&mut image, entry, (name, kind, bytes), &places)?;
            used.extend(places);
        }
        used.extend((0..=last).map(|sector| [track, sector]));
        self.write_header(&mut image, &used);
        Ok(image)
    }

    fn write_file(
        self,
        image: &mut [u8],
        entry: usize,
        (name, kind, bytes): (&[u8], u8, &[u8]),
        places: &[Place],
    ) -> Result<(), Error> {
        for (index, part) in bytes.chunks(PAYLOAD).enumerate() {
            // The last sector's link holds the position of its last byte.
            let link = places.get(index + 1).copied().unwrap_or([0, part.len() as u8 + 1]);
            put(image, self.offset(places[index]), &[&link, part].concat());
        }
        let start = places.first().ok_or(Error::Layout("the program is empty"))?;
        put(image, entry + 2, &[&[CLOSED | kind], &start[..], &padded(name)].concat());
        put(image, entry + 30, &crate::word(places.len()));
        Ok(())
    }

    /// Adds a sequential file to one of Ferric's disks, or replaces it.
    fn with_file(self, mut image: Vec<u8>, name: &[u8], bytes: &[u8]) -> Result<Vec<u8>, Error> {
        let entries = self.entries(&image)?;
        let find = |name| entries.iter().copied().find(|&entry| is_named(&image[entry..], name));
        find(NAME).ok_or(Error::NoSlots)?;
        let (old, unused) =
            (find(name), entries.iter().copied().find(|entry| image[entry + 2] == 0));
        let entry = match old.or(unused) {
            Some(entry) => entry,
            None => {
                self.grow_directory(&mut image, entries[entries.len() - 1] / SECTOR * SECTOR)?
            }
        };
        let mut places = Vec::new();
        if old.is_some() {
            places = self.chain(&image, [image[entry + 3], image[entry + 4]])?;
        }
        let needed = bytes.len().div_ceil(PAYLOAD);
        let more = self.allocation_order().into_iter().filter(|&it| self.take(&mut image, it));
        let more: Vec<_> = more.take(needed.saturating_sub(places.len())).collect();
        places.extend(more);
        if places.len() != needed {
            return Err(Error::Layout("the disk is full, or its save is not one of Ferric's"));
        }
        self.write_file(&mut image, entry, (name, SEQ, bytes), &places)?;
        Ok(image)
    }

    /// Marks a sector as used, if it was free.
    fn take(self, image: &mut [u8], [track, sector]: Place) -> bool {
        let row = self.map_row(track);
        let (at, bit) = (row + 1 + usize::from(sector / 8), 1 << (sector % 8));
        let is_free = image[at] & bit != 0;
        image[at] &= !bit;
        image[row] = image[row].saturating_sub(is_free.into());
        is_free
    }

    /// Links a blank sector to the directory's `last`, and gives its first entry.
    fn grow_directory(self, image: &mut [u8], last: usize) -> Result<usize, Error> {
        let [track, first] = self.directory();
        let sector = (first + 1..self.sectors(track)).find(|&it| self.take(image, [track, it]));
        let place = [track, sector.ok_or(Error::Layout("the disk's directory is full"))?];
        put(image, last, &place);
        put(image, self.offset(place), &[[0, 0xFF].as_slice(), &[0; PAYLOAD]].concat());
        Ok(self.offset(place))
    }

    /// Where the map has a track's count of free sectors, and then a bit for each.
    fn map_row(self, track: u8) -> usize {
        let (header, row) = (self.offset([self.directory()[0], 0]), usize::from(track - 1));
        match self {
            Self::C1541 | Self::C1571 => header + 4 + row * 4,
            Self::C1581 => header + (1 + row / 40) * SECTOR + 16 + row % 40 * 6,
        }
    }

    /// Where each of the directory's entries starts.
    fn entries(self, image: &[u8]) -> Result<Vec<usize>, Error> {
        let starts = self.chain(image, self.directory())?.into_iter().map(|it| self.offset(it));
        Ok(starts.flat_map(|start| (start..start + SECTOR).step_by(ENTRY)).collect())
    }

    /// Writes the disk's name and its map of free sectors.
    fn write_header(self, image: &mut [u8], used: &[Place]) {
        let [track, _] = self.directory();
        let header = self.offset([track, 0]);
        put(image, header, &self.directory());
        put(image, header + if self == Self::C1541 { 0x90 } else { 4 }, &padded(NAME));
        if self == Self::C1541 {
            image[header + 2] = b'A';
            put(image, header + 0xA0, b"\xA0\xA0FE\xA02A\xA0\xA0\xA0\xA0");
        } else {
            image[header + 2] = b'D';
            put(image, header + 0x14, b"\xA0\xA0FE\xA03D\xA0\xA0");
            for (sector, link) in [(1, [track, 2]), (2, [0, 0xFF])] {
                let fields = [link[0], link[1], b'D', !b'D', b'F', b'E', 0xC0];
                put(image, header + sector * SECTOR, &fields);
            }
        }
        for track in 1..=self.tracks() {
            let free = (0..self.sectors(track))
                .filter(|&sector| !used.contains(&[track, sector]))
                .fold(0_u64, |map, sector| map | 1 << sector);
            let (at, map_bytes) = (self.map_row(track), if self == Self::C1541 { 3 } else { 5 });
            image[at] = free.count_ones() as u8;
            put(image, at + 1, &free.to_le_bytes()[..map_bytes]);
        }
    }

    /// The sectors that are linked from `place` on.
    fn chain(self, image: &[u8], mut place: Place) -> Result<Vec<Place>, Error> {
        let mut sectors = Vec::new();
        while place[0] != 0 {
            let start = self.offset(place);
            let sector = (image.get(start..start + SECTOR))
                .filter(|_| place[1] < self.sectors(place[0]))
                .ok_or(Error::Damaged("a link points off the disk"))?;
            if sectors.len() > image.len() / SECTOR {
                return Err(Error::Damaged("its links form a loop"));
            }
            sectors.push(place);
            place = [sector[0], sector[1]];
        }
        Ok(sectors)
    }

    fn read(self, image: &[u8], first: Place) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for place in self.chain(image, first)? {
            let sector = &image[self.offset(place)..][..SECTOR];
            let last = if sector[0] == 0 { usize::from(sector[1]).max(1) } else { SECTOR - 1 };
            bytes.extend(&sector[2..last + 1]);
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::save_slots;

    fn disk_with_save(drive: Drive, contents: &[u8]) -> Vec<u8> {
        drive.disk(&[(SAVE_NAMES[0], SEQ, contents)]).unwrap()
    }

    #[test]
    fn files_of_every_awkward_length_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for drive in [Drive::C1541, Drive::C1581] {
            for length in [1, 253, 254, 255, 508, 50_000, 664 * PAYLOAD] {
                let contents: Vec<u8> = (0..length).map(|_| random.u8(1..)).collect();
                assert_eq!(save_slots(&disk_with_save(drive, &contents)), Ok(vec![contents]));
            }
        }
    }

    #[test]
    fn the_map_counts_what_the_drive_would() {
        let image = d64(&[1; 10 * PAYLOAD]).unwrap();
        let map = &image[0x1_6504..][..35 * 4];
        let free: usize = map.chunks(4).map(|row| usize::from(row[0])).sum();
        assert_eq!((image.len(), free), (174_848, 664 - 10 + 17));
        assert_eq!(d81(&[1]).unwrap().len(), 819_200);
        assert!(matches!(d64(&vec![1; 664 * PAYLOAD + 1]), Err(Error::TooLarge { .. })));
    }

    #[test]
    fn broken_links_are_reported() {
        let first = Drive::C1541.offset([17, 0]);
        for link in [[17, 0], [99, 0], [17, 21]] {
            let mut image = disk_with_save(Drive::C1541, &[1; 600]);
            put(&mut image, first, &link);
            assert!(matches!(save_slots(&image), Err(Error::Damaged(_))), "{link:?}");
        }
    }
}
