//! Runs programs in the file format of cc65's simulator, with its calls for input and output.

use std::collections::VecDeque;

use anyhow::{Result, bail, ensure};

use crate::{Cpu, Memory, UndocumentedOpcode};

// A call to one of these addresses is served by the host, and costs no more than its `jsr`.
const READ: u16 = 0xFFF6;
const WRITE: u16 = 0xFFF7;
const EXIT: u16 = 0xFFF9;
const FIRST_CALL: usize = 0xFFF4;

/// Why a program is not running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It exited with this code.
    Exit(u8),
    /// It wants to read, and has read all that it was fed.
    NeedsInput,
}

/// A 6502 with 64 KB of RAM, standard input and standard output.
#[derive(Clone)]
pub struct Sim65 {
    cpu: Cpu,
    memory: Box<Memory>,
    /// The zero-page address of the pointer to the stack that holds a call's arguments.
    argument_stack: u8,
    input: VecDeque<u8>,
    input_closed: bool,
    output: Vec<u8>,
}

impl Sim65 {
    /// Loads a program file. All other memory holds $FF, as it does in sim65.
    pub fn load(file: &[u8]) -> Result<Self> {
        let Some(&[argument_stack, load_low, load_high, start_low, start_high, ref body @ ..]) =
            file.strip_prefix(b"sim65\x02\x00")
        else {
            bail!("not a sim65 program: it must begin with a version 2 header for the 6502");
        };
        let load = usize::from(u16::from_le_bytes([load_low, load_high]));
        ensure!(load + body.len() <= FIRST_CALL, "the program runs past ${FIRST_CALL:04X}");
        let mut memory = Box::new([0xFF; 0x1_0000]);
        memory[load..][..body.len()].copy_from_slice(body);
        Ok(Self {
            cpu: Cpu::new(u16::from_le_bytes([start_low, start_high])),
            memory,
            argument_stack,
            input: VecDeque::new(),
            input_closed: false,
            output: Vec::new(),
        })
    }

    /// Adds to standard input.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.input.extend(bytes);
    }

    /// What the program has written since this was last called.
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    /// Runs until the program exits or waits for input. It is an error to need over `cycles` more.
    pub fn run(&mut self, cycles: u64) -> Result<Stop> {
        self.run_watched(cycles, |_, _| {})
    }

    /// Ends standard input, runs as [`Self::run`] does, and returns the exit code.
    pub fn run_to_exit(&mut self, cycles: u64) -> Result<u8> {
        self.input_closed = true;
        match self.run(cycles)? {
            Stop::Exit(code) => Ok(code),
            Stop::NeedsInput => unreachable!("a read from closed input returns at once"),
        }
    }

    /// All of memory.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// All of memory, to change.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// Cycles since the program was loaded.
    pub fn cycles(&self) -> u64 {
        self.cpu.cycles
    }

    /// The most stack that the program has used.
    pub fn stack_bytes(&self) -> u16 {
        self.cpu.stack_bytes()
    }

    /// As [`Self::run`], and tells `watch` the address and the cycles of each instruction.
    pub(crate) fn run_watched(
        &mut self,
        cycles: u64,
        mut watch: impl FnMut(u16, u64),
    ) -> Result<Stop> {
        let deadline = self.cpu.cycles.saturating_add(cycles);
        loop {
            // The call addresses hold $FF, which is no opcode, so the hot loop need not test for them.
            let Some(fault) = run_until(&mut self.cpu, &mut self.memory, deadline, &mut watch)
            else {
                bail!("still running after {cycles} cycles, at ${:04X}", self.cpu.pc);
            };
            match fault.address {
                EXIT => return Ok(Stop::Exit(self.cpu.a)),
                READ if self.input.is_empty() && !self.input_closed => return Ok(Stop::NeedsInput),
                READ | WRITE => self.transfer()?,
                _ => return Err(fault.into()),
            }
        }
    }

    /// `read` or `write`: the count is in A and X, the buffer and the file on the argument stack.
    fn transfer(&mut self) -> Result<()> {
        let count = usize::from(u16::from_le_bytes([self.cpu.a, self.cpu.x]));
        let (start, file) = (usize::from(self.pop_argument()), self.pop_argument());
        let Some(buffer) = self.memory.get_mut(start..start + count) else {
            bail!("a buffer of {count} bytes at ${start:04X} runs past the end of memory");
        };
        let moved = match (self.cpu.pc, file) {
            (READ, 0) => std::io::Read::read(&mut self.input, buffer)?,
            (WRITE, 1 | 2) => std::io::Write::write(&mut self.output, buffer)?,
            _ => bail!("the program used file {file}; only the standard streams are open"),
        };
        [self.cpu.a, self.cpu.x] = u16::try_from(moved)?.to_le_bytes();
        self.cpu.return_from_subroutine(&mut *self.memory);
        Ok(())
    }

    fn pop_argument(&mut self) -> u16 {
        let word = |memory: &Memory, at: u16| {
            u16::from_le_bytes([at, at.wrapping_add(1)].map(|at| memory[usize::from(at)]))
        };
        let top = word(&self.memory, self.argument_stack.into());
        self.memory[self.argument_stack.into()..][..2]
            .copy_from_slice(&top.wrapping_add(2).to_le_bytes());
        word(&self.memory, top)
    }
}

/// The hot loop. It works on a copy of the CPU, which the compiler can keep in registers.
#[inline(never)]
fn run_until(
    saved: &mut Cpu,
    memory: &mut Memory,
    deadline: u64,
    watch: &mut impl FnMut(u16, u64),
) -> Option<UndocumentedOpcode> {
    let mut cpu = *saved;
    let fault = loop {
        let (address, before) = (cpu.pc, cpu.cycles);
        if before > deadline {
            break None;
        }
        if let Err(fault) = cpu.step(memory) {
            break Some(fault);
        }
        watch(address, cpu.cycles.wrapping_sub(before));
    };
    *saved = cpu;
    fault
}
