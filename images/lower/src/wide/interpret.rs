//! Runs the wide form. It is the reference that lowered code is tested
//! against, and it takes profiles.

use super::runtime::Runtime;
use super::{Address, Callee, Exit, Function, Module, Op, Operand, arithmetic, byte_count, mask};
use crate::error::{Error, Result};

const FIRST_STATIC: usize = 0x200;
const MOST_NESTED_CALLS: usize = 300;

pub struct Interpreter<'a> {
    module: &'a Module,
    runtime: &'a Runtime,
    pub memory: Vec<u8>,
    pub bases: Vec<u16>,
    steps_left: u64,
    /// For each function, how often each block ran, and how often it took a branch's first edge.
    pub counts: Vec<Vec<[u64; 2]>>,
    /// For each byte of memory, how often a load from a computed address began there.
    pub reads: Vec<u64>,
    /// Volatile accesses are taken to be hardware, and not memory.
    pub avoids_hardware: bool,
    /// A false `assume` or `range` is an error. Once passes have run, a fact may lack its inputs.
    pub checks_promises: bool,
    /// The last error was a use of hardware or assembly.
    met_hardware: bool,
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module, runtime: &'a Runtime, steps: u64) -> Result<Self> {
        let mut memory = vec![0; FIRST_STATIC];
        let mut bases = Vec::new();
        for global in &module.globals {
            memory.resize(memory.len().next_multiple_of(global.align.max(1) as usize), 0);
            bases.push(memory.len() as u16);
            memory.extend(&global.bytes);
        }
        if memory.len() > 0x10000 {
            return Err(Error::new("the statics exceed 64 KB"));
        }
        memory.resize(0x10000, 0);
        let counts = module.functions.iter().map(|f| vec![[0; 2]; f.blocks.len()]).collect();
        let mut this = Self {
            module,
            runtime,
            memory,
            bases,
            steps_left: steps,
            counts,
            reads: vec![0; 0x10000],
            avoids_hardware: false,
            checks_promises: false,
            met_hardware: false,
        };
        for (index, global) in module.globals.iter().enumerate() {
            for &(offset, target) in &global.addresses {
                this.store(u128::from(this.bases[index]) + offset as u128, 2, this.address(target));
            }
        }
        Ok(this)
    }

    fn address(&self, address: Address) -> u128 {
        let base = address.global.map_or(0, |global| self.bases[usize::from(global)]);
        base.wrapping_add(address.offset).into()
    }

    fn store(&mut self, address: u128, bytes: usize, value: u128) {
        for (offset, byte) in value.to_le_bytes().into_iter().take(bytes).enumerate() {
            self.memory[(address as usize + offset) & 0xffff] = byte;
        }
    }

    fn load(&self, address: u128, bytes: usize) -> u128 {
        let byte = |offset| u128::from(self.memory[(address as usize + offset) & 0xffff]);
        (0..bytes).map(|offset| byte(offset) << (8 * offset)).sum()
    }

    fn read(&self, operand: Operand, values: &[u128]) -> u128 {
        match operand {
            Operand::Value(value) => values[value],
            Operand::Const(value) => value,
            Operand::Address(address) => self.address(address),
        }
    }

    /// A cold function that meets hardware or assembly returns zero at once.
    pub fn call(&mut self, index: usize, arguments: Vec<u128>, depth: usize) -> Result<u128> {
        let function = &self.module.functions[index];
        match self.run(index, arguments, depth) {
            Err(_) if function.cold && std::mem::take(&mut self.met_hardware) => Ok(0),
            result => result.map_err(|error| error.inside(&function.rust_name)),
        }
    }

    fn run(&mut self, index: usize, mut values: Vec<u128>, depth: usize) -> Result<u128> {
        let function = &self.module.functions[index];
        let fail = |cause| Err(Error::new(cause));
        values.resize(function.values.len(), 0);
        let (mut previous, mut current) = (0, 0);
        loop {
            let block = &function.blocks[current];
            if self.steps_left == 0 || depth > MOST_NESTED_CALLS {
                return fail("it does not finish");
            }
            self.steps_left -= 1;
            self.counts[index][current][0] += 1;
            let inputs = block.phis.iter().filter_map(|phi| {
                let input = phi.inputs.iter().find(|input| input.0 == previous)?;
                Some((phi.result, self.read(input.1, &values)))
            });
            for (result, value) in inputs.collect::<Vec<_>>() {
                values[result] = value;
            }
            for inst in &block.insts {
                let bits = function.values[inst.result].bits;
                values[inst.result] = self.execute(&inst.op, bits, &values, depth)? & mask(bits);
            }
            if self.checks_promises {
                self.check_promises(function, current, &values)?;
            }
            previous = current;
            current = match block.exit {
                Exit::Jump(to) => to,
                Exit::Branch(on, _, no) if self.read(on, &values) == 0 => no,
                Exit::Branch(_, yes, _) => {
                    self.counts[index][current][1] += 1;
                    yes
                }
                Exit::Return(value) => return Ok(self.read(value, &values)),
                Exit::Panic => return fail("it panics"),
                Exit::Unreachable => return fail("it reaches `unreachable`"),
            };
        }
    }

    fn check_promises(&self, function: &Function, index: usize, values: &[u128]) -> Result<()> {
        let block = &function.blocks[index];
        let mut defined = (0..function.params).chain(block.insts.iter().map(|inst| inst.result));
        let strays = |value: usize| {
            let range = function.values[value].range;
            range.is_some_and(|(low, high)| !(low..=high).contains(&values[value]))
        };
        if defined.any(strays) {
            Err(Error::new("a value is outside its `range`"))
        } else if block.facts.iter().any(|&(fact, truth)| (self.read(fact, values) != 0) != truth) {
            Err(Error::new("an `assume` is false"))
        } else {
            Ok(())
        }
    }

    fn hardware(&mut self, what: &str) -> Result<u128> {
        self.met_hardware = true;
        Err(Error::new(format!("the interpreter cannot run {what}; mark its caller `#[cold]`")))
    }

    fn execute(&mut self, op: &Op, bits: u32, values: &[u128], depth: usize) -> Result<u128> {
        let read = |operand| self.read(operand, values);
        Ok(match *op {
            Op::Binary(op, a, b) => arithmetic::binary(op, bits, read(a), read(b)),
            Op::Compare(ref c) => arithmetic::compare(c, read(c.a), read(c.b)).into(),
            Op::Resize(a) => read(a),
            Op::SignExtend(from, a) => arithmetic::signed(from, read(a)) as u128,
            Op::Select(on, a, b) => read(if read(on) != 0 { a } else { b }),
            Op::Load { volatile: true, .. } | Op::Store { volatile: true, .. }
                if self.avoids_hardware =>
            {
                return self.hardware("a volatile access");
            }
            Op::Load { address, .. } => {
                let at = read(address);
                self.reads[at as usize & 0xffff] += u64::from(matches!(address, Operand::Value(_)));
                self.load(at, byte_count(bits))
            }
            Op::Store { bits, value, address, .. } => {
                self.store(read(address), byte_count(bits), read(value));
                0
            }
            Op::Call(ref callee, ref arguments) => {
                let arguments = arguments.iter().map(|argument| read(argument.1)).collect();
                let routine = match callee {
                    Callee::External(name) => self.runtime.routine(name),
                    Callee::Function(_) => None,
                };
                match routine.as_ref().unwrap_or(callee) {
                    Callee::Function(callee) => self.call(*callee, arguments, depth + 1)?,
                    Callee::External(name) => return self.hardware(name),
                }
            }
            Op::Lifetime { .. } => 0,
        })
    }
}
