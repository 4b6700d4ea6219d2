//! Reads a download, which is a folder or a zip. It is never changed, no link in it is followed,
//! and nothing is unpacked until its size is known.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::{NamedTempFile, TempPath};
use zip::ZipArchive;

use crate::entry::{self, Entry, Kind};
use crate::layout;

const MAX_ENTRIES: usize = 300_000;
const MAX_FOLDERS_DEEP: usize = 100;
/// Two may lie around the class, and two may be a student's own.
const MAX_ZIPS_DEEP: usize = 4;
const MAX_BYTES_OF_INNER_ZIPS: u64 = 4 << 30;
/// A smaller zip is quick to open again, and a class has too many to keep them all open.
const ENTRIES_OF_A_LARGE_ZIP: usize = 1000;

#[derive(Debug, thiserror::Error)]
#[error("it has more than the limit of 300,000 files; grade it in parts")]
struct TooManyFiles;

#[derive(Default)]
pub(crate) struct Archive {
    pub entries: Vec<Entry>,
    /// One for each entry.
    locations: Vec<Location>,
    zips: Vec<PathBuf>,
    open_zips: RefCell<HashMap<usize, ZipArchive<BufReader<File>>>>,
    /// A zip inside a zip must be a file of its own before it can be read.
    inner_zips: Vec<TempPath>,
    bytes_of_inner_zips: u64,
}

enum Location {
    OnDisk(PathBuf),
    InZip { zip: usize, index: usize },
}

impl Archive {
    /// Its entries follow those that are there already.
    pub(crate) fn add_download(&mut self, path: &Path) -> Result<()> {
        if path.is_dir() { self.list_folder(path, &[]) } else { self.list_zip(path, &[]) }
    }

    fn list_folder(&mut self, folder: &Path, above: &[String]) -> Result<()> {
        ensure!(
            above.len() < MAX_FOLDERS_DEEP,
            "its folders are more than {MAX_FOLDERS_DEEP} deep"
        );
        let is_environment = folder.join("pyvenv.cfg").exists();
        let mut children = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        children.sort_by_cached_key(|child| child.file_name());
        for child in children {
            let name = child.file_name().to_string_lossy().into_owned();
            if is_litter(&name, above, is_environment) {
                continue;
            }
            // This describes a link itself, not what it leads to.
            let facts = child.metadata()?;
            let kind = match (facts.is_file(), facts.is_dir()) {
                (true, _) => Kind::File,
                (_, true) => Kind::Folder,
                _ => Kind::Unsafe,
            };
            let entry = Entry { path: [above, &[name]].concat(), kind, size: facts.len() };
            self.add(entry, Location::OnDisk(child.path()))?;
        }
        Ok(())
    }

    fn list_zip(&mut self, path: &Path, above: &[String]) -> Result<()> {
        let mut file = File::open(path)?;
        ensure!(stated_entries(&mut file)? <= MAX_ENTRIES as u64, TooManyFiles);
        let mut zip =
            ZipArchive::new(BufReader::new(file)).ok().context("it is not a whole zip")?;
        let mut found = Vec::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index)?;
            ensure!(!file.encrypted(), "it is an encrypted zip, which needs a password");
            // Many zips hold UTF-8 without saying so. Others use the old code page of DOS.
            let name = str::from_utf8(file.name_raw()).unwrap_or(file.name());
            let names = name.split(['/', '\\']).filter(|name| !["", "."].contains(name));
            let names = names.take(MAX_FOLDERS_DEEP + 1).map(str::to_owned);
            let path: Vec<String> = above.iter().cloned().chain(names).collect();
            let leads_out = path.iter().any(|name| name == "..");
            let kind = if file.is_symlink() || leads_out || path.len() > MAX_FOLDERS_DEEP {
                Kind::Unsafe
            } else if name.ends_with(['/', '\\']) {
                Kind::Folder
            } else {
                Kind::File
            };
            found.push(Entry { path, kind, size: file.size() });
        }
        let is_config = |entry: &&Entry| entry.name() == "pyvenv.cfg";
        let environments: HashSet<Vec<String>> = found
            .iter()
            .filter(is_config)
            .map(|config| config.path[..config.path.len() - 1].into())
            .collect();
        let number = self.zips.len();
        self.zips.push(path.into());
        self.keep_open(number, zip);
        for (index, mut entry) in found.into_iter().enumerate() {
            let path = &entry.path;
            let is_litter = |&at: &usize| {
                self::is_litter(&path[at], &path[..at], environments.contains(&path[..at]))
            };
            // The folder stays, because a student who handed in only litter still gets a row.
            if let Some(at) = (above.len()..path.len()).find(is_litter) {
                entry.path.truncate(at);
                entry.kind = Kind::Folder;
            }
            let is_repeat = self.entries.last().is_some_and(|last| last.path == entry.path);
            if entry.path.len() > above.len() && !(is_repeat && entry.kind == Kind::Folder) {
                self.add(entry, Location::InZip { zip: number, index })?;
            }
        }
        Ok(())
    }

    /// Also adds all that is inside it. What cannot be read costs only its own student a mark.
    fn add(&mut self, entry: Entry, location: Location) -> Result<()> {
        ensure!(self.entries.len() < MAX_ENTRIES, TooManyFiles);
        let (index, path) = (self.entries.len(), entry.path.clone());
        let is_zip = entry.kind == Kind::File && entry::is_zip(entry.name());
        let on_disk =
            if let Location::OnDisk(path) = &location { Some(path.clone()) } else { None };
        let is_folder = entry.kind == Kind::Folder;
        self.entries.push(entry);
        self.locations.push(location);
        let listed = match on_disk {
            Some(folder) if is_folder => self.list_folder(&folder, &path),
            Some(zip) if is_zip => self.list_zip(&zip, &path),
            None if is_zip => self.list_inner_zip(index, &path),
            _ => return Ok(()),
        };
        self.entries[index].kind = Kind::Folder;
        if let Err(error) = listed {
            self.entries.truncate(index + 1);
            self.locations.truncate(index + 1);
            if error.is::<TooManyFiles>() && !is_zip {
                return Err(error);
            }
            self.entries[index].kind = Kind::Unreadable(error.to_string());
        }
        Ok(())
    }

    fn list_inner_zip(&mut self, index: usize, path: &[String]) -> Result<()> {
        let depth = path.iter().filter(|name| entry::is_zip(name)).count();
        ensure!(depth <= MAX_ZIPS_DEEP, "it is past the limit of two zips deep");
        let bytes = self.bytes_of_inner_zips.saturating_add(self.entries[index].size);
        // A zip is already compressed, so a real one cannot be far larger than the whole download.
        let download =
            self.zips.last().and_then(|zip| zip.metadata().ok()).map_or(0, |facts| facts.len());
        let is_real = self.entries[index].size <= (100 << 20).max(download.saturating_mul(10));
        ensure!(bytes <= MAX_BYTES_OF_INNER_ZIPS && is_real, "it is over the limit of size");
        self.bytes_of_inner_zips = bytes;
        let mut copy = NamedTempFile::new()?;
        self.copy(index, &mut copy)?;
        let copy = copy.into_temp_path();
        self.list_zip(&copy, path)?;
        self.inner_zips.push(copy);
        Ok(())
    }

    fn keep_open(&self, number: usize, zip: ZipArchive<BufReader<File>>) {
        let mut open = self.open_zips.borrow_mut();
        open.retain(|&number, zip| number == 0 || zip.len() > ENTRIES_OF_A_LARGE_ZIP);
        open.insert(number, zip);
    }

    pub(crate) fn read(&self, index: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(index, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn copy(&self, entry: usize, target: &mut impl Write) -> Result<()> {
        let size = self.entries[entry].size;
        let (number, index) = match self.locations[entry] {
            Location::OnDisk(ref path) => return copy_at_most(File::open(path)?, size, target),
            Location::InZip { zip, index } => (zip, index),
        };
        if !self.open_zips.borrow().contains_key(&number) {
            let file = BufReader::new(File::open(&self.zips[number])?);
            self.keep_open(number, ZipArchive::new(file)?);
        }
        let mut open = self.open_zips.borrow_mut();
        let zip = open.get_mut(&number).context("the zip is not open")?;
        copy_at_most(zip.by_index(index)?, size, target)
    }
}

/// Where a system puts the student into each file's name, a compiled file may be all that shows them.
fn is_litter(name: &str, above: &[String], is_in_environment: bool) -> bool {
    let shows_a_student = entry::is_compiled(name) && layout::names_a_student(name);
    !shows_a_student && entry::is_litter(name, above, is_in_environment)
}

/// A zip may lie about a file's size.
fn copy_at_most(source: impl Read, size: u64, target: &mut impl Write) -> Result<()> {
    if io::copy(&mut source.take(size.saturating_add(1)), target)? > size {
        bail!("it is larger than its zip says");
    }
    Ok(())
}

/// A zip with over 65,535 files says how many near its end. The `zip` crate would first read all
/// their names into memory.
fn stated_entries(file: &mut File) -> io::Result<u64> {
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(66_000)))?;
    file.read_to_end(&mut end)?;
    let record = end.windows(40).rfind(|bytes| bytes.starts_with(b"PK\x06\x06"));
    Ok(record.and_then(|record| record.last_chunk()).map_or(0, |&count| u64::from_le_bytes(count)))
}
