//! Looks at each function after each pass: verifies it, and prints it if that was asked for.
//!
//! The verifiers run wherever debug assertions are on, and so in every test that lowers anything.

#[cfg(test)]
mod examples;

use crate::error::{Error, Result};
use crate::pass::Pass;
use crate::wide::Module;
use crate::{Output, asm, narrow, wide};

/// What a verifier finds: nothing, or the rule that is broken.
pub type Verdict = std::result::Result<(), String>;

/// `Ok` if `holds`. Otherwise the broken rule is `complaint`.
pub fn require(holds: bool, complaint: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(complaint()) }
}

#[derive(Default)]
pub struct Inspector {
    /// The pass after which to print, and part of a function's name.
    request: Option<(Pass, String)>,
    /// The Rust names that the request matches.
    chosen: Vec<String>,
    pub text: String,
}

impl Inspector {
    pub fn printing(function: &str, pass: &str) -> Result<Self> {
        let Some(pass) = Pass::ALL.into_iter().find(|known| known.name() == pass) else {
            let names = Pass::ALL.map(Pass::name).join(", ");
            return Err(Error::new(format!("there is no pass `{pass}`; the passes are {names}")));
        };
        Ok(Self { request: Some((pass, function.to_owned())), ..Self::default() })
    }

    /// Finds the functions that the request names: those of exactly that name, if there are any.
    pub fn choose(&mut self, module: &Module) -> Result<()> {
        let Some((_, part)) = &self.request else { return Ok(()) };
        let mut names: Vec<&str> = module.functions.iter().map(|f| f.rust_name.as_str()).collect();
        let exact = names.contains(&part.as_str());
        let matches = |name: &&&str| if exact { *name == part } else { name.contains(part) };
        self.chosen = names.iter().filter(matches).map(|&name| name.to_owned()).collect();
        if self.chosen.is_empty() {
            names.sort_unstable();
            names.dedup();
            return Err(Error::new(format!(
                "no function's name contains `{part}`. It may be inlined; the functions are\n  {}",
                names.join("\n  ")
            )));
        }
        Ok(())
    }

    /// Takes the result of `pass` for the function `name`.
    pub fn after(
        &mut self,
        pass: Pass,
        name: &str,
        print: impl FnOnce() -> String,
        verify: impl FnOnce() -> Verdict,
    ) -> Result<()> {
        let asked = self.request.as_ref().is_some_and(|request| request.0 == pass);
        if asked && self.chosen.iter().any(|chosen| chosen == name) {
            self.text += if self.text.is_empty() { "" } else { "\n" };
            self.text += &print();
        }
        let verdict = if cfg!(debug_assertions) { verify() } else { Ok(()) };
        verdict.map_err(|rule| Error::new(format!("after `{}`, {rule}", pass.name())).inside(name))
    }

    pub fn wide(&mut self, pass: Pass, module: &Module, index: usize) -> Result<()> {
        let function = &module.functions[index];
        let print = || wide::print::function(module, function, None);
        self.after(pass, &function.rust_name, print, || wide::verify::run(module, function, pass))
    }

    /// Takes the result of a pass that changes no function.
    pub fn analysis(
        &mut self,
        pass: Pass,
        name: &str,
        print: impl FnOnce() -> String,
    ) -> Result<()> {
        self.after(pass, name, print, || Ok(()))
    }

    pub fn narrow(
        &mut self,
        pass: Pass,
        module: &Module,
        index: usize,
        function: &narrow::Function,
    ) -> Result<()> {
        let name = &module.functions[index].rust_name;
        let print = || narrow::print::function(module, name, function);
        self.after(pass, name, print, || narrow::verify::run(function, pass))
    }

    pub fn asm(
        &mut self,
        pass: Pass,
        module: &Module,
        index: usize,
        function: &asm::Function,
    ) -> Result<()> {
        let print = || asm::print::function(module, index, function, None);
        self.after(pass, &module.functions[index].rust_name, print, || asm::verify::run(function))
    }

    /// The assembler is the verifier of the printed source.
    pub fn emitted(&mut self, output: &Output) -> Result<()> {
        output.functions.iter().try_for_each(|function| {
            self.analysis(Pass::Emit, &function.rust_name, || {
                let [start, end] = ["", "_end"].map(|end| format!("{}{end}:", function.label));
                let lines = output.assembly.lines().skip_while(|&line| line != start);
                lines.take_while(|&line| line != end).flat_map(|line| [line, "\n"]).collect()
            })
        })
    }
}
