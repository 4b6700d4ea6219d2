//! Deletes a folder that a student's program has written in.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

/// It is deleted when it is dropped.
pub(super) struct ProgramsFolder(pub TempDir);

impl Drop for ProgramsFolder {
    fn drop(&mut self) {
        let _ = delete_folder(self.0.path());
    }
}

/// A program can nest thousands of folders, and `remove_dir_all` alone would then run out of
/// stack. So each is first moved up, where it has no folder in it.
pub fn delete_folder(top: &Path) -> io::Result<()> {
    let mut folders = folders_in(top)?;
    // A full disk may have no room for it, and must still be cleared.
    if let Ok(flat) = TempDir::new_in(top) {
        let mut moved = 0;
        while let Some(folder) = folders.pop() {
            moved += 1;
            let new_place = flat.path().join(moved.to_string());
            if fs::rename(folder, &new_place).is_ok() {
                folders.extend(folders_in(&new_place).unwrap_or_default());
            }
        }
    }
    fs::remove_dir_all(top)
}

/// Links are not followed.
fn folders_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    Ok(folders.map(|entry| entry.path()).collect())
}
