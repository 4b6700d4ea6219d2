//! `unplaced.txt` lists the programs that are nobody's. While it lists any, `gradebook` says of no
//! student that they handed in nothing.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use ttt_sheets::decode;

use crate::whole_file::write_whole;

pub(crate) const FILE: &str = "unplaced.txt";

/// All that were ever listed, so that a line which the instructor has deleted does not come back.
const EVER_LISTED: &str = ".unplaced";

/// The instructor deletes a line once that program has its row.
pub(crate) fn read(path: &Path) -> BTreeSet<String> {
    let text = decode(&fs::read(path).unwrap_or_default()).0;
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// Lists these programs in the folder. An update adds to the list, and another run replaces it.
pub(crate) fn record(folder: &Path, programs: Vec<String>, is_update: bool) -> io::Result<()> {
    let (mut listed, mut ever_listed) = (BTreeSet::new(), BTreeSet::new());
    if is_update {
        listed = read(&folder.join(FILE));
        ever_listed = read(&folder.join(EVER_LISTED));
    }
    for program in programs {
        if ever_listed.insert(program.clone()) {
            listed.insert(program);
        }
    }
    write(&folder.join(FILE), &listed)?;
    write(&folder.join(EVER_LISTED), &ever_listed)
}

fn write(path: &Path, programs: &BTreeSet<String>) -> io::Result<()> {
    if programs.is_empty() {
        return if path.exists() { fs::remove_file(path) } else { Ok(()) };
    }
    let text: String = programs.iter().map(|program| format!("{program}\n")).collect();
    write_whole(path, text.as_bytes())
}
