//! Puts the assignment's files in the current folder.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ttt_grader::assignment::{Assignment, TextFile};

use crate::text::output::quoted;

/// Returns the student's file, and a line for each file that was written. None is written over.
pub(super) fn write_missing(
    assignment: &Assignment,
    own_file: Option<PathBuf>,
) -> Result<(PathBuf, Vec<String>)> {
    let starter = &assignment.handout.starter;
    let mut lines = Vec::new();
    if let Some(file) = &own_file {
        ensure!(
            file.is_file(),
            "there is no file {}; check its name, or leave --file out to get the starter",
            quoted(file)
        );
    } else if write_if_missing(starter)? {
        lines.push(format!("Wrote {}, the starter.", starter.name));
    }
    for given in &assignment.handout.given {
        if write_if_missing(given)? {
            lines.push(format!(
                "Wrote {}. It is the course's own, so leave it as it is.",
                given.name
            ));
        }
    }
    Ok((own_file.unwrap_or_else(|| starter.name.clone().into()), lines))
}

/// Tells whether it was missing.
fn write_if_missing(file: &TextFile) -> Result<bool> {
    match File::create_new(&file.name).and_then(|mut new| new.write_all(file.text.as_bytes())) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|()| true).with_context(|| {
            format!("cannot write {} here; run ttt work in a folder of your own", file.name)
        }),
    }
}
