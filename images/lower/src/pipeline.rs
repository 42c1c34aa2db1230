//! The row of passes. The inspector sees each function after each of them.

use std::collections::BTreeMap;

use crate::asm::frames::{self, Homes};
use crate::asm::verify::Placement;
use crate::error::Result;
use crate::graph::{self, Set};
use crate::inspect::Inspector;
use crate::narrow::alias::Memory;
use crate::narrow::calls::Convention;
use crate::narrow::recursion::Recursion;
use crate::narrow::{self, calls, coalesce, defer, flow, fold, liveness, pairs, schedule, statics};
use crate::pass::Pass;
use crate::split::{ARGUMENT_BYTES, split};
use crate::weights::{self, Weights};
use crate::wide::inline::Inliner;
use crate::wide::profile::{self, Profile};
use crate::wide::ranges::Ranges;
use crate::wide::runtime::Runtime;
use crate::wide::{
    self, Address, Callee, Global, Module, Storage, branches, chains, legalize, phis, pointers,
    thread,
};
use crate::{Options, Output, asm, cold, emit, pages, parse, select};

struct Pipeline<'a> {
    options: &'a Options,
    inspector: &'a mut Inspector,
    module: Module,
    /// For each function, all that it calls, however indirectly.
    reach: Vec<Set>,
    /// The functions that the entry reaches, each after those that it calls.
    callees_first: Vec<usize>,
}

pub fn run(ir: &str, options: &Options, inspector: &mut Inspector) -> Result<Output> {
    // 1. Parse, and reduce the wide form to what the 6502 can do.
    let (mut module, runtime) = parse::parse(ir)?;
    let marks = cold::Marks::take(&mut module)?;
    inspector.choose(&module)?;
    let (reach, callees_first) = Default::default();
    let mut this = Pipeline { options, inspector, module, reach, callees_first };
    this.reduce(&runtime)?;
    let profile = this.rehearse(&runtime)?;
    let backward = this.follow_pointers()?;

    // 2. Split into bytes.
    let arguments = add_static(&mut this.module, "ferric_args", ARGUMENT_BYTES);
    let global = this.module.globals.last_mut().expect("it was just added");
    (global.storage, global.symbol) = (Storage::External, Some(global.rust_name.clone()));
    let depth = add_static(&mut this.module, "recursion depth", 1);
    let functions = this.split(arguments)?;
    let cold = marks.plan(&this.module, &functions, &this.reach)?;
    let memory = Memory::new(&this.module, &functions, &backward, &this.reach);
    for (index, function) in this.module.functions.iter().enumerate() {
        let print = || memory.print(&this.module, index);
        this.inspector.analysis(Pass::Alias, &function.rust_name, print)?;
    }
    let callers_first: Vec<usize> = this.callees_first.iter().rev().copied().collect();
    let runs = match &profile {
        Some(profile) => weights::measured_calls(profile, &this.reach),
        None => weights::guessed_calls(&this.module, &functions, &callers_first, &this.reach),
    };

    let crossings = profile.map(|profile| pages::survey(&functions, &runs, &profile));

    // 3. Compile each function, once its callees have chosen their conventions.
    let mut compiled = this.compile(functions, &memory, &runs, depth)?;

    // 4. Place the variables, and print.
    let homes = this.place(&mut compiled, &memory, &cold)?;
    let homes = Homes { crossings: crossings.unwrap_or_default(), ..homes };
    let output = emit::emit(&emit::Program {
        module: &this.module,
        functions: &compiled,
        homes: &homes,
        reach: &this.reach,
        cold: &cold,
        depth,
        options,
    });
    this.inspector.emitted(&output)?;
    Ok(output)
}

impl Pipeline<'_> {
    fn each_wide(&mut self, pass: Pass, run: impl Fn(&mut wide::Function)) -> Result<()> {
        (0..self.module.functions.len()).try_for_each(|index| {
            run(&mut self.module.functions[index]);
            self.inspector.wide(pass, &self.module, index)
        })
    }

    fn reduce(&mut self, runtime: &Runtime) -> Result<()> {
        let checked = self.options.checked;
        self.each_wide(Pass::Parse, |_| {})?;
        self.each_wide(Pass::Prune, |function| branches::prune(function, checked))?;
        self.each_wide(Pass::Phis, phis::run)?;
        self.each_wide(Pass::Legalize, |function| legalize::run(function, runtime))?;
        self.each_wide(Pass::Chains, chains::run)?;
        self.each_wide(Pass::Diamonds, branches::expand_selects)?;
        self.each_wide(Pass::Conditions, branches::short_circuit)?;
        self.each_wide(Pass::Edges, branches::isolate_edges)?;
        self.find_calls();
        Ok(())
    }

    fn find_calls(&mut self) {
        let reach = graph::closure(&self.module.call_graph());
        // A caller reaches all that its callee does, and one more unless they are in one cycle.
        self.callees_first = reach[0].iter().filter(|&f| f != 0).chain([0]).collect();
        self.callees_first.sort_by_key(|&f| reach[f].iter().filter(|&callee| callee != f).count());
        self.reach = reach;
    }

    /// Takes a profile, inlines by it, and takes another of the result.
    fn rehearse(&mut self, runtime: &Runtime) -> Result<Option<Profile>> {
        let checked = self.options.checked;
        let profile = profile::run(&mut self.module, runtime)?;
        self.each_wide(Pass::Profile, |_| {})?;
        if let Some(profile) = profile {
            let functions = &self.module.functions;
            let fixed = (0..functions.len()).filter(|&f| functions[f].section.is_some()).collect();
            let weights = weights::measured_blocks(&profile, &self.reach);
            Inliner {
                reach: &self.reach,
                callees_first: &self.callees_first,
                fixed: &fixed,
                weights,
            }
            .run(&mut self.module);
        }
        self.each_wide(Pass::Inline, |function| branches::prune(function, checked))?;
        self.each_wide(Pass::Thread, |function| {
            thread::run(function);
            branches::prune(function, checked);
            branches::short_circuit(function);
            branches::isolate_edges(function);
        })?;
        self.find_calls();
        profile::run(&mut self.module, runtime)
    }

    /// Returns how far back a pointer may step in each static.
    fn follow_pointers(&mut self) -> Result<Vec<u16>> {
        for function in &self.module.functions {
            let print =
                || wide::print::function(&self.module, function, Some(&Ranges::new(function)));
            self.inspector.analysis(Pass::Ranges, &function.rust_name, print)?;
        }
        pointers::check_recursive_frames(&self.module, &self.reach)?;
        let backward = pointers::backward_reach(&self.module);
        for function in &self.module.functions {
            let print = || pointers::print(&self.module, &backward);
            self.inspector.analysis(Pass::Pointers, &function.rust_name, print)?;
        }
        Ok(backward)
    }

    fn split(&mut self, arguments: Address) -> Result<Vec<narrow::Function>> {
        let module = &self.module;
        let mut functions = vec![narrow::Function::default(); module.functions.len()];
        for &index in &self.callees_first {
            let function = &mut functions[index];
            *function = split(module, &module.functions[index], arguments)?;
            self.inspector.narrow(Pass::Split, module, index, function)?;
            sweep(function);
            self.inspector.narrow(Pass::Sweep, module, index, function)?;
        }
        Ok(functions)
    }

    fn compile(
        &mut self,
        mut functions: Vec<narrow::Function>,
        memory: &Memory,
        runs: &[f64],
        depth: Address,
    ) -> Result<BTreeMap<usize, asm::Function>> {
        let Self { options, inspector, module, reach, callees_first } = self;
        let call_sites = call_sites(&functions);
        let mut conventions: Vec<Option<Convention>> = vec![None; functions.len()];
        let mut compiled = BTreeMap::new();
        for &index in callees_first.iter() {
            let function = &mut functions[index];
            let cycle: Set =
                reach[index].iter().filter(|&other| reach[other].contains(index)).collect();
            let recursive = cycle.contains(index);
            let weights = |function: &narrow::Function| Weights::new(function, runs[index]);
            let mut step = |pass, run: &dyn Fn(&mut narrow::Function)| {
                run(function);
                inspector.narrow(pass, module, index, function)
            };
            step(Pass::Calls, &|f| calls::run(f, &conventions, &cycle))?;
            step(Pass::Defer, &|f| defer::run(f, memory, &weights(f)))?;
            step(Pass::Schedule, &|f| schedule::run(f, memory))?;
            step(Pass::Statics, &|f| statics::run(f, memory))?;
            step(Pass::Pairs, &pairs::run)?;
            step(Pass::Coalesce, &|f| coalesce::run(f, &weights(f).blocks))?;
            step(Pass::Flow, &sweep)?;
            step(Pass::Fold, &fold::run)?;
            if recursive {
                let name = format!("{} (saved)", module.functions[index].rust_name);
                let column = || add_static(module, &name, options.recursion_limit.into());
                Recursion { index, cycle: &cycle, depth, checked: options.checked }
                    .run(function, column);
            }
            inspector.narrow(Pass::Recursion, module, index, function)?;

            let (mut code, params) =
                select::select(function, memory, &weights(function), recursive, call_sites[index]);
            inspector.asm(Pass::Select, module, index, &code)?;
            asm::peephole::run(&mut code);
            inspector.asm(Pass::Peephole, module, index, &code)?;
            let (clobbers, tests_result) = (code.clobbers(), code.tests_result);
            conventions[index] = Some(Convention { params, clobbers, tests_result });
            compiled.insert(index, code);
        }
        Ok(compiled)
    }

    fn place(
        &mut self,
        compiled: &mut BTreeMap<usize, asm::Function>,
        memory: &Memory,
        cold: &cold::Plan,
    ) -> Result<Homes> {
        let module = &self.module;
        let taken = ARGUMENT_BYTES as u16 + cold.window.map_or(0, |_| cold::GATE_ZERO_PAGE_BYTES);
        let zero_page = self.options.zero_page_bytes.min(256).saturating_sub(taken);
        let homes = frames::allocate(compiled, &self.reach, memory, zero_page)?;
        let placement = Placement::new(compiled, &homes, &self.reach);
        for (&index, function) in compiled.iter() {
            let print = || asm::print::function(module, index, function, Some(&homes));
            let name = &module.functions[index].rust_name;
            self.inspector.after(Pass::Frames, name, print, || placement.run(index))?;
        }
        for (&index, function) in compiled {
            asm::merge::run(index, function, &homes);
            self.inspector.asm(Pass::Merge, module, index, function)?;
        }
        Ok(homes)
    }
}

fn sweep(function: &mut narrow::Function) {
    flow::run(function);
    liveness::remove_dead(function);
}

fn add_static(module: &mut Module, name: &str, size: usize) -> Address {
    module.globals.push(Global {
        rust_name: name.to_owned(),
        bytes: vec![0; size],
        ..Global::default()
    });
    Address::of(module.globals.len() - 1)
}

fn call_sites(functions: &[narrow::Function]) -> Vec<u64> {
    let mut sites = vec![0; functions.len()];
    for call in functions.iter().flat_map(narrow::Function::insts).filter_map(narrow::Inst::as_call)
    {
        if let Callee::Function(callee) = call.callee {
            sites[callee] += 1;
        }
    }
    sites
}
