//! Canvas takes feedback only on top of the student's own file, so `grade` keeps that file for
//! `gradebook`. It lies under the row's checksum, and so is always the code that was marked.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ttt_grader::run::is_source_file;
use ttt_sheets::decode;

use crate::digest::Digest;
use crate::download::Class;
use crate::entry::{ending, safe_name};
use crate::layout;
use crate::sheet::{MOODLE_FOLDER, Sheet};
use crate::submission::Submission;
use crate::whole_file::write_whole;

pub(crate) const FOLDER: &str = "originals";

fn path_of(folder: &Path, sheet: &Sheet, row: usize) -> PathBuf {
    folder
        .join(safe_name(&sheet.cell(row, "checksum")))
        .join(safe_name(&sheet.cell(row, "download_name")))
}

/// The submission must be the one that the row was marked by. A late folder's file takes the name
/// of the upload that it replaced, if it is a file of that kind.
pub(crate) fn keep(
    folder: &Path,
    sheet: &Sheet,
    row: usize,
    submission: &Submission,
    class: &Class,
) -> Result<()> {
    let (name, path) = (sheet.cell(row, "download_name"), path_of(folder, sheet, row));
    if !is_source_file(name.as_ref()) || name.contains(MOODLE_FOLDER) || path.exists() {
        return Ok(());
    }
    let file = submission.choose_file(&class.archive, class.wanted())?.file;
    if file.path.last().is_some_and(|own| ending(own) == ending(&name)) {
        fs::create_dir_all(path.with_file_name(""))?;
        write_whole(&path, &class.archive.read(file.entry)?)?;
    }
    Ok(())
}

/// The text of the file that the row was marked by.
pub(crate) fn read(sheet: &Sheet, row: usize) -> Result<String> {
    let folder = sheet.beside(FOLDER);
    let bytes =
        fs::read(path_of(&folder, sheet, row)).ok().or_else(|| read_older(&folder, sheet, row));
    let bytes = bytes.context("the code that was marked is not in originals; grade --update with their files puts it there")?;
    Ok(decode(&bytes).0)
}

/// The first release that kept these files kept them by name, also once a late folder had replaced one.
fn read_older(folder: &Path, sheet: &Sheet, row: usize) -> Option<Vec<u8>> {
    let name = sheet.cell(row, "download_name");
    let bytes = fs::read(folder.join(safe_name(&name))).ok()?;
    let mut alone = Digest::default();
    alone.add_heading(&[sheet.cell(row, "file")], layout::upload_in(&name)?, bytes.len() as u64);
    alone.add(&bytes);
    // A late folder empties a `no`.
    (sheet.cell(row, "late") == "no" || alone.finish() == sheet.cell(row, "checksum"))
        .then_some(bytes)
}
