//! Measures what a running program has taken of the processes, the memory and the disk that all must share.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::process::Pid;

use super::system_calls::MAX_SHARED_BYTES;
use super::{children, children_of, threads};
use crate::system::{MAX_DISK_BYTES, max_threads};

/// Even an empty file takes one of a limited number of places on the disk.
const LEAST_BYTES_A_FILE: u64 = 4096;
const BYTES_A_BLOCK: u64 = 512;
/// What cannot be measured counts as this, which is past every limit.
const TOO_MUCH: u64 = 1 << 50;
/// The system takes no path that is much longer.
const LONGEST_PATH: usize = 3500;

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
        if folder.as_os_str().len() > LONGEST_PATH {
            return TOO_MUCH;
        }
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(facts) = entry.metadata() else { continue };
            bytes += LEAST_BYTES_A_FILE.max(facts.blocks() * BYTES_A_BLOCK);
            if facts.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    let mut deleted = std::collections::HashSet::new();
    for process in descendants(max_threads()).0 {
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

/// The bytes of memory that our descendants have, with what they share counted once.
pub(crate) fn memory_used() -> u64 {
    let mut own_bytes = 0;
    let mut shared = HashMap::new();
    for process in descendants(max_threads()).0 {
        // A process whose first thread has ended tells of its memory only through the others.
        let tells = |thread: &PathBuf| {
            let status = fs::read_to_string(thread.join("status")).ok()?;
            let bytes =
                kibibytes(&status, "RssAnon:")? + kibibytes(&status, "VmSwap:").unwrap_or(0);
            Some((bytes << 10, fs::read(thread.join("maps"))))
        };
        let threads = threads(&process.as_raw_nonzero().to_string());
        let Some((bytes, maps)) = threads.iter().find_map(tells) else { continue };
        if maps.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
            return TOO_MUCH;
        }
        let maps = maps.unwrap_or_default();
        own_bytes += bytes;
        shared.extend(String::from_utf8_lossy(&maps).lines().filter_map(nameless_mapping));
    }
    own_bytes + shared.values().sum::<u64>()
}

fn kibibytes(status: &str, key: &str) -> Option<u64> {
    let line = status.lines().find_map(|line| line.strip_prefix(key))?;
    line.split_whitespace().next()?.parse().ok()
}

/// For a mapping of something that has no name: its device and number, and the most that it can hold.
/// A line reads `ADDRESSES rw-s OFFSET DEVICE NUMBER /dev/zero (deleted)`.
fn nameless_mapping(line: &str) -> Option<(String, u64)> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let [_, _, _, device, number, path, .., "(deleted)"] = words[..] else { return None };
    let most = if path == "/dev/zero" { MAX_SHARED_BYTES } else { MAX_DISK_BYTES };
    Some((format!("{device} {number}"), most))
}

pub(crate) fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}
