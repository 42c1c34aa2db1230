//! A client for VICE's binary monitor, as the VICE manual describes it.

use std::io::{BufReader, Read, Write};
use std::net::TcpStream;

use anyhow::{Context, Result, bail, ensure};

use super::process::PATIENCE;

pub(super) const MEMORY_GET: u8 = 0x01;
pub(super) const MEMORY_SET: u8 = 0x02;
pub(super) const CHECKPOINT_SET: u8 = 0x12;
pub(super) const CHECKPOINT_TOGGLE: u8 = 0x15;
pub(super) const REGISTERS_GET: u8 = 0x31;
pub(super) const REGISTERS_SET: u8 = 0x32;
pub(super) const RESOURCE_SET: u8 = 0x52;
pub(super) const ADVANCE: u8 = 0x71;
pub(super) const BANKS_AVAILABLE: u8 = 0x82;
pub(super) const REGISTERS_AVAILABLE: u8 = 0x83;
pub(super) const DISPLAY_GET: u8 = 0x84;
pub(super) const PALETTE_GET: u8 = 0x91;
pub(super) const JOYPORT_SET: u8 = 0xA2;
pub(super) const QUIT: u8 = 0xBB;

const REGISTER_INFO: u8 = 0x31;
const JAM: u8 = 0x61;
const STOPPED: u8 = 0x62;
/// The start byte and the protocol's version.
const OPENING: [u8; 2] = [2, 2];
/// One request is in flight at a time, so all share an id. Events have another.
const REQUEST_ID: [u8; 4] = [1, 0, 0, 0];

pub(super) struct Monitor {
    stream: BufReader<TcpStream>,
    /// The registers at the last stop.
    registers: Vec<u8>,
}

impl Monitor {
    pub fn new(stream: TcpStream) -> Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(Self { stream: BufReader::new(stream), registers: Vec::new() })
    }

    /// Sends a command, which stops the machine, and returns the body of its answer.
    pub fn ask(&mut self, command: u8, body: &[u8]) -> Result<Vec<u8>> {
        let length = (body.len() as u32).to_le_bytes();
        let request = [&OPENING[..], &length, &REQUEST_ID, &[command], body].concat();
        self.stream.get_mut().write_all(&request).context("VICE closed its monitor")?;
        loop {
            let (header, body) = self.receive()?;
            if header[8..] == REQUEST_ID {
                let error = header[7];
                ensure!(error == 0, "VICE refused command {command:#x} with error {error:#x}");
                return Ok(body);
            }
        }
    }

    /// Waits until the running machine stops.
    pub fn await_stop(&mut self) -> Result<()> {
        while self.receive()?.0[6] != STOPPED {}
        Ok(())
    }

    /// A register's value at the last stop.
    pub fn register(&self, id: u8) -> Result<u16> {
        let item = items(&self.registers).find(|item| item[0] == id);
        item.map(|item| word(&item[1..])).context("VICE sent no registers")
    }

    fn receive(&mut self) -> Result<([u8; 12], Vec<u8>)> {
        let mut header = [0; 12];
        self.stream.read_exact(&mut header).context("VICE's monitor did not answer")?;
        ensure!(header[0] == OPENING[0], "the answer is not from VICE's binary monitor");
        let mut body = vec![0; u32::from_le_bytes(header[2..6].try_into()?) as usize];
        self.stream.read_exact(&mut body).context("VICE's monitor broke off")?;
        match header[6] {
            JAM => bail!("the machine ran into an illegal instruction"),
            REGISTER_INFO => self.registers.clone_from(&body),
            _ => {}
        }
        Ok((header, body))
    }
}

pub(super) fn word(bytes: &[u8]) -> u16 {
    u16::from_le_bytes([bytes[0], bytes[1]])
}

/// The items of a list: a count, then each item behind its length.
pub(super) fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = list.get(2..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (&length, after) = rest.split_first()?;
        let (item, after) = after.split_at_checked(length.into())?;
        rest = after;
        Some(item)
    })
}
