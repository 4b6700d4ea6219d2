//! What only Linux can do. `macos` offers the same items.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitOptions, getpid, kill_process, set_child_subreaper,
    setrlimit, waitpid,
};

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
const MAX_MEMORY_BYTES: u64 = 2 << 30;
const MAX_FILE_BYTES: u64 = 100 << 20;

/// `nohup` sets the hang-up signal to be ignored, and catching it would undo that.
pub(super) fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // The lowest bit is the hang-up's.
    ignored
        .and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .is_some_and(|mask| mask & 1 == 1)
}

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

/// The main thread starts the programs, and is also given the orphans.
fn children() -> Vec<Pid> {
    let list = std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
    list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

pub(crate) const CAN_CONFINE: bool = true;

/// What this kernel cannot keep a program from, if anything.
pub(crate) fn missing_confinement() -> Option<&'static str> {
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
pub(crate) fn run_confined(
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
    let abi = ABI::V6;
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
        .restrict_self()?;
    let is_kept = |(name, _): &(OsString, OsString)| {
        KEPT_VARIABLES.iter().any(|it| name.to_string_lossy().starts_with(it))
    };
    let mut program = std::process::Command::new(&command[0]);
    Err(program
        .args(&command[1..])
        .env_clear()
        .envs(std::env::vars_os().filter(is_kept))
        .exec()
        .into())
}
