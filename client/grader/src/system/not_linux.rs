//! What Windows and macOS do without.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::ProcessorUse;

#[cfg(unix)]
pub(super) fn adopt_orphans() {}

#[cfg(unix)]
pub(super) fn kill_orphans() {}

pub(crate) fn processor_use() -> ProcessorUse {
    ProcessorUse::default()
}

pub(crate) const CAN_CONFINE: bool = false;

pub fn missing_confinement() -> Option<&'static str> {
    Some("only Linux can confine programs, so they run with all your rights")
}

pub fn run_confined(_: &Path, _: &[PathBuf], _: &[OsString]) -> anyhow::Result<()> {
    anyhow::bail!("only Linux can confine programs")
}
