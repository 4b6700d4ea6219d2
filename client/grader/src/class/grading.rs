//! Grades every submission of a class, several at a time.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::pin::pin;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::archive::Archive;
use super::checker::Checker;
use super::layout::{self, Submission};
use super::options::GradeOptions;
use super::row::{self, Row};
use super::sheet;
use super::worker::Outcome;
use crate::program::choose::{Wanted, choose};
use crate::program::{Language, SourceFile, Unrunnable};

const MAX_STUDENTS: usize = 2000;

/// What the instructor may be told while the grading goes on.
pub enum Progress<'a> {
    Began(&'a str),
    Ended(&'a str),
    Warning(&'a str),
}

pub struct Class {
    archive: RefCell<Archive>,
    submissions: Vec<Submission>,
}

impl Class {
    pub fn read(options: &GradeOptions) -> Result<Class> {
        let name = options.path.display();
        let archive =
            Archive::open(&options.path).with_context(|| format!("cannot read {name}"))?;
        let submissions = layout::submissions(&archive.items);
        let count = submissions.len();
        ensure!(
            count > 0,
            "{name} holds no submissions; give the folder or the zip that holds them"
        );
        ensure!(
            count <= MAX_STUDENTS,
            "{name} has {count} students, and the limit is 2,000; grade it in parts"
        );
        Ok(Class { archive: RefCell::new(archive), submissions })
    }

    pub fn size(&self) -> usize {
        self.submissions.len()
    }

    pub async fn grade(
        &self,
        options: &GradeOptions,
        ascii: bool,
        stop: &CancellationToken,
        tell: &dyn Fn(Progress),
    ) -> Result<Vec<Row>> {
        let cannot_write =
            format!("cannot write to {}; choose another folder with --out", options.out.display());
        std::fs::create_dir_all(options.out.join("feedback")).context(cannot_write.clone())?;
        let warn = |warning: &str| tell(Progress::Warning(warning));
        let checker = Checker::new(options, ascii, stop, &warn)?;
        let adapters =
            options.adapters.iter().map(|it| SourceFile::read(it)).collect::<Result<Vec<_>>>()?;
        let wanted = Wanted { assignment: options.assignment.assignment, adapters: &adapters };
        let jobs =
            options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let all = self.submissions.iter().zip(sheet::feedback_paths(&self.submissions));
        let grading = stream::iter(all.take_while(|_| !stop.is_cancelled())).map(async |(submission, feedback)| {
            tell(Progress::Began(&submission.student));
            let (mut file, mut note) = (String::new(), String::new());
            let outcome = checker.check(|folder| {
                self.archive.borrow_mut().unpack(submission, folder)?;
                let (chosen, candidates) = choose_in(folder, wanted)?;
                file = chosen.to_string_lossy().replace('\\', "/");
                if candidates > 1 {
                    note = format!(" {candidates} files have the function; {file} seemed the likeliest.");
                }
                Ok(chosen)
            }).await;
            let mut outcome = outcome.unwrap_or_else(|error| Outcome::of_error(&error, options.marked()));
            outcome.reason += &note;
            let Submission { student, id, late, .. } = submission;
            Row { student: student.clone(), id: id.clone(), late: *late, file, feedback, outcome, standing: None }
        });
        let mut done = pin!(grading.buffer_unordered(jobs));
        let mut rows = Vec::new();
        while let Some(mut row) = done.next().await {
            // Ctrl-C reaches a worker too, and its answer may be here before our own signal is.
            tokio::task::yield_now().await;
            if !stop.is_cancelled() {
                let report = std::mem::take(&mut row.outcome.report);
                std::fs::write(options.out.join(&row.feedback), report + "\n")
                    .context(cannot_write.clone())?;
                tell(Progress::Ended(&row.student));
                rows.push(row);
            }
        }
        rows.sort_by_cached_key(|row| row.student.to_lowercase());
        row::add_standings(&mut rows);
        sheet::write(&options.out.join("grades.csv"), &row::columns(options), &rows)
            .context(cannot_write)?;
        Ok(rows)
    }
}

/// The file to grade in a folder, and how many have the functions.
fn choose_in(folder: &Path, wanted: Wanted) -> Result<(PathBuf, usize)> {
    let mut paths = Vec::new();
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(next) = folders.pop() {
        for path in next.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let own = path.strip_prefix(folder)?.to_owned();
            if path.is_dir() {
                folders.push(path);
            } else if Language::of(&path).is_some() {
                files.push((
                    wanted.merits(&SourceFile::from_bytes(&own, &std::fs::read(&path)?)?),
                    0,
                ));
                paths.push(own);
            }
        }
    }
    let (best, candidates) =
        choose(&files).ok_or(Unrunnable("no .java or .py file was handed in".into()))?;
    Ok((paths.swap_remove(best), candidates))
}

pub(crate) fn find_program(folder: &Path, wanted: Wanted) -> Result<PathBuf> {
    Ok(folder.join(choose_in(folder, wanted)?.0))
}
