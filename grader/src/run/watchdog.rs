//! Watches that a confined program leaves processes, memory and space for its classmates.
//!
//! The kernel can limit those only for a whole user, or with rights that an instructor lacks.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::system::{
    MAX_DISK_BYTES, MAX_MEMORY_BYTES, disk_used, free_space, max_threads, memory_used, threads_used,
};

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// Java itself has about twenty threads, and writes next to nothing.
const MANY_THREADS: usize = 40;
const MANY_BYTES: u64 = 2 << 20;

pub(crate) struct Watchdog {
    /// The only folder that the program may write to.
    folder: PathBuf,
    bytes_at_the_start: u64,
    max_bytes: u64,
    /// The program has used so much that a small machine may have had none left for others.
    pub was_greedy: bool,
}

impl Watchdog {
    pub(crate) fn new(folder: PathBuf) -> Watchdog {
        let half_of_what_is_free = free_space(&folder).map_or(u64::MAX, |bytes| bytes / 2);
        let max_bytes = half_of_what_is_free.clamp(MANY_BYTES, MAX_DISK_BYTES);
        Watchdog { bytes_at_the_start: disk_used(&folder), folder, max_bytes, was_greedy: false }
    }

    /// Fails if the program is past a limit.
    pub(crate) fn look(&mut self) -> Result<()> {
        let max_threads = max_threads();
        let threads = threads_used(max_threads);
        self.was_greedy |= threads > MANY_THREADS;
        ensure!(
            threads <= max_threads,
            "it was stopped at the limit of {max_threads} processes and threads; look for a loop that starts them"
        );
        ensure!(
            memory_used() <= MAX_MEMORY_BYTES,
            "it was stopped at the limit of {} GiB of memory; look for a loop that fills a list",
            MAX_MEMORY_BYTES >> 30
        );
        let bytes = disk_used(&self.folder).saturating_sub(self.bytes_at_the_start);
        self.was_greedy |= bytes > MANY_BYTES;
        ensure!(
            bytes < self.max_bytes,
            "it was stopped at the limit of {} MiB on the disk; look for a loop that writes files",
            self.max_bytes >> 20
        );
        Ok(())
    }

    /// Returns once the program is past a limit.
    pub(crate) async fn wait_for_excess(&mut self) -> anyhow::Error {
        loop {
            tokio::time::sleep(TIME_BETWEEN_LOOKS).await;
            if let Err(excess) = self.look() {
                return excess;
            }
        }
    }
}
