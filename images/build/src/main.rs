//! The command line of the image builder.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use ferric_build::{Machine, Variant, Workspace};
use serde_json::json;

/// Builds Ferric for the 6502. Run it inside a checkout.
#[derive(Parser)]
#[command(version)]
enum Task {
    /// Build program files and disk images into target/images
    Images {
        /// The machines to build [default: all]
        machines: Vec<String>,
        /// Keep bounds checks, and write to target/images/checked
        #[arg(long)]
        checked: bool,
        /// Move the code up by this many bytes, and write to target/images/shifted
        #[arg(long, value_name = "BYTES", conflicts_with = "checked")]
        shift: Option<u8>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Build nothing, and print the functions whose names contain this [default machine: sim]
        #[arg(long, value_name = "FUNCTION", conflicts_with_all = ["json", "shift"])]
        dump: Option<String>,
        /// The pass of the lowering after which to print them
        #[arg(long, value_name = "PASS", default_value = "emit", requires = "dump")]
        after: String,
    },
    /// Print a machine crate as the one LLVM IR module that the lowering reads
    Ir {
        /// A folder in frontends/
        machine: String,
    },
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::find()?;
    let report = match task {
        Task::Ir { machine } => workspace.package_to_ir(&format!("ferric-{machine}"))?,
        Task::Images { machines, checked, shift, json, dump, after } => {
            let variant = if checked { Variant::Checked } else { Variant::Shipped };
            match dump {
                Some(function) => {
                    ensure!(machines.len() <= 1, "--dump takes one machine at a time");
                    let machine = Machine::named(machines.first().map_or("sim", String::as_str))?;
                    workspace.dump(machine, variant, &function, &after)?
                }
                None => {
                    images(&workspace, &machines, shift.map_or(variant, Variant::Shifted), json)?
                }
            }
        }
    };
    Ok(std::io::stdout().write_all(report.as_bytes())?)
}

fn images(workspace: &Workspace, names: &[String], variant: Variant, json: bool) -> Result<String> {
    let (mut text, mut rows, mut maps) = (String::new(), Vec::new(), Vec::new());
    for machine in Machine::chosen(names)? {
        let image = workspace.image(machine, variant)?;
        let segments = image.program.segments.iter().map(
            |segment| json!({ "name": segment.name, "start": segment.start, "bytes": segment.size }),
        );
        maps.push(json!({ "name": machine.name, "segments": segments.collect::<Vec<_>>() }));
        for file in &image.files {
            let bytes = file.metadata()?.len();
            let path = file.strip_prefix(workspace.root())?.display().to_string();
            text += &format!("{path:<42}{bytes:>7} bytes, stack {} of 256\n", image.stack_bytes);
            rows.push(json!({
                "machine": machine.name, "file": file.file_name().map(|name| name.to_string_lossy()),
                "path": path, "bytes": bytes,
                "stack_bytes": image.stack_bytes,
            }));
        }
    }
    let report = json!({ "version": 1, "images": rows, "machines": maps });
    Ok(if json { format!("{report:#}\n") } else { text })
}
