//! What only Linux can do: find every process that a program left, measure it, and confine it.

mod sandbox;
mod system_calls;
mod usage;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitOptions, getpgid, getpid, kill_process, set_child_subreaper, waitpid,
};

pub(crate) use self::sandbox::readable_by_all;
pub use self::sandbox::{check_that_programs_can_be_confined, run_confined};
pub(crate) use self::usage::{disk_used, free_space, memory_used, threads_used};
use super::ProcessorUse;

/// A shell can hand us children of its own, such as the `tee` in `2> >(tee log)`.
static INHERITED: LazyLock<Vec<Pid>> = LazyLock::new(children);

/// This still works when the file has been replaced by a newer release.
pub(crate) fn own_program() -> std::io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Makes a process that leaves its group and its parent become our child, not init's.
pub(super) fn adopt_orphans() {
    LazyLock::force(&INHERITED);
    let _ = set_child_subreaper(Some(getpid()));
}

/// Each killed process can leave us new orphans, so this goes on until there are none. It kills every
/// child, so one process can run only one program at a time.
pub(super) fn kill_orphans() {
    let mut has_killed = true;
    while has_killed {
        has_killed = false;
        for pid in children().into_iter().filter(|pid| !INHERITED.contains(pid)) {
            if kill_process(pid, Signal::KILL).is_ok() {
                has_killed |= waitpid(Some(pid), WaitOptions::empty()).is_ok();
            }
        }
    }
}

/// The folder in which the kernel describes each thread of a process.
fn threads(process: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

fn read_numbers(file: PathBuf) -> Vec<u64> {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

fn children() -> Vec<Pid> {
    children_of(&threads("self"))
}

fn children_of(threads: &[PathBuf]) -> Vec<Pid> {
    let ids = threads.iter().flat_map(|thread| read_numbers(thread.join("children")));
    ids.filter_map(|id| Pid::from_raw(id as i32)).collect()
}

/// Sends a signal for a confined program that may not do so itself. It reaches only the program's
/// own processes, which are all in the group of one of our children. Returns whether it was sent.
pub(crate) fn signal_own_process(id: i32, signal: i32) -> bool {
    if id > 0
        && let Some(pid) = Pid::from_raw(id)
        && let Some(signal) = Signal::from_named_raw(signal)
        && getpgid(Some(pid)).is_ok_and(|group| children().contains(&group))
    {
        return kill_process(pid, signal).is_ok();
    }
    false
}

pub(crate) fn processor_use() -> ProcessorUse {
    let mut total = ProcessorUse::default();
    let programs = children().into_iter().map(|pid| pid.as_raw_nonzero().to_string());
    for process in programs.chain(["self".to_owned()]) {
        for thread in threads(&process) {
            if let [running, waiting, ..] = read_numbers(thread.join("schedstat"))[..] {
                total.waiting += Duration::from_nanos(waiting);
                if process != "self" {
                    total.running += Duration::from_nanos(running);
                }
            }
        }
    }
    total
}
