//! The flags of `ttt grade`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ttt_protocol::parse_duration;

use super::layout::Layout;
use crate::ai::{DEFAULT_TIMEOUT, GradedSides};
use crate::assignment::{Assignment, AssignmentOptions, Points};
use crate::program::Language;

#[derive(clap::Args)]
pub struct GradeOptions {
    /// The submissions: a folder or a zip, as your course's system gives them
    pub(super) path: PathBuf,
    /// The folder for grades.csv and the feedback
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    pub out: Option<PathBuf>,
    /// Only show whose each file is, as CSV
    #[arg(long, conflicts_with = "update")]
    pub list: bool,
    /// Mark only the students whose files are new or changed, and keep every other row
    #[arg(long)]
    pub(super) update: bool,
    /// With --update, mark all again, and also lower scores and replace those set by hand
    #[arg(long, requires = "update")]
    pub(super) overwrite: bool,
    /// How the files are named [default: found from all their names]
    #[arg(long, value_enum, ignore_case = true)]
    pub(super) layout: Option<Layout>,
    /// How many folders lie above each student's own
    #[arg(long, value_name = "N")]
    pub(super) depth: Option<usize>,
    #[command(flatten)]
    pub assignment: AssignmentOptions,
    /// Fits ttt's functions to your course's; give one for each language
    #[arg(long = "adapter", value_name = "FILE")]
    pub(super) adapters: Vec<PathBuf>,
    /// Which side to grade
    #[arg(long = "as", value_enum, ignore_case = true, default_value_t = GradedSides::Both)]
    pub(super) side: GradedSides,
    /// How long a program may think about one move
    #[arg(long, value_name = "TIME", default_value = DEFAULT_TIMEOUT, value_parser = parse_duration)]
    pub(super) timeout: Duration,
    /// The longest that one student's check may take
    #[arg(long, value_name = "TIME", default_value = "3m", value_parser = parse_duration)]
    pub(super) budget: Duration,
    /// How many programs run at once [default: the number of cores]
    #[arg(long, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Run the programs with all your rights
    #[arg(long)]
    pub no_sandbox: bool,
}

impl GradeOptions {
    pub(super) fn marked(&self) -> Option<(&'static Assignment, &Points)> {
        self.assignment.marked()
    }

    /// Checks the paths and makes them whole, because the programs run in other folders.
    pub fn resolve_paths(&mut self) -> Result<()> {
        for path in self.adapters.iter_mut().chain([&mut self.path]) {
            let missing = format!("cannot read {}; check the name and the folder", path.display());
            *path = path.canonicalize().context(missing)?;
        }
        let languages: Vec<Option<Language>> =
            self.adapters.iter().map(|it| Language::of(it)).collect();
        let is_one_each = matches!(languages[..], [] | [Some(_)])
            || matches!(languages[..], [Some(a), Some(b)] if a != b);
        ensure!(is_one_each, "give at most two adapters: one .java file and one .py file");
        let Some(out) = self.out.as_ref().filter(|_| !self.list) else { return Ok(()) };
        let out = std::path::absolute(out)?;
        // The output folder may not be there yet, so the nearest one above it is looked at.
        let nearest =
            out.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let overlaps = nearest.starts_with(&self.path)
            || ["feedback", "unfinished", "held", "originals"]
                .iter()
                .any(|own| out.join(own).canonicalize().is_ok_and(|it| self.path.starts_with(it)));
        ensure!(
            !overlaps,
            "--out is inside the submissions, which are never changed; choose a folder outside them"
        );
        self.out = Some(out);
        Ok(())
    }
}
