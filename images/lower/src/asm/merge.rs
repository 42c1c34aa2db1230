//! Makes the variables that share an address one variable, and runs the peephole again. A copy
//! between two of them then goes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::frames::Homes;
use super::{Arg, Function, peephole};
use crate::narrow::{Byte, Var};

pub fn run(index: usize, function: &mut Function, homes: &Homes) {
    let own = homes.locals.range((index, 0)..=(index, Var::MAX));
    let leaders: BTreeMap<_, Var> = own.map(|(&(_, var), &home)| (home, var)).collect();
    let rename =
        |var: &mut Var| *var = homes.locals.get(&(index, *var)).map_or(*var, |at| leaders[at]);
    function.params.iter_mut().flatten().for_each(rename);
    for asm in function.blocks.iter_mut().flat_map(|block| &mut block.code) {
        match &mut asm.arg {
            Arg::Byte(Byte::Var(var)) => rename(var),
            Arg::Indirect(pair) => pair.iter_mut().for_each(rename),
            Arg::Call(call) => {
                for argument in &mut Rc::make_mut(call).arguments {
                    if let Byte::Var(var) = argument {
                        rename(var);
                    }
                }
            }
            _ => {}
        }
    }
    peephole::run(function);
}
