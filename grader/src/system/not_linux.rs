//! What Windows and macOS do without.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::ProcessorUse;

#[cfg(unix)]
pub(super) fn adopt_orphans() {}

#[cfg(unix)]
pub(super) fn kill_orphans() {}

pub(crate) fn own_program() -> std::io::Result<PathBuf> {
    std::env::current_exe()
}

pub(crate) fn processor_use() -> ProcessorUse {
    ProcessorUse::default()
}

pub(crate) fn signal_own_process(_: i32, _: i32) -> bool {
    false
}

pub(crate) fn threads_used(_: usize) -> usize {
    0
}

pub(crate) fn disk_used(_: &Path) -> u64 {
    0
}

pub(crate) fn memory_used() -> u64 {
    0
}

pub(crate) fn readable_by_all() -> Vec<PathBuf> {
    Vec::new()
}

pub(crate) fn free_space(_: &Path) -> Option<u64> {
    None
}

pub fn check_that_programs_can_be_confined() -> anyhow::Result<()> {
    anyhow::bail!("only Linux can confine programs")
}

pub fn run_confined(_: &Path, _: &[PathBuf], _: &[OsString]) -> anyhow::Result<()> {
    check_that_programs_can_be_confined()
}
