//! The route from Rust source to IR, on the real compiler.

use ferric_build::Workspace;

const PROGRAM: &str = r#"
#![no_std]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
static mut COLUMN: [u8; 9] = [0; 9];
#[unsafe(no_mangle)]
extern "C" fn ferric_main() {
    unsafe {
        let index = usize::from((0xC000 as *const u8).read_volatile());
        (&raw mut COLUMN[index]).write_volatile(1);
    }
}
"#;

#[test]
fn ir_is_whole_and_names_no_path() {
    let workspace = Workspace::find().unwrap();
    let ir = workspace.source_to_ir(PROGRAM).unwrap();
    assert!(ir.contains("@ferric_main()") && ir.contains("-p:16:8-"), "{ir}");
    let undefined = |line: &&str| line.starts_with("declare") && !line.contains("@llvm.");
    assert_eq!(ir.lines().find(undefined), None);
    // Each call compiles in a folder of its own, and this source starts on another line.
    assert_eq!(ir, workspace.source_to_ir(&format!("\n\n{PROGRAM}")).unwrap());
}

#[test]
fn a_compile_error_is_passed_on() {
    let error = Workspace::find().unwrap().source_to_ir("#![no_std] use missing;").unwrap_err();
    assert!(error.to_string().contains("unresolved import `missing`"), "{error}");
}

#[test]
fn images_dumps_a_function_after_a_pass_or_lists_the_choices() {
    let dump = |function, pass| {
        let mut build = std::process::Command::new(env!("CARGO_BIN_EXE_ferric-build"));
        let output = build.args(["images", "--dump", function, "--after", pass]).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    let (passed, text) = dump("ferric_main", "fold");
    assert!(passed && text.starts_with("fn ferric_main()\n"), "{text}");
    let (passed, text) = dump("ferric_main", "unfold");
    assert!(!passed && text.contains("flow, fold, recursion"), "{text}");
}
