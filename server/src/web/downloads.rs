//! The clients that the server can hand out.

use std::collections::HashMap;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

/// Only these names are ever served. Each has the words for its system.
pub(super) const CLIENTS: [(&str, &str); 5] = [
    ("ttt-windows-x86_64.exe", "Windows"),
    ("ttt-macos-aarch64", "macOS with Apple silicon"),
    ("ttt-macos-x86_64", "macOS with an Intel processor"),
    ("ttt-linux-x86_64", "Linux on a PC"),
    ("ttt-linux-aarch64", "Linux on ARM"),
];

/// Its methods read the disk, so they must not run on the thread that carries moves.
pub(super) struct Downloads {
    folder: PathBuf,
    /// Each file's SHA-256, by its path, length and time of change.
    hashes: Mutex<HashMap<(PathBuf, u64, SystemTime), String>>,
}

impl Downloads {
    pub(super) fn new(folder: PathBuf) -> Downloads {
        Downloads { folder, hashes: Mutex::default() }
    }

    /// A plain `ttt` stands for the server's own system.
    pub(super) fn path_of(&self, name: &str) -> Option<PathBuf> {
        CLIENTS.iter().find(|(known, _)| *known == name)?;
        let mut paths = vec![self.folder.join(name)];
        if name == format!("ttt-{OS}-{ARCH}{EXE_SUFFIX}") {
            paths.push(self.folder.join(format!("ttt{EXE_SUFFIX}")));
        }
        paths.into_iter().find(|path| path.is_file())
    }

    pub(super) fn has_any(&self) -> bool {
        CLIENTS.iter().any(|(name, _)| self.path_of(name).is_some())
    }

    pub(super) fn sha256(&self, path: PathBuf) -> io::Result<String> {
        let found = path.metadata()?;
        let version = (path, found.len(), found.modified()?);
        // The lock is held throughout, so that a whole class asking at once hashes a file once.
        let mut hashes = self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        if !hashes.contains_key(&version) {
            let hash = Sha256::digest(std::fs::read(&version.0)?);
            hashes.insert(version.clone(), hash.iter().map(|byte| format!("{byte:02x}")).collect());
        }
        Ok(hashes[&version].clone())
    }
}
