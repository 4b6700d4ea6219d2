//! What macOS does without. `linux` offers the same items.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

/// `nohup` sends output to a file, and macOS gives no safe way to learn more.
pub(super) fn is_under_nohup() -> bool {
    !io::stdout().is_terminal() && !io::stderr().is_terminal()
}

pub(super) fn adopt_orphans() {}

pub(super) fn kill_orphans() {}

pub(crate) const CAN_CONFINE: bool = false;

pub(crate) fn missing_confinement() -> Option<&'static str> {
    Some("only Linux can confine programs, so they run with all your rights")
}

pub(crate) fn run_confined(_: &Path, _: &[PathBuf], _: &[OsString]) -> anyhow::Result<()> {
    anyhow::bail!("only Linux can confine programs")
}
