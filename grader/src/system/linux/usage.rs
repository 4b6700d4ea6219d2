//! Measures what a running program has taken of the processes and the disk that all must share.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::process::Pid;

use super::{children, children_of, threads};

/// Even an empty file takes one of a limited number of places on the disk.
const LEAST_BYTES_A_FILE: u64 = 4096;
const BYTES_A_BLOCK: u64 = 512;

/// Our descendants, and how many threads they have. The search stops once that is over `limit`.
fn descendants(limit: usize) -> (Vec<Pid>, usize) {
    let mut found = children();
    let mut thread_count = 0;
    let mut next = 0;
    while next < found.len() && thread_count <= limit {
        let threads = threads(&found[next].as_raw_nonzero().to_string());
        thread_count += threads.len();
        found.extend(children_of(&threads));
        next += 1;
    }
    (found, thread_count)
}

/// A process counts as one thread or more. The count stops once it is over `limit`.
pub(crate) fn threads_used(limit: usize) -> usize {
    descendants(limit).1
}

/// The bytes in this folder, and in the deleted files that our descendants still hold open.
pub(crate) fn disk_used(folder: &Path) -> u64 {
    let mut bytes = 0;
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(facts) = entry.metadata() else { continue };
            bytes += LEAST_BYTES_A_FILE.max(facts.blocks() * BYTES_A_BLOCK);
            if facts.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    let mut deleted = std::collections::HashSet::new();
    for process in descendants(crate::system::max_threads()).0 {
        let open_files = fs::read_dir(format!("/proc/{}/fd", process.as_raw_nonzero()));
        for link in open_files.into_iter().flatten().flatten() {
            if let Ok(facts) = fs::metadata(link.path())
                && facts.is_file()
                && facts.nlink() == 0
                && deleted.insert((facts.dev(), facts.ino()))
            {
                bytes += facts.blocks() * BYTES_A_BLOCK;
            }
        }
    }
    bytes
}

pub(crate) fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}
