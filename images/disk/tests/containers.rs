//! A save is found, and written, in any plain dump of sectors.

use ferric_disk::{Error, all_slots, atr, d64, dos_order, prodos_volume, save_slots, with_save};

/// It takes two of a 1541's sectors.
fn save(mark: u8) -> Vec<u8> {
    [b"..FER".as_slice(), &[mark; 300]].concat()
}

fn saved(image: Vec<u8>) -> Vec<u8> {
    with_save(&image, 0, &save(1)).unwrap()
}

fn two_img(format: u8, sectors: &[u8]) -> Vec<u8> {
    let mut header = [0; 64];
    header[..4].copy_from_slice(b"2IMG");
    (header[0x0C], header[0x18]) = (format, 64);
    header[0x1C..0x20].copy_from_slice(&(sectors.len() as u32).to_le_bytes());
    [&header, sectors, b"a comment"].concat()
}

#[test]
fn wrappers_and_further_tracks_make_no_difference() {
    let (c64, apple) = (saved(d64(&[1]).unwrap()), saved(prodos_volume(&[1], &[1]).unwrap()));
    let atari = saved(atr(&[1], &[1]).unwrap());
    let longer = |bytes| [c64.clone(), vec![0; bytes]].concat();
    for (name, image) in [
        ("error codes", longer(683)),
        ("41 tracks", longer(6 * 17 * 256)),
        ("42 tracks with error codes", longer(7 * 17 * 256 + 802)),
        ("d71", longer(c64.len())),
        ("x64", [b"\x43\x15\x41\x64".as_slice(), &[0; 60], &c64].concat()),
        ("2mg", two_img(1, &apple)),
        ("2mg in DOS order", two_img(0, &dos_order(&apple))),
        ("xfd", atari[16..].to_vec()),
    ] {
        let changed = with_save(&image, 1, &save(2)).unwrap();
        let slots = save_slots(&changed).unwrap();
        assert!(slots[0].starts_with(&save(1)) && slots[1].starts_with(&save(2)), "{name}");
        assert_eq!((slots.len(), changed.len()), (2, image.len()), "{name}");
    }
}

#[test]
fn a_save_that_was_copied_off_its_disk_is_read() {
    for file in [save(1), [b"C64File\0".as_slice(), &[0; 18], &save(1)].concat()] {
        assert_eq!(save_slots(&file), Ok(vec![save(1)]));
    }
}

#[test]
fn another_format_is_named() {
    for (file, name) in [(&b"GCR-1541"[..], ".g64"), (b"WOZ2", ".woz"), (&two_img(2, &[]), ".nib")]
    {
        let error = save_slots(file).unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
    assert_eq!(save_slots(&two_img(1, &[0; 512])[..99]), Err(Error::Damaged("it is cut short")));
}

#[test]
fn a_broken_link_costs_one_slot_and_is_told() {
    let mut image = with_save(&saved(d64(&[1]).unwrap()), 1, &save(2)).unwrap();
    let sector = image.chunks_mut(256).find(|sector| sector[2..10] == save(2)[..8]).unwrap();
    sector[0] = 99;
    assert_eq!(all_slots(&image).unwrap()[..2], [Some(save(1)), None]);
}
