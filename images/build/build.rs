//! Writes the rows of `MACHINES`, which is a static, from the machines' descriptions.

#[path = "../machine/gather.rs"]
mod gather;

use std::path::Path;
use std::{env, fs, io};

use ferric_machine::{Description, File, Memory};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    gather::gather("pack", Some("super::Parts"))?;
    let rows: String = Description::all().iter().map(row).collect();
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("machines.rs"), format!("&[SIMULATOR, {rows}]"))
}

fn row(Description { id, assembly, memory, files, .. }: &Description) -> String {
    let Memory { zero_page_bytes, assembly_stack_bytes, interrupt_stack_bytes, .. } = memory;
    let packaging = |File { name, format, .. }: &File| {
        let unknown = format!(
            "frontends/{id}/machine.toml: `{format}` is neither in its tools/pack.rs nor among the \
             FORMATS in images/build/src/machines.rs"
        );
        format!(
            "Packaging {{ file: {name:?}, pack: packer({id:?}, {format:?}).expect({unknown:?}) }},\n"
        )
    };
    let packaging: String = files.iter().map(packaging).collect();
    format!(
        "Machine {{
            name: {id:?},
            assembly: &{assembly:?},
            config: CONFIG,
            zero_page_bytes: {zero_page_bytes},
            assembly_stack_bytes: {assembly_stack_bytes},
            interrupt_stack_bytes: {interrupt_stack_bytes},
            packaging: &[{packaging}],
        }},\n"
    )
}
