//! `ttt starter`: writes the file that an assignment starts from.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ttt_grader::assignment::Assignment;

use crate::text::output::{print_line, quoted};

#[derive(clap::Args)]
pub(crate) struct StarterOptions {
    /// java-lab, python-lab or cs50
    #[arg(value_name = "NAME", value_parser = Assignment::named)]
    assignment: &'static Assignment,
    /// The folder to write it in [default: this one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn run(StarterOptions { assignment, out }: StarterOptions) -> Result<()> {
    let folder = out.unwrap_or_default();
    let path = folder.join(assignment.file_name);
    let shown = quoted(&path);
    let cannot_write = || format!("cannot write {shown}; choose another folder with --out");
    fs::create_dir_all(&folder).with_context(cannot_write)?;
    let mut file = match File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{shown} is there already, and was not changed; choose another folder with --out")
        }
        other => other.with_context(cannot_write)?,
    };
    file.write_all(assignment.starter.as_bytes()).with_context(cannot_write)?;
    let name = assignment.name;
    Ok(print_line(&format!(
        "Wrote {shown}. Fill in its empty functions. To see your score, run:\n    ttt check --assignment {name} {shown}"
    ))?)
}
