//! Confines a student's program. Landlock keeps it from our files, a filter of system calls from
//! what Landlock leaves open, and resource limits from the machine's memory.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::system_calls;
use crate::system::{MAX_DISK_BYTES, MAX_MEMORY_BYTES};

/// A confined program may read these. Its language's own folders are added to them. `/proc/self`
/// is the program's own entry, because this process becomes the program. The rest of that entry
/// tells of the whole machine, such as who is connected to it.
#[rustfmt::skip]
const SYSTEM: [&str; 24] = [
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/nix/store", "/dev/urandom", "/dev/random", "/dev/zero",
    "/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/proc/cpuinfo", "/proc/meminfo",
    "/proc/self/maps", "/proc/self/stat", "/proc/self/status", "/proc/self/fd",
    "/sys/devices/system/cpu",
];
/// Other variables may hold the instructor's secrets.
const KEPT_VARIABLES: [&str; 8] =
    ["PATH", "HOME", "TMPDIR", "LANG", "LC_", "PYTHON", "CLASSPATH", "LD_LIBRARY_PATH"];
/// Pipes hold memory that no process is charged for.
const MAX_OPEN_FILES: u64 = 1024;
const FIRST_AFTER_STDERR: i32 = 3;

/// A ruleset that fails where the kernel lacks something, and does not leave it out.
fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

pub fn check_that_programs_can_be_confined() -> Result<()> {
    let files = strict().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create);
    ensure!(files.is_ok(), "this kernel has no Landlock");
    system_calls::processor()?;
    Ok(())
}

/// What every confined program may read, whatever its language.
pub(crate) fn readable_by_all() -> Vec<PathBuf> {
    SYSTEM.map(PathBuf::from).into()
}

/// Confines this process, and then becomes `command`.
pub fn run_confined(writable: &Path, readable: &[PathBuf], command: &[OsString]) -> Result<()> {
    // Landlock does not guard a file that is open already, and whatever started ttt may have left one open.
    close_fds::set_fds_cloexec(FIRST_AFTER_STDERR, &[]);
    limit_resources();
    // Without its capabilities, root is confined like anybody else.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    let landlock_stops_signals = strict().scope(Scope::Signal).is_ok();
    limit_files(writable, readable)?;
    system_calls::forbid(landlock_stops_signals)?;

    let mut program = Command::new(&command[0]);
    program.args(&command[1..]).env_clear();
    for (name, value) in std::env::vars_os() {
        if KEPT_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            program.env(name, value);
        }
    }
    // A program may keep settings in its home. Python must still find the user's packages.
    if let Some(scratch) = std::env::var_os("TMPDIR") {
        program.env("HOME", scratch);
    }
    if std::env::var_os("PYTHONUSERBASE").is_none()
        && let Some(home) = std::env::home_dir()
    {
        program.env("PYTHONUSERBASE", home.join(".local"));
    }
    // These libraries reserve memory for each processor, so a large machine would pass the cap.
    for name in ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"] {
        program.env(name, "1");
    }
    Err(program.env("TTT_CONFINED", "1").exec().into())
}

fn limit_resources() {
    let mut limits = vec![
        (Resource::Data, MAX_MEMORY_BYTES),
        (Resource::Fsize, MAX_DISK_BYTES),
        (Resource::Core, 0),
        (Resource::Nofile, MAX_OPEN_FILES),
    ];
    // This counts all of the user's threads, so it only holds a flood until ttt has noticed it.
    if let Some(running) = threads_on_this_machine() {
        let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
        limits.push((Resource::Nproc, running + 1000 + 100 * cores));
    }
    for (resource, limit) in limits {
        // This fails only if the limit is lower already.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
}

/// The file has it after a slash, as in `0.2 0.1 0.1 1/345 6789`.
fn threads_on_this_machine() -> Option<u64> {
    let load = std::fs::read_to_string("/proc/loadavg").ok()?;
    load.split_once('/')?.1.split(' ').next()?.parse().ok()
}

fn limit_files(writable: &Path, readable: &[PathBuf]) -> Result<()> {
    // The kernel gives as much of this as it knows.
    let abi = ABI::V10;
    let readable = SYSTEM.iter().map(Path::new).chain(readable.iter().map(PathBuf::as_path));
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(
            [writable, Path::new("/dev/null")],
            AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock),
        ))?
        .restrict_self()?;
    ensure!(status.ruleset != RulesetStatus::NotEnforced, "this kernel has no Landlock");
    Ok(())
}
