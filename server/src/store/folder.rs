//! The data folder: private to its owner, and used by one server at a time.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::StoreError;
use crate::system;

pub(super) const DATABASE: &str = "ttt.db";
pub(super) const LOG: &str = "ttt.db-wal";
const LOCK: &str = "ttt.lock";

/// Makes the folder if need be. The lock lasts until the file is dropped or the process dies.
pub(crate) fn lock(folder: &Path) -> Result<File, StoreError> {
    system::create_private_folder(folder)?;
    // A folder that holds other things too keeps its permissions. Our files in it are private.
    let is_ours = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"ttt.");
    if fs::read_dir(folder)?.flatten().all(is_ours) {
        system::make_private(folder);
    }
    let file = private_file(&folder.join(LOCK))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Opens or makes a file, and lets only its owner read it.
pub(super) fn private_file(path: &Path) -> io::Result<File> {
    // Windows cannot lock a file that is open only to append.
    let file =
        system::private_file_options().write(true).create(true).truncate(false).open(path)?;
    system::make_private(path);
    Ok(file)
}

/// A new file survives a power cut only once the folders that lead to it are on the disk too.
/// Windows cannot open a folder, and needs no such step, so a failure is no error.
pub(super) fn sync_folders_above(file: &Path) {
    let Ok(file) = std::path::absolute(file) else { return };
    for folder in file.ancestors().skip(1) {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}

/// The files that a server has open. It could go on writing to them after they were deleted, and
/// then lose everything.
#[derive(Clone)]
pub(crate) struct OpenFiles(Vec<(PathBuf, u64)>);

impl OpenFiles {
    pub(crate) fn note(folder: &Path) -> OpenFiles {
        let identify =
            |path: PathBuf| system::file_identity(&path).ok().map(|identity| (path, identity));
        OpenFiles(
            [LOCK, DATABASE, LOG]
                .into_iter()
                .filter_map(|name| identify(folder.join(name)))
                .collect(),
        )
    }

    pub(crate) fn check(&self) -> Result<(), StoreError> {
        let is_gone = |(path, identity): &(PathBuf, u64)| match system::file_identity(path) {
            Ok(now) => now != *identity,
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        if self.0.iter().any(is_gone) { Err(StoreError::Deleted) } else { Ok(()) }
    }
}
