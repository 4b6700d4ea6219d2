//! `ttt starter` and `ttt assignment`: write the files that a student or an instructor starts from.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ttt_grader::assignment::{Assignment, BuiltIn};

use crate::text::output::{print_line, quoted};

#[derive(clap::Args)]
pub(crate) struct StarterFlags {
    /// java-lab, python-lab, cs50, or an assignment's file
    #[arg(value_name = "NAME")]
    pub assignment: String,
    /// The folder to write it in [default: this one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct BuiltInFlags {
    /// java-lab, python-lab or cs50
    #[arg(value_name = "NAME", value_parser = BuiltIn::named)]
    built_in: &'static BuiltIn,
    /// The folder to write them in [default: this one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn write_starter(flags: StarterFlags, assignment: &Assignment) -> Result<()> {
    let folder = flags.out.unwrap_or_default();
    let handout = &assignment.handout;
    let files: Vec<(PathBuf, &str)> =
        handout.files().map(|file| (folder.join(&file.name), file.text.as_str())).collect();
    write_new_files(&files)?;
    for (path, _) in &files[1..] {
        print_line(&format!(
            "Wrote {}. It is the course's own, so leave it as it is.",
            quoted(path)
        ))?;
    }
    let (shown, name) = (quoted(&files[0].0), quoted(Path::new(&flags.assignment)));
    Ok(print_line(&format!(
        "Wrote {shown}. Fill in its empty functions. To see your score, run:\n    ttt check --assignment {name} {shown}"
    ))?)
}

pub(crate) fn write_assignment(flags: BuiltInFlags) -> Result<()> {
    let handout = flags.built_in.assignment().handout;
    let folder = flags.out.unwrap_or_default();
    let file = folder.join("assignment.toml");
    let starter = folder.join(&handout.starter.name);
    write_new_files(&[(file.clone(), &handout.file), (starter.clone(), &handout.starter.text)])?;
    let (file, starter) = (quoted(&file), quoted(&starter));
    Ok(print_line(&format!(
        "Wrote {file} and {starter}. Change them to fit your course. Then try your own solution in \
         place of the starter:\n    ttt check --assignment {file} {starter}"
    ))?)
}

/// Writes none of them if any is there already.
fn write_new_files(files: &[(PathBuf, &str)]) -> Result<()> {
    for (path, _) in files {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} is there already, and was not changed; choose another folder with --out",
            quoted(path)
        );
    }
    for (path, text) in files {
        let write = || {
            fs::create_dir_all(path.with_file_name(""))?;
            File::create_new(path)?.write_all(text.as_bytes())
        };
        write().with_context(|| {
            format!("cannot write {}; choose another folder with --out", quoted(path))
        })?;
    }
    Ok(())
}
