//! Programs that answer, hang, babble and die.
#![cfg(unix)]

use std::io;
use std::process::Command;
use std::time::{Duration, Instant};

use ferric_process::{Failure, Process};

type Start = fn(&mut Command) -> io::Result<Process>;
const WAYS: [Start; 3] = [Process::start, Process::start_apart, Process::start_logging];

fn shell(start: Start, script: &str) -> Process {
    start(Command::new("sh").args(["-c", script])).unwrap()
}

/// Only a hang takes this long.
fn in_good_time() -> Instant {
    Instant::now() + Duration::from_secs(60)
}

#[test]
fn lines_go_in_and_out_and_the_last_words_are_kept() {
    for start in WAYS {
        let mut process = shell(start, r#"read line; printf '%s\nlast' "$line"; exit 3"#);
        process.send("hello\n").unwrap();
        assert_eq!(process.read_line(in_good_time()).unwrap(), "hello");
        assert_eq!(process.finish(in_good_time()).unwrap().code(), Some(3));
        assert_eq!(process.take_unread(), "last");
    }
}

#[test]
fn silence_an_endless_line_and_an_exit_are_told_apart() {
    for start in WAYS {
        let soon = || Instant::now() + Duration::from_millis(20);
        assert!(matches!(shell(start, "read line").read_line(soon()), Err(Failure::Hung)));
        assert!(matches!(shell(start, "exec yes").finish(soon()), Err(Failure::Hung)));
        let failure = |script| shell(start, script).read_line(in_good_time()).unwrap_err();
        assert!(matches!(failure("exec cat /dev/zero"), Failure::Babbled));
        assert_eq!(failure("exit 7").to_string(), "crashed (exit status: 7)");
    }
}

#[test]
fn a_log_that_nobody_reads_does_not_hold_the_program_up() {
    let mut process = shell(Process::start_logging, "head -c 500000 /dev/zero >&2");
    let deadline = in_good_time();
    while !process.has_ended() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(5));
    }
    process.finish(deadline).unwrap();
    assert_eq!(process.take_unread().len(), 500_000);
}
