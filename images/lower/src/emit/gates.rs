//! The window, the gate into cold parts, and a stub for each function that is called through it.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Program;
use super::names::Names;
use crate::asm::Arg;
use crate::cold::{Tenant, WINDOW};
use crate::wide::Callee;

pub fn segment(program: &Program<'_>, part: usize) -> String {
    format!("COLD_{}", program.cold.parts[part])
}

/// The stack that a gate takes, with a callee that takes `callee` bytes. The caller's tenant and a
/// return address lie under the callee, or under the call of `ferric_fetch`.
pub fn stack_bytes(callee: u16) -> u16 {
    3 + callee.max(2)
}

pub fn print(program: &Program<'_>, names: &Names<'_>) -> String {
    let Some(window) = program.cold.window else { return String::new() };
    let mut out = format!(
        "\n.export {WINDOW}, {WINDOW}_end\n{WINDOW} = {}\n{WINDOW}_end = {WINDOW}+{}\n{}",
        names.expression(window.start),
        window.bytes,
        include_str!("gate.s")
    );
    let mut stubs = BTreeMap::new();
    for (&caller, function) in program.functions {
        for asm in function.code() {
            if let Arg::Call(call) = &asm.arg
                && let Callee::Function(callee) = call.callee
            {
                stubs.extend(program.cold.gate(caller, callee).map(|tenant| (callee, tenant)));
            }
        }
    }
    for (callee, tenant) in stubs {
        let tenant = match tenant {
            Tenant::Part(part) => (part + 1).to_string(),
            Tenant::Owner => "OWNER".to_owned(),
        };
        let (stub, target) = (names.gate(callee), names.function(callee));
        _ = writeln!(out, "{stub}:\n\tjsr ferric_gate\n\t.byte {tenant}\n\t.addr {target}");
    }
    out
}
