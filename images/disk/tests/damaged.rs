//! The reader meets whatever a user hands to `ferric export`.

use ferric_disk::{Error, atr, d64, d81, dos_order, prodos_volume, save_slots};

#[test]
fn other_files_are_not_images() {
    for bytes in [&b""[..], b"1. e4 e5", &[0xFF; 143_360]] {
        assert_eq!(save_slots(bytes), Err(Error::UnknownImage));
    }
}

#[test]
fn damage_neither_panics_nor_hangs() {
    let program = [0x55; 3000];
    let volume = prodos_volume(&[1], &program).unwrap();
    // Each image, with the place where its directory starts.
    let images = [
        (d64(&program).unwrap(), 0x1_6600),
        (d81(&program).unwrap(), 0x6_1B00),
        (dos_order(&volume), 0xB00),
        (volume, 0x400),
        (atr(&[1], &program).unwrap(), 0x190),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for (image, directory) in images {
        assert_eq!(save_slots(&image), Ok(vec![]));
        let mut refused = 0;
        for _ in 0..200 {
            let mut damaged = image.clone();
            for _ in 0..random.usize(1..20) {
                damaged[directory + random.usize(..128)] = random.u8(..);
            }
            if random.u8(..4) == 0 {
                damaged.truncate(random.usize(..8000));
            }
            refused += usize::from(save_slots(&damaged).is_err());
        }
        assert!(refused > 0);
    }
}
