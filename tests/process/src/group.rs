//! Process groups. Only Unix has them: elsewhere a program's own children are not ended with it.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The programs that lead a group, and are still running.
static LEADERS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn leaders() -> MutexGuard<'static, Vec<u32>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn spawn_leader(command: &mut Command) -> io::Result<Child> {
    let mut leaders = leaders();
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.spawn().inspect(|child| leaders.push(child.id()))
}

/// Ends the group that `child` leads, if it leads one.
pub(crate) fn end(child: &Child) {
    leaders().extract_if(.., |leader| *leader == child.id()).for_each(kill);
}

/// Ends every program that [`Process::start_apart`](crate::Process::start_apart) started, even a
/// hung one, and then this one.
pub fn end_all_and_exit(code: i32) -> ! {
    // The lock is held to the end: no other thread can drop its process and record a crash.
    let leaders = leaders();
    leaders.iter().copied().for_each(kill);
    std::process::exit(code)
}

#[cfg(unix)]
fn kill(leader: u32) {
    use nix::sys::signal::{Signal, killpg};
    let _ = killpg(nix::unistd::Pid::from_raw(leader.cast_signed()), Signal::SIGKILL);
}

#[cfg(not(unix))]
fn kill(_leader: u32) {}
