//! Reads what was handed over, which is a folder or a zip. It is never changed, no link in it is
//! followed, and nothing is unpacked until its size is known.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::layout::{self, Item, Submission};

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 100 * 1024 * 1024;
const MAX_ZIP_DEPTH: usize = 2;

pub(super) struct Archive {
    pub items: Vec<Item>,
    /// For each item, its size and where it is.
    locations: Vec<(u64, Location)>,
    zip: Option<ZipArchive<File>>,
}

enum Location {
    OnDisk(PathBuf),
    InZip(usize),
}

/// What one student has used of their limits.
#[derive(Default)]
struct Usage {
    files: usize,
    bytes: u64,
}

impl Archive {
    pub(super) fn open(path: &Path) -> Result<Archive> {
        let mut archive = Archive { items: Vec::new(), locations: Vec::new(), zip: None };
        if path.is_dir() {
            archive.list_folder(path, "")?;
            return Ok(archive);
        }
        let mut zip =
            ZipArchive::new(File::open(path)?).ok().context("it is not a folder or a whole zip")?;
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            // Many zips hold UTF-8 without saying so. Others use the old code page of DOS.
            let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name());
            if !entry.is_symlink() {
                archive.add(
                    name,
                    name.ends_with(['/', '\\']),
                    entry.size(),
                    Location::InZip(index),
                );
            }
        }
        archive.zip = Some(zip);
        Ok(archive)
    }

    fn list_folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        for entry in folder.read_dir()? {
            let entry = entry?;
            // This describes a link itself, not what it leads to.
            let found = entry.metadata()?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let is_wanted = (found.is_file() || found.is_dir())
                && self.add(&name, found.is_dir(), found.len(), Location::OnDisk(entry.path()));
            if is_wanted && found.is_dir() {
                // A student whose folder cannot be read still gets a row.
                let _ = self.list_folder(&entry.path(), &format!("{name}/"));
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, is_folder: bool, size: u64, location: Location) -> bool {
        let Some(path) = layout::safe_path(name) else { return false };
        self.items.push(Item { path, is_folder });
        self.locations.push((size, location));
        true
    }

    pub(super) fn unpack(&mut self, submission: &Submission, into: &Path) -> Result<()> {
        let files: Vec<(&[String], usize)> =
            submission.files.iter().map(|(path, &index)| (&path[..], index)).collect();
        self.unpack_files(&files, into, 0, &mut Usage::default())
    }

    fn unpack_files(
        &mut self,
        files: &[(&[String], usize)],
        into: &Path,
        depth: usize,
        usage: &mut Usage,
    ) -> Result<()> {
        for &(_, index) in files {
            usage.files += 1;
            usage.bytes = usage.bytes.saturating_add(self.locations[index].0);
        }
        ensure!(
            usage.files <= MAX_FILES,
            "the submission has more than the limit of 1,000 files; hand in only the code"
        );
        ensure!(
            usage.bytes <= MAX_BYTES,
            "the submission is over the limit of 100 MiB when unpacked; hand in only the code"
        );
        for &(path, index) in files {
            let name = path.join("/");
            let target = into.join(path.iter().collect::<PathBuf>());
            let cannot_read = || format!("cannot read {name}; hand it in again");
            if layout::ending(&name) != "zip" {
                self.copy(index, &target).with_context(cannot_read)?;
                continue;
            }
            if depth == MAX_ZIP_DEPTH {
                bail!("{name} is past the limit of two zips deep; hand in the code in one zip");
            }
            let copy = tempfile::NamedTempFile::new()?;
            self.copy(index, copy.path()).with_context(cannot_read)?;
            let mut inner = Archive::open(copy.path()).with_context(cannot_read)?;
            let is_wanted = |item: &Item| !item.is_folder && !layout::is_ignored(&item.path);
            let items = std::mem::take(&mut inner.items);
            let wanted: Vec<(&[String], usize)> = (0..)
                .zip(&items)
                .filter(|(_, it)| is_wanted(it))
                .map(|(at, it)| (&it.path[..], at))
                .collect();
            // The zip's files count in its place. A student's only zip needs no folder of its own.
            usage.files -= 1;
            usage.bytes -= self.locations[index].0;
            let folder = if files.len() == 1 { into.to_owned() } else { target.with_extension("") };
            inner.unpack_files(&wanted, &folder, depth + 1, usage)?;
        }
        Ok(())
    }

    fn copy(&mut self, index: usize, target: &Path) -> Result<()> {
        let (size, location) = &self.locations[index];
        let source: Box<dyn Read + '_> = match location {
            Location::OnDisk(path) => Box::new(File::open(path)?),
            Location::InZip(index) => {
                Box::new(self.zip.as_mut().context("there is no zip")?.by_index(*index)?)
            }
        };
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        // A zip may lie about a file's size.
        let copied = io::copy(&mut source.take(size + 1), &mut File::create(target)?)?;
        ensure!(copied <= *size, "it is larger than its zip says");
        Ok(())
    }
}
