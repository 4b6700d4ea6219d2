//! Writes a file so that a full disk, `kill -9` or a power cut never leaves half of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// The file is either the old one or the whole new one.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut builder = tempfile::Builder::new();
    // Unlike a temporary file, it gets the usual permissions.
    let mut file = builder.prefix("part-").make_in(folder, |name| File::create_new(name))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    sync_folder(folder);
    Ok(())
}

/// Also makes the new file's folder.
pub(crate) fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    let folder = to.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    fs::rename(from, to)?;
    sync_folder(folder);
    Ok(())
}

/// A new name survives a power cut only once its folder is on the disk too. Windows cannot open a
/// folder, and needs no such step, so a failure is no error.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = File::open(Path::new(".").join(folder)).and_then(|folder| folder.sync_all());
}
