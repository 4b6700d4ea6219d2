//! What the instructor asks of `ttt grade`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::layout::Layout;
use ttt_grader::ai::GradedSides;
use ttt_grader::assignment::Assignment;
use ttt_grader::run::are_in_different_languages;

pub struct GradeOptions {
    /// The submissions: a folder or a zip.
    pub path: PathBuf,
    /// Folders of late work, which count in place of what the download has for their students.
    pub late: Vec<PathBuf>,
    /// The folder for the sheet and the reports. Without one, the files are only listed.
    pub out: Option<PathBuf>,
    /// Whether only new and changed files are marked.
    pub update: bool,
    /// Whether an update may also lower scores, and replace those set by hand.
    pub overwrite: bool,
    pub layout: Option<Layout>,
    /// How many folders lie above each student's own.
    pub depth: Option<usize>,
    /// Without one, only the AI is graded.
    pub assignment: Option<Assignment>,
    pub adapters: Vec<PathBuf>,
    pub side: GradedSides,
    /// How long a program may think about one move.
    pub timeout: Duration,
    /// How long one student's check may take.
    pub budget: Duration,
    /// How many programs run at once.
    pub jobs: Option<NonZeroUsize>,
    pub no_sandbox: bool,
}

impl GradeOptions {
    /// Checks the paths and makes them whole, because the programs run in other folders.
    pub fn resolve_paths(&mut self) -> Result<()> {
        for path in self.adapters.iter_mut().chain(&mut self.late).chain([&mut self.path]) {
            let missing = format!("cannot read {}; check the name and the folder", path.display());
            *path = path.canonicalize().context(missing)?;
        }
        ensure!(
            are_in_different_languages(&self.adapters),
            "give at most two adapters: one .java file and one .py file"
        );
        let Some(out) = &self.out else { return Ok(()) };
        let out = std::path::absolute(out)?;
        // The output folder may not be there yet, so the nearest one above it is looked at.
        let nearest =
            out.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let overlaps = |path: &PathBuf| {
            nearest.starts_with(path)
                || ["feedback", "unfinished", "held", "originals"].iter().any(|own| {
                    out.join(own).canonicalize().is_ok_and(|folder| path.starts_with(folder))
                })
        };
        ensure!(
            !overlaps(&self.path) && !self.late.iter().any(overlaps),
            "--out is inside the submissions, which are never changed; choose a folder outside them"
        );
        self.out = Some(out);
        Ok(())
    }
}
