//! The narrow form in, 6502 instructions out. Instructions and registers are chosen together:
//! within a block by a beam search over what A, X and Y hold, and between blocks by contracts.

mod contracts;
mod moves;
mod patterns;
mod solve;
mod state;

use crate::asm::{self, A, Asm, Flag, X, Y};
use crate::graph::{self, Set};
use crate::narrow::alias::Memory;
use crate::narrow::calls::Passing;
use crate::narrow::liveness::Liveness;
use crate::narrow::{Byte, Exit, Function, Test};
use crate::weights::Weights;
use moves::{Path, Search};
use state::State;

/// How wide the searches are. More finds almost nothing, and takes longer.
struct Effort {
    beam: usize,
    offers: usize,
    rounds: usize,
}

struct Selector<'a> {
    function: &'a Function,
    memory: &'a Memory,
    weights: &'a Weights,
    recursive: bool,
    call_sites: u64,
    effort: Effort,
    liveness: Liveness,
    /// For each instruction, what is live after it.
    live_after: Vec<Vec<Set>>,
    /// For each edge its target, and whether code on it needs a block of its own.
    edges: Vec<Vec<(usize, bool)>>,
}

/// Returns the code, and how it wants its parameters. A recursive function gets all in memory.
pub fn select(
    function: &Function,
    memory: &Memory,
    weights: &Weights,
    recursive: bool,
    call_sites: u64,
) -> (asm::Function, Vec<Passing>) {
    let successors = function.successors();
    let predecessors = graph::predecessors(&successors);
    let edges = |targets: &Vec<usize>| {
        targets.iter().map(|&to| (to, targets.len() > 1 && predecessors[to].len() > 1)).collect()
    };
    let liveness = Liveness::new(function);
    let selector = Selector {
        function,
        memory,
        weights,
        recursive,
        call_sites,
        effort: Effort { beam: 12, offers: 10, rounds: if weights.is_hot() { 6 } else { 3 } },
        live_after: function.blocks.iter().map(|block| liveness.after_each(block)).collect(),
        liveness,
        edges: successors.iter().map(edges).collect(),
    };
    let contracts = contracts::choose(&selector);
    let passing = |&param: &u32| match contracts[0].holders(Byte::Var(param)).next() {
        Some(reg) => Passing::Register(reg),
        None if recursive || selector.liveness.on_entry[0].contains(param as usize) => {
            Passing::Memory
        }
        None => Passing::Unused,
    };
    let passing: Vec<Passing> = function.params.iter().map(passing).collect();
    let mut out = selector.assemble(&contracts);
    let in_memory = |(&var, &passing)| (passing == Passing::Memory).then_some(var);
    out.params = function.params.iter().zip(&passing).map(in_memory).collect();
    out.inputs = [A, X, Y].map(|reg| passing.contains(&Passing::Register(reg)));
    (out, passing)
}

impl Selector<'_> {
    /// The best ways through `block`, each ending in another state.
    fn search(&self, index: usize, contract: State) -> (Search<'_>, Vec<Path>) {
        let block = &self.function.blocks[index];
        let weight = self.weights.blocks[index];
        let mut search = Search::new(self.memory, weight);
        let prune = |mut paths: Vec<Path>, live: &Set| {
            paths.iter_mut().for_each(|path| path.state.keep_only(live));
            paths.sort_by_cached_key(|path| contracts::rank(path.state, path.cost, weight));
            let mut best: Vec<Path> = Vec::new();
            for path in paths {
                if best.len() < self.effort.beam && best.iter().all(|kept| kept.state != path.state)
                {
                    best.push(path);
                }
            }
            best
        };
        let mut paths = vec![Path::new(contract)];
        for ((inst, live), carry) in
            block.insts.iter().zip(&self.live_after[index]).zip(block.carry_after())
        {
            search.live.clone_from(live);
            inst.defines().for_each(|var| search.live.remove(var as usize));
            paths = prune(search.instruction(&paths, inst, carry), live);
        }
        search.live = self.liveness.on_exit(block);
        paths = search.exit(&paths, block.exit, self.function.returns_bool);
        if !matches!(block.exit, Exit::Return(_)) {
            paths.iter_mut().for_each(|path| path.state.tested = None);
            paths = prune(paths, &search.live);
        }
        (search, paths)
    }

    fn endings(&self, block: usize, contract: State) -> Vec<(State, u64)> {
        let paths = self.search(block, contract).1;
        if self.edges[block].is_empty() {
            return paths
                .iter()
                .map(|path| (State::default(), path.cost))
                .min()
                .into_iter()
                .collect();
        }
        paths.iter().map(|path| (path.state, path.cost)).collect()
    }

    /// The code that turns `state` into the contract of `target`.
    fn shuffle(&self, state: State, target: usize, goal: State, weight: u64) -> Vec<Asm> {
        let mut search = Search::new(self.memory, weight);
        search.live.clone_from(&self.liveness.on_entry[target]);
        let arranged = search.arrange(Path::new(state), goal.holds, 0);
        let settled =
            arranged.into_iter().map(|path| search.settle(path, |_, byte| goal.is_dirty(byte)));
        let best = settled.min_by_key(|path| path.cost).expect("memory is always a way");
        search.code(best)
    }

    fn assemble(&self, contracts: &[State]) -> asm::Function {
        let function = self.function;
        let mut out = asm::Function {
            blocks: vec![asm::Block::default(); function.blocks.len()],
            outgoing: function.outgoing.clone(),
            tests_result: true,
            ..asm::Function::default()
        };
        for (index, edges) in self.edges.iter().enumerate() {
            let (search, paths) = self.search(index, contracts[index]);
            let edge_weights = self.weights.edges[index];
            let total = |path: &&Path| {
                let cost = |(edge, &(to, _)): (usize, &(usize, bool))| {
                    self.edge_cost(index, edge, path.state, &contracts[to])
                };
                (
                    path.cost + edges.iter().enumerate().map(cost).sum::<u64>(),
                    path.state.tested != path.state.holds[A],
                )
            };
            let path = *paths.iter().min_by_key(total).expect("a block has an ending");
            let mut targets = Vec::new();
            for (&(to, _), weight) in edges.iter().zip(edge_weights) {
                let code = self.shuffle(path.state, to, contracts[to], weight);
                targets.push(out.blocks.len());
                let exit = asm::Exit::Jump(to);
                out.blocks.push(asm::Block {
                    code,
                    exit,
                    weight,
                    edge_weights: [weight, 0],
                    carry: None,
                });
            }
            let exit = match function.blocks[index].exit {
                Exit::Jump(_) => asm::Exit::Jump(targets[0]),
                Exit::Branch(test, ..) => asm::Exit::Branch(flag(test), targets[0], targets[1]),
                Exit::Return(results) => {
                    out.results = [A, X, Y].map(|reg| results[reg].is_some());
                    out.tests_result &= results[A].is_some() && path.state.tested == results[A];
                    asm::Exit::Return
                }
                Exit::Panic => asm::Exit::Panic,
                Exit::Unreachable => asm::Exit::Unreachable,
            };
            let (code, weight) = (search.code(path), self.weights.blocks[index]);
            out.blocks[index] = asm::Block { code, exit, weight, edge_weights, carry: None };
        }
        out
    }
}

fn flag(test: Test) -> Flag {
    match test {
        Test::Equal(..) => Flag::Zero,
        Test::Negative(_) => Flag::Negative,
        Test::Carry => Flag::Carry,
    }
}
