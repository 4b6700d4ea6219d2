//! What only Linux can do: find every process that a program left, measure it, and confine it.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, make_bitflags, path_beneath_rules,
};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitOptions, getpid, kill_process, set_child_subreaper,
    setrlimit, waitpid,
};

use super::ProcessorUse;

/// A confined program may read these. Its language's own folders are added to them.
#[rustfmt::skip]
const SYSTEM: [&str; 17] = [
    "/bin", "/lib", "/lib64", "/etc", "/proc", "/sys", "/usr/bin", "/usr/lib", "/usr/lib64",
    "/usr/libexec", "/usr/share", "/usr/local/bin", "/usr/local/lib", "/nix/store", "/dev/urandom",
    "/dev/random", "/dev/zero",
];
/// Other variables may hold the instructor's secrets.
const KEPT_VARIABLES: [&str; 8] =
    ["PATH", "HOME", "TMPDIR", "LANG", "LC_", "PYTHON", "CLASSPATH", "LD_LIBRARY_PATH"];
const SHARED_MEMORY: BitFlags<AccessFs> =
    make_bitflags!(AccessFs::{ReadFile | WriteFile | MakeReg | RemoveFile | Truncate});
const MAX_MEMORY_BYTES: u64 = 2 << 30;
const MAX_FILE_BYTES: u64 = 100 << 20;

/// A shell can hand us children of its own, such as the `tee` in `2> >(tee log)`.
static INHERITED: LazyLock<Vec<Pid>> = LazyLock::new(children);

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
    let ids = threads("self").into_iter().flat_map(|thread| read_numbers(thread.join("children")));
    ids.filter_map(|id| Pid::from_raw(id as i32)).collect()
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

pub(crate) const CAN_CONFINE: bool = true;

/// What this kernel cannot keep a program from, if anything.
pub fn missing_confinement() -> Option<&'static str> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if strict().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_err() {
        Some("this kernel has no Landlock, so programs run with all your rights")
    } else if strict()
        .handle_access(AccessNet::from_all(ABI::V4))
        .and_then(Ruleset::create)
        .is_err()
    {
        Some("this kernel's Landlock is too old to keep programs off the network")
    } else {
        None
    }
}

/// Confines this process as far as the kernel allows, and then becomes `command`.
pub fn run_confined(
    writable: &Path,
    readable: &[PathBuf],
    command: &[OsString],
) -> anyhow::Result<()> {
    for (resource, limit) in
        [(Resource::Data, MAX_MEMORY_BYTES), (Resource::Fsize, MAX_FILE_BYTES), (Resource::Core, 0)]
    {
        // This fails only if the limit is lower already.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    // The kernel gives as much of this as it knows.
    let abi = ABI::V9;
    let readable = SYSTEM.iter().map(Path::new).chain(readable.iter().map(PathBuf::as_path));
    // No rule allows TCP, or a signal to a process outside, so both are forbidden.
    Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .handle_access(AccessNet::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(
            [writable, Path::new("/dev/null")],
            AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock),
        ))?
        // Python's multiprocessing keeps its locks there. Other programs' files cannot be listed.
        .add_rules(path_beneath_rules(["/dev/shm"], SHARED_MEMORY))?
        .restrict_self()?;
    let is_kept = |(name, _): &(OsString, OsString)| {
        KEPT_VARIABLES.iter().any(|it| name.to_string_lossy().starts_with(it))
    };
    let user_packages = std::env::var_os("PYTHONUSERBASE").map(PathBuf::from);
    let user_packages = user_packages.or(std::env::home_dir().map(|home| home.join(".local")));
    let mut program = std::process::Command::new(&command[0]);
    Err(program
        .args(&command[1..])
        .env_clear()
        .envs(std::env::vars_os().filter(is_kept))
        // A program may keep settings in its home. Python must still find the user's packages.
        .envs(std::env::var_os("TMPDIR").map(|scratch| ("HOME", scratch)))
        .envs(user_packages.map(|folder| ("PYTHONUSERBASE", folder)))
        .exec()
        .into())
}
