//! The seccomp filters: the system calls that a confined program may not make, on any kernel.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

/// Each call's number, and the cases in which it is caught. With no cases, it always is.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

// These are newer than the libc crate. They have the same number on every processor.
const MEMFD_SECRET: i64 = 447;
const FCHMODAT2: i64 = 452;
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;
const FILE_SETATTR: i64 = 469;
/// The `ioctl`s that type into a terminal, change a file's flags, or name a process to be signalled.
const FORBIDDEN_IOCTLS: [u64; 5] = [0x5412, 0x4008_6602, 0x401c_5820, 0x8901, 0x8902];
const F_SETOWN_EX: u64 = 15;
/// The most that one shared mapping with no file may hold. Python keeps each lock in one.
pub(super) const MAX_SHARED_BYTES: u64 = 4 << 20;
/// The bits of a socket's type that are not flags.
const SOCKET_TYPE: u64 = 0xf;

pub(super) fn processor() -> Result<TargetArch> {
    let name = std::env::consts::ARCH;
    name.try_into().ok().with_context(|| format!("ttt has no sandbox for {name}"))
}

pub(super) fn forbid(landlock_stops_signals: bool) -> Result<()> {
    let mut refused = always_refused()?;
    if !landlock_stops_signals {
        refused.extend(signals_to_others()?);
    }
    apply(refused, libc::EPERM)?;
    // A filter cannot see paths, and copying a file sets its mode. So these seem to succeed.
    apply(changes_of_modes_and_times(), 0)?;
    apply(large_shared_mappings()?, libc::ENOMEM)?;
    // A filter cannot see the flags of the first, and the second makes memory that nothing counts.
    // Their callers fall back on `openat`.
    apply(always(&[libc::SYS_openat2, libc::SYS_memfd_create, MEMFD_SECRET]), libc::ENOSYS)
}

/// The kernel does not tell how much a shared mapping holds, so each is kept small, and counted as full.
fn large_shared_mappings() -> Result<Calls> {
    let flags = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u64;
    let is_shared =
        SeccompCondition::new(3, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(flags), flags)?;
    let is_large =
        SeccompCondition::new(1, SeccompCmpArgLen::Qword, SeccompCmpOp::Gt, MAX_SHARED_BYTES)?;
    Ok(Calls::from([(libc::SYS_mmap, vec![SeccompRule::new(vec![is_shared, is_large])?])]))
}

/// The cases in which one of the owner's three bits in this mode is set, or is not.
fn with_a_bit_of_the_owners(argument: u8, is_set: bool) -> Result<Vec<SeccompRule>> {
    let case = |bit: u64| when(argument, SeccompCmpOp::MaskedEq(bit), if is_set { bit } else { 0 });
    [0o400, 0o200, 0o100].into_iter().map(case).collect()
}

/// The calls then do nothing, and give this error number.
fn apply(calls: Calls, error: i32) -> Result<()> {
    let caught = SeccompAction::Errno(error as u32);
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, caught, processor()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

fn always(calls: &[i64]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// The case that the argument at this position compares so with the value.
fn when(argument: u8, comparison: SeccompCmpOp, value: u64) -> Result<SeccompRule> {
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?;
    Ok(SeccompRule::new(vec![condition])?)
}

fn always_refused() -> Result<Calls> {
    use libc::*;
    let mut calls = Calls::new();
    // io_uring could do all the rest without a system call.
    calls.extend(always(&[SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup]));
    // What these make or change belongs to the whole machine, and outlives the program.
    calls.extend(always(&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semctl, SYS_semop]));
    calls.extend(always(&[SYS_msgget, SYS_msgctl, SYS_msgsnd, SYS_msgrcv, SYS_semtimedop]));
    calls.extend(always(&[SYS_mq_open, SYS_mq_unlink, SYS_add_key, SYS_keyctl]));
    // All its processes stay in one group, so that one signal ends them.
    calls.extend(always(&[SYS_setsid, SYS_setpgid]));
    // Java and Python use a connected pair as a pipe. A pair for datagrams could still send to others.
    let is_of_type = |kind: i32| when(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE), kind as u64);
    calls.insert(SYS_socketpair, vec![is_of_type(SOCK_DGRAM)?, is_of_type(SOCK_RAW)?]);
    // Only its own limits and priority are its to change.
    calls.insert(SYS_prlimit64, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    calls.insert(
        SYS_setpriority,
        vec![when(0, SeccompCmpOp::Ne, 0)?, when(1, SeccompCmpOp::Ne, 0)?],
    );
    for call in
        [SYS_sched_setscheduler, SYS_sched_setattr, SYS_sched_setparam, SYS_sched_setaffinity]
    {
        calls.insert(call, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    }
    calls.extend(always(&[SYS_ioprio_set]));
    let ioctls = FORBIDDEN_IOCTLS.map(|request| when(1, SeccompCmpOp::Eq, request));
    calls.insert(SYS_ioctl, ioctls.into_iter().collect::<Result<_>>()?);
    // A folder that its owner cannot enter could be neither measured nor deleted.
    calls.insert(SYS_umask, with_a_bit_of_the_owners(0, true)?);
    calls.insert(SYS_mkdirat, with_a_bit_of_the_owners(2, false)?);
    #[cfg(target_arch = "x86_64")]
    calls.insert(SYS_mkdir, with_a_bit_of_the_owners(1, false)?);
    // Before its version 3, Landlock lets a file be emptied that cannot be written.
    calls.extend(always(&[SYS_truncate]));
    calls.insert(SYS_openat, empties_without_writing(2)?);
    #[cfg(target_arch = "x86_64")]
    calls.insert(SYS_open, empties_without_writing(1)?);
    Ok(calls)
}

/// `flags` is the position of that argument. With both bits of the mode set, nothing is written either.
fn empties_without_writing(flags: u8) -> Result<Vec<SeccompRule>> {
    let bits = (libc::O_ACCMODE | libc::O_TRUNC) as u64;
    let has_mode =
        |mode: i32| when(flags, SeccompCmpOp::MaskedEq(bits), (mode | libc::O_TRUNC) as u64);
    Ok(vec![has_mode(libc::O_RDONLY)?, has_mode(libc::O_ACCMODE)?])
}

/// A filter cannot tell a program's children from strangers, so the program may signal only itself.
fn signals_to_others() -> Result<Calls> {
    use libc::*;
    let own_id = u64::from(std::process::id());
    let mut calls = always(&[SYS_tkill, SYS_pidfd_send_signal]);
    for call in [SYS_kill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
        calls.insert(call, vec![when(0, SeccompCmpOp::Ne, own_id)?]);
    }
    let sets_owner =
        [F_SETOWN as u64, F_SETOWN_EX].map(|command| when(1, SeccompCmpOp::Eq, command));
    calls.insert(SYS_fcntl, sets_owner.into_iter().collect::<Result<_>>()?);
    Ok(calls)
}

fn changes_of_modes_and_times() -> Calls {
    use libc::*;
    let mut calls = always(&[SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_fchown, SYS_fchownat]);
    calls.extend(always(&[SYS_utimensat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SETXATTRAT]));
    calls.extend(always(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, REMOVEXATTRAT]));
    calls.extend(always(&[FILE_SETATTR]));
    #[cfg(target_arch = "x86_64")]
    calls.extend(always(&[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat]));
    calls
}
