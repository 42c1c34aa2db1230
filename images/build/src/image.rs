//! The whole route for one machine.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ferric_lower::{Options, Output};

use crate::link::link_with;
use crate::spread::link_spread;
use crate::{Machine, Program, Source, Workspace};

/// The 6502's stack is one page.
const STACK_BYTES: u16 = 256;

/// Whether an image keeps Rust's run-time checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// As released: a path that can only panic is taken to be unreachable.
    Shipped,
    /// For tests: a failed bounds check jumps to `ferric_panic`. Its files go in `checked/`.
    Checked,
    /// As released, with this many idle bytes before the code: a placebo for measurements, since
    /// only the places where pages are crossed change. Its files go in `shifted/`.
    Shifted(u8),
}

/// A built machine.
pub struct Image {
    /// The linked program, before packaging.
    pub program: Program,
    /// What the lowering made, with the Rust name of each function and static.
    pub lowered: Output,
    /// The worst case: Rust, assembly and interrupts together.
    pub stack_bytes: u16,
    /// The files that were written, in the order of the machine's packaging.
    pub files: Vec<PathBuf>,
}

impl Workspace {
    /// Builds `machine` into `target/images`, and leaves its `.ll`, `.s`, `.lbl` and `.map`.
    pub fn image(&self, machine: &Machine, variant: Variant) -> Result<Image> {
        self.build(machine, variant).with_context(|| format!("cannot build {}", machine.package()))
    }

    /// Prints the functions of `machine` whose names contain `function`, after a pass of the lowering.
    pub fn dump(
        &self,
        machine: &Machine,
        variant: Variant,
        function: &str,
        pass: &str,
    ) -> Result<String> {
        let ir = self.package_to_ir(&machine.package())?;
        Ok(ferric_lower::dump(&ir, &options(machine, variant), function, pass)?)
    }

    fn build(&self, machine: &Machine, variant: Variant) -> Result<Image> {
        let folder = match variant {
            Variant::Shipped => self.images_folder(),
            Variant::Checked => self.images_folder().join("checked"),
            Variant::Shifted(_) => self.images_folder().join("shifted"),
        };
        let write = |name: &str, bytes: &[u8]| -> Result<PathBuf> {
            let path = folder.join(name);
            ferric_disk::write_atomically(&path, bytes)?;
            Ok(path)
        };

        let ir = self.package_to_ir(&machine.package())?;
        let ir_file = write(&format!("{}.ll", machine.name), ir.as_bytes())?;

        let lowered = ferric_lower::lower(&ir, &options(machine, variant))
            .with_context(|| format!("cannot lower {}", ir_file.display()))?;
        write(&format!("{}.s", machine.name), lowered.assembly.as_bytes())?;
        let stack_bytes = worst_case_stack(machine, lowered.stack_bytes)?;

        let own_file = |name: &str| self.root().join("frontends").join(machine.name).join(name);
        let shift = if let Variant::Shifted(bytes) = variant { bytes } else { 0 };
        let padding = format!(".code\n.res {shift}");
        let config = own_file(machine.config);
        let config_text =
            fs::read_to_string(&config).with_context(|| config.display().to_string())?;
        let program = link_spread(
            &lowered.assembly,
            &lowered.cold_parts,
            &config_text,
            |assembly, config| {
                let files = machine.assembly.iter().map(|name| Source::File(own_file(name)));
                let sources: Vec<_> =
                    files.chain([Source::Text(&padding), Source::Text(assembly)]).collect();
                link_with(&sources, &Source::Text(config), &machine.symbols())
            },
        )?;
        write(&format!("{}.lbl", machine.name), program.label_file().as_bytes())?;
        write(&format!("{}.map", machine.name), program.map.as_bytes())?;

        let files = machine.packaging.iter().map(|packaging| {
            let bytes = (packaging.pack)(self, &program);
            write(
                packaging.file,
                &bytes.with_context(|| format!("cannot make {}", packaging.file))?,
            )
        });
        let files = files.collect::<Result<_>>()?;
        Ok(Image { program, lowered, stack_bytes, files })
    }
}

fn options(machine: &Machine, variant: Variant) -> Options {
    Options {
        zero_page_bytes: machine.zero_page_bytes,
        checked: variant == Variant::Checked,
        recursion_limit: ferric_core::RECURSION_LIMIT,
    }
}

fn worst_case_stack(machine: &Machine, rust: u16) -> Result<u16> {
    let (assembly, interrupts) = (machine.assembly_stack_bytes, machine.interrupt_stack_bytes);
    let total = rust.saturating_add(assembly).saturating_add(interrupts);
    ensure!(
        total <= STACK_BYTES,
        "the stack could need {total} bytes (Rust {rust}, assembly {assembly}, interrupts \
         {interrupts}) and has {STACK_BYTES}; shorten the deepest chain of calls, or recurse less"
    );
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stack_may_be_filled_but_not_overrun() {
        let machine = Machine { interrupt_stack_bytes: 6, ..*Machine::named("sim").unwrap() };
        let room = 250 - machine.assembly_stack_bytes;
        assert_eq!(worst_case_stack(&machine, room).unwrap(), 256);
        let error = worst_case_stack(&machine, room + 1).unwrap_err();
        assert!(error.to_string().contains("257 bytes"), "{error}");
    }
}
