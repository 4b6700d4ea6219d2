//! The data folder: private to its owner, and used by one server at a time.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use super::StoreError;

pub(super) const DATABASE: &str = "ttt.db";
const LOCK: &str = "ttt.lock";

/// Makes the folder if need be. The lock lasts until the file is dropped or the process dies.
pub(crate) fn claim(folder: &Path) -> Result<File, StoreError> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // A folder that holds other things too is not ours to close; our files in it are private.
    let is_ours = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"ttt.");
    if fs::read_dir(folder)?.flatten().all(is_ours) {
        let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    }
    let lock = private_file(&folder.join(LOCK))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Opens or makes a file, and sees to it that only its owner can read it.
pub(super) fn private_file(path: &Path) -> io::Result<File> {
    let file = File::options().append(true).create(true).mode(0o600).open(path)?;
    // Some file systems have no permissions to set.
    let _ = file.set_permissions(Permissions::from_mode(0o600));
    Ok(file)
}
