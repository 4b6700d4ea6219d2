//! Leaves no process behind.

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};

/// On Linux, makes a process that leaves its group and its parent fall to us, not to init.
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    orphans::adopt();
}

#[cfg_attr(not(unix), allow(unused_variables))]
pub(super) fn kill_descendants(group: u32) {
    #[cfg(unix)]
    if let Some(group) = Pid::from_raw(group as i32) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    #[cfg(target_os = "linux")]
    orphans::kill();
}

#[cfg(target_os = "linux")]
mod orphans {
    use std::sync::LazyLock;

    use rustix::process::{
        Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
    };

    /// A shell can hand us children of its own, such as the `tee` in `2> >(tee log)`.
    static INHERITED: LazyLock<Vec<Pid>> = LazyLock::new(children);

    pub(super) fn adopt() {
        LazyLock::force(&INHERITED);
        let _ = set_child_subreaper(Some(getpid()));
    }

    /// Each death can leave us new orphans, so this goes on until there are none.
    pub(super) fn kill() {
        let reap = |&pid: &Pid| {
            kill_process(pid, Signal::KILL)
                .and_then(|()| waitpid(Some(pid), WaitOptions::empty()))
                .is_ok()
        };
        while children().into_iter().filter(|pid| !INHERITED.contains(pid)).filter(reap).count() > 0
        {
        }
    }

    /// The main thread starts the programs, and is also given the orphans.
    fn children() -> Vec<Pid> {
        let list = std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
        list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
    }
}
