//! Ferric on the MEGA65, at 40 MHz. It uses no ROM and no interrupt.
#![no_std]

mod chips;
mod colours;
mod drive;
mod paint;
mod pictures;
mod screen;
mod table;

use chips::Register;
use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound, key};

const VIDEO_STANDARD: Register = Register(0xD06F);
const SID: Register = Register(0xD400);
/// The oldest key in the hardware's queue, as ASCII. A write drops it.
const KEY_QUEUE: Register = Register(0xD610);
const FRAMES: Register = Register(0xD7FA);
const CIA: Register = Register(0xDC00);

const TRIANGLE: u8 = 0x10;
const SAWTOOTH: u8 = 0x20;
const NOISE: u8 = 0x80;
/// Each [`Sound`]'s note, and how slowly it dies away.
const PITCHES: [u8; 3] = [0x1C, 0x38, 0x07];
const DECAYS: [u8; 3] = [5, 9, 7];

/// Frames before a held joystick repeats, and between repeats.
const REPEAT_DELAY: u8 = 18;
const REPEAT_RATE: u8 = 5;

/// The machine.
pub struct Mega65 {
    screen: screen::Screen,
    drive: drive::Drive,
    /// The frame at which the last whole tenth of a second ended.
    counted_frame: u8,
    /// The joysticks' closed switches, the frame when they were read, and frames to a repeat.
    stick: u8,
    stick_frame: u8,
    repeat_in: u8,
}

impl Mega65 {
    /// The machine at power-on.
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Mega65 {
            screen: screen::Screen::new(),
            drive: drive::Drive::new(),
            counted_frame: 0,
            stick: 0,
            stick_frame: 0,
            repeat_in: 0,
        }
    }

    /// Takes the machine over from whatever ROM started the program.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.power"), inline(never))]
    pub fn switch_on(&mut self) {
        self.screen.switch_on();
        table::clear();
        // No line of the keyboard is driven, so the ports show the joysticks alone.
        CIA.at(2).set(0xFF);
        CIA.at(3).set(0);
        CIA.set(0xFF);
        for register in 0..24 {
            SID.at(register).set(0);
        }
        SID.at(24).set(15);
        while KEY_QUEUE.get() != 0 {
            KEY_QUEUE.set(0);
        }
        self.counted_frame = FRAMES.get();
    }

    /// Reads both joysticks, at most once a frame, which outlasts their bounce.
    fn read_sticks(&mut self) -> u8 {
        const KEYS: [u8; 5] = [key::UP, key::DOWN, key::LEFT, key::RIGHT, key::SELECT];
        const DIRECTIONS: u8 = 0x0F;
        let frame = FRAMES.get();
        if core::mem::replace(&mut self.stick_frame, frame) == frame {
            return key::NONE;
        }
        let closed = !(CIA.get() & CIA.at(1).get()) & 0x1F;
        let mut pressed = closed & !core::mem::replace(&mut self.stick, closed);
        self.repeat_in = self.repeat_in.wrapping_sub(1);
        if pressed != 0 {
            self.repeat_in = REPEAT_DELAY;
        } else if self.repeat_in == 0 {
            (pressed, self.repeat_in) = (closed & DIRECTIONS, REPEAT_RATE);
        }
        for line in 0..5_u8 {
            if pressed & 1 != 0 {
                return KEYS[usize::from(line)];
            }
            pressed >>= 1;
        }
        key::NONE
    }
}

/// Strikes a note that dies away by itself.
#[inline(never)]
fn strike(pitch: u8, waveform: u8, decay: u8) {
    SID.at(1).set(pitch);
    SID.at(5).set(decay);
    // The SID runs at 1 MHz, and must see its gate closed.
    for _ in 0..100_u8 {
        SID.at(4).set(waveform);
    }
    SID.at(4).set(waveform | 1);
}

impl Platform for Mega65 {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");
    const COLUMNS: u8 = screen::COLUMNS;
    const ROWS: u8 = 24;
    const PANEL: u8 = 26;
    const IS_ANIMATED: bool = true;
    const NAMES_OPENINGS: bool = true;
    const HAS_TABLE: bool = true;

    fn clear(&mut self) {
        self.screen.clear();
    }

    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        self.screen.put(column, row, ascii, ink);
    }

    fn frame(&mut self, flipped: bool) {
        for line in 0..8 {
            let name = if flipped { line ^ 7 } else { line };
            self.put(0, line * 3 + 1, b'8' - name, Ink::Dim);
            self.put(line * 3 + 2, 24, b'a' + name, Ink::Dim);
        }
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        self.screen.square(place, look, tally);
    }

    fn set_palette(&mut self, palette: u8) {
        colours::load_palette(palette);
    }

    fn exchange(&mut self, key: [u8; 3], entry: &mut [u8; 8], is_written: bool) {
        table::exchange(key, entry, is_written);
    }

    fn slots(&self) -> u8 {
        8
    }

    fn key(&mut self) -> u8 {
        let typed = KEY_QUEUE.get();
        if typed == 0 {
            return self.read_sticks();
        }
        KEY_QUEUE.set(0);
        match typed {
            0x9D => key::LEFT,
            0x1D => key::RIGHT,
            0x91 => key::UP,
            0x11 => key::DOWN,
            // Run/Stop and Delete; then Help and F1.
            0x03 | 0x14 => key::BACK,
            0x1F | 0xF1 => b'?',
            0x01..=0x04 => key::NONE,
            _ => typed.to_ascii_uppercase(),
        }
    }

    fn tenths(&mut self, _searching: bool) -> u8 {
        let frames_a_tenth = if VIDEO_STANDARD.get() & 0x80 == 0 { 5 } else { 6 };
        let mut tenths = 0;
        while FRAMES.get().wrapping_sub(self.counted_frame) >= frames_a_tenth {
            self.counted_frame = self.counted_frame.wrapping_add(frames_a_tenth);
            tenths += 1;
        }
        tenths
    }

    fn random(&mut self) -> u8 {
        FRAMES.get()
    }

    #[inline(never)]
    fn sound(&mut self, sound: Sound) {
        let waveform = if sound == Sound::Refusal { SAWTOOTH } else { TRIANGLE };
        strike(PITCHES[sound as usize], waveform, DECAYS[sound as usize]);
    }

    fn sound_capture(&mut self) {
        strike(0x10, NOISE, 5);
    }

    #[inline(never)]
    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        self.drive.transfer(write, slot, buffer)
    }

    fn quit(&mut self) {
        chips::mega65_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(Mega65 = Mega65::new(), Mega65::switch_on);
