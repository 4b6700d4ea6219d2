//! All that differs between operating systems. `unix` and `windows` offer the same items, and so
//! do `linux` and `not_linux`.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod not_linux;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::time::Duration;

#[cfg(target_os = "linux")]
pub use self::linux::*;
#[cfg(not(target_os = "linux"))]
pub use self::not_linux::*;
#[cfg(unix)]
pub(crate) use self::unix::*;
#[cfg(windows)]
pub(crate) use self::windows::*;

/// The most that a confined program may add to the disk.
pub(crate) const MAX_DISK_BYTES: u64 = 100 << 20;

/// The most memory that all of its processes may take together.
pub(crate) const MAX_MEMORY_BYTES: u64 = 2 << 30;

/// The most processes and threads that a confined program may have. A pool has one for each core.
pub(crate) fn max_threads() -> usize {
    200 + 2 * std::thread::available_parallelism().map_or(1, usize::from)
}

/// Totals since each thread began. Both are zero where the system does not tell.
#[derive(Clone, Copy, Default)]
pub(crate) struct ProcessorUse {
    /// How long our child processes have run.
    pub running: Duration,
    /// How long they and we were ready to run, but had to wait for a processor.
    pub waiting: Duration,
}
