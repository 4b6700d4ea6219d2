//! Keeps the compiled runner in the user's cache folder. Compiling it takes as long as a whole check.
//!
//! A student's program only ever gets a copy, so it can neither read nor change the cache.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

/// The folders, under the runner's own, that hold its classes.
const PACKAGES: [&str; 2] = ["", "ttthook"];

const MAIN_CLASS: &str = "TttRunner.class";

/// The place of one build. It is `None` for a user who has no home.
pub(super) struct Cache(Option<PathBuf>);

impl Cache {
    /// `inputs` is all that the classes depend on.
    pub(super) fn for_build(inputs: &[&str]) -> Cache {
        let digest = Sha256::digest(inputs.join("\n"));
        let digits: String = digest[..12].iter().map(|byte| format!("{byte:02x}")).collect();
        let folders = etcetera::choose_base_strategy().ok();
        Cache(folders.map(|folders| folders.cache_dir().join("ttt").join(format!("java-{digits}"))))
    }

    pub(super) fn fetch(&self, folder: &Path) -> io::Result<()> {
        copy_classes(self.place()?, folder, |_| Ok(()))?;
        // A cleaner may have deleted the files and left their folders.
        folder.join(MAIN_CLASS).metadata().map(drop)
    }

    /// The build appears whole or not at all, also when two checks store it at once.
    pub(super) fn store(&self, folder: &Path) -> io::Result<()> {
        let place = self.place()?;
        let all_builds = place.with_file_name("");
        fs::create_dir_all(&all_builds)?;
        let unfinished = tempfile::tempdir_in(all_builds)?;
        copy_classes(folder, unfinished.path(), File::sync_all)?;
        if !place.join(MAIN_CLASS).exists() {
            let _ = fs::remove_dir_all(place);
        }
        fs::rename(unfinished.path(), place)
    }

    fn place(&self) -> io::Result<&Path> {
        self.0.as_deref().ok_or(io::ErrorKind::NotFound.into())
    }
}

fn copy_classes(from: &Path, to: &Path, finish: fn(&File) -> io::Result<()>) -> io::Result<()> {
    for package in PACKAGES {
        fs::create_dir_all(to.join(package))?;
        for entry in from.join(package).read_dir()? {
            let entry = entry?;
            if entry.path().extension().is_some_and(|ending| ending == "class") {
                let mut copy = File::create(to.join(package).join(entry.file_name()))?;
                copy.write_all(&fs::read(entry.path())?)?;
                finish(&copy)?;
            }
        }
    }
    Ok(())
}
