//! Reading descriptions, and refusing those that contradict themselves or each other.

use crate::Description;

/// Reads each folder's text. An error names the file and the cause.
pub(crate) fn read_all(texts: &[(&str, &str)]) -> Result<Vec<Description>, String> {
    let mut machines: Vec<Description> = Vec::new();
    for &(id, text) in texts {
        let in_file = |fault| format!("frontends/{id}/machine.toml: {fault}");
        let machine = read(id, text).map_err(in_file)?;
        if let Some(twin) = machines.iter().find(|other| other.name == machine.name) {
            let fault = format!("frontends/{} is called `{}` too; rename one", twin.id, twin.name);
            return Err(in_file(fault));
        }
        machines.push(machine);
    }
    machines.sort_by_key(|machine| machine.order);
    Ok(machines)
}

fn read(id: &str, text: &str) -> Result<Description, String> {
    let mut machine: Description = toml::from_str(text).map_err(|error| error.to_string())?;
    machine.id = id.to_owned();
    for file in &mut machine.files {
        file.name = format!("ferric-{id}.{}", file.extension);
    }
    fault(&machine).map_or(Ok(machine), Err)
}

fn fault(machine: &Description) -> Option<String> {
    let Description { clock, memory, files, rig, .. } = machine;
    if !(1000..=clock.hertz).contains(&clock.program_hertz) || clock.frame_hertz == 0 {
        return Some(
            "`program_hertz` must be from 1000 to `hertz`, and `frame_hertz` above 0".into(),
        );
    }
    if memory.least_free_bytes == 0 {
        return Some("`least_free_bytes` must be above 0, or no build could fall short".into());
    }
    if files.is_empty() {
        return Some("`files` is empty; list what is released".into());
    }
    for (index, file) in files.iter().enumerate() {
        if file.steps.is_empty() {
            return Some(format!("the .{} file needs `steps` that start it", file.extension));
        }
        if files[..index].iter().any(|other| other.extension == file.extension) {
            return Some(format!("two files end in .{}", file.extension));
        }
        if !rig.rare_emulator
            && !file.beside
            && rig.trials.iter().all(|trial| trial.file != file.extension)
        {
            return Some(format!("no trial starts the .{} file; add one", file.extension));
        }
    }
    if let Some(trial) = rig.trials.iter().find(|trial| machine.file(&trial.file).is_none()) {
        return Some(format!("a trial starts a .{} file, which `files` lacks", trial.file));
    }
    (rig.emulator.is_none() && !rig.trials.is_empty()).then(|| "trials need an `emulator`".into())
}

#[cfg(test)]
mod tests {
    use super::read_all;

    const TOY: &str = r#"
        name = "Toy"
        order = 2
        needs = "Any."
        emulators = "VICE"
        manual = "None."
        assembly = []
        clock = { hertz = 2000, program_hertz = 1500, frame_hertz = 50 }
        [memory]
        zero_page_bytes = 9
        assembly_stack_bytes = 9
        interrupt_stack_bytes = 9
        least_free_bytes = 9
        [[files]]
        extension = "prg"
        format = "f"
        disk = false
        purpose = "All."
        steps = ["Run."]
        [rig]
        model = "m"
        emulator = "e"
        trials = [{ file = "prg", settings = [] }]"#;

    #[test]
    fn a_copy_takes_its_folders_name_and_needs_a_name_of_its_own() {
        let copy = TOY.replace("Toy", "Copy").replace("order = 2", "order = 1");
        let machines = read_all(&[("a", TOY), ("b", &copy)]).unwrap();
        let files: Vec<_> = machines.iter().map(|machine| &machine.files[0].name).collect();
        assert_eq!(files, ["ferric-b.prg", "ferric-a.prg"]);
        let error = read_all(&[("a", TOY), ("b", TOY)]).unwrap_err();
        assert!(error.contains("frontends/a is called `Toy` too"), "{error}");
    }

    #[test]
    fn any_forgotten_key_is_named() {
        for line in TOY.lines().filter(|line| line.contains('=')) {
            let key = line.split_whitespace().next().unwrap();
            let error = read_all(&[("toy", &TOY.replace(line, ""))]).unwrap_err();
            assert!(error.starts_with("frontends/toy/machine.toml: "), "{error}");
            assert!(error.contains(&format!("`{key}`")), "{key}: {error}");
        }
    }

    #[test]
    fn a_contradiction_is_named() {
        let file = &TOY[TOY.find("[[files]]").unwrap()..TOY.find("[rig]").unwrap()];
        for (right, wrong, cause) in [
            ("order = 2", "odrer = 2", "line 3"),
            ("1500", "2001", "`program_hertz` must"),
            ("frame_hertz = 50", "frame_hertz = 0", "`frame_hertz` above 0"),
            ("free_bytes = 9", "free_bytes = 0", "`least_free_bytes` must"),
            (r#"["Run."]"#, "[]", "needs `steps`"),
            (file, &file.repeat(2), "two files end in .prg"),
            (r#"file = "prg""#, r#"file = "d64""#, "no trial starts the .prg"),
            ("[] }]", r#"[] }, { file = "d64", settings = [] }]"#, "which `files` lacks"),
        ] {
            let error = read_all(&[("toy", &TOY.replace(right, wrong))]).unwrap_err();
            assert!(error.contains(cause), "{wrong}: {error}");
        }
    }
}
