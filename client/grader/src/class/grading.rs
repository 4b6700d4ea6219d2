//! Grades every submission of a class, several at a time.

use std::num::NonZeroUsize;
use std::pin::pin;

use anyhow::{Result, anyhow};
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::checker::Checker;
use super::download::Class;
use super::options::GradeOptions;
use super::out_folder::OutFolder;
use super::row::{self, Row};
use super::submission::Submission;
use super::worker::Outcome;

/// What the instructor may be told while the grading goes on.
pub enum Progress<'a> {
    Began(&'a str),
    Ended(&'a str),
    Warning(&'a str),
}

impl Class {
    /// Returns a row for every student, in the order of the submissions, also after a stop.
    pub async fn grade(
        &self,
        options: &GradeOptions,
        out: &OutFolder,
        ascii: bool,
        stop: &CancellationToken,
        tell: &dyn Fn(Progress),
    ) -> Result<Vec<Row>> {
        let warn = |warning: &str| tell(Progress::Warning(warning));
        let checker = Checker::new(options, ascii, stop, &warn)?;
        let jobs =
            options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let not_graded = anyhow!("the run was interrupted before this student; grade again");
        let new_row = |submission| Row::new(submission, Outcome::of_error(&not_graded, None));
        let mut rows: Vec<Row> = self.submissions.iter().map(new_row).collect();
        let all = self.submissions.iter().enumerate().take_while(|_| !stop.is_cancelled());
        let grading = stream::iter(all).map(async |(number, submission)| {
            tell(Progress::Began(&submission.student));
            (number, self.grade_one(submission, &checker, options).await)
        });
        let mut done = pin!(grading.buffer_unordered(jobs));
        while let Some((number, mut row)) = done.next().await {
            // Ctrl-C reaches a worker too, and its answer may be here before our own signal is.
            tokio::task::yield_now().await;
            if !stop.is_cancelled() {
                row.feedback =
                    out.write_feedback(number, &std::mem::take(&mut row.outcome.report))?;
                tell(Progress::Ended(&row.student));
                rows[number] = row;
            }
        }
        // A rank among a few of the class would mislead.
        if !stop.is_cancelled() && out.gets_the_whole_class() {
            row::add_standings(&mut rows);
        }
        Ok(rows)
    }

    async fn grade_one(
        &self,
        submission: &Submission,
        checker: &Checker<'_>,
        options: &GradeOptions,
    ) -> Row {
        let of_error = |error: anyhow::Error| Outcome::of_error(&error, options.marked());
        let choice = match submission.choose_file(&self.archive, self.wanted()) {
            Ok(choice) => choice,
            Err(error) => return Row::new(submission, of_error(error)),
        };
        let path = submission.path_in_copy(choice.file);
        let outcome = checker
            .check(&path, |folder| submission.unpack(&self.archive, choice.file, folder))
            .await;
        let mut row = Row::new(submission, outcome.unwrap_or_else(of_error));
        row.file = path.to_string_lossy().replace('\\', "/");
        if choice.candidates > 1 {
            let (count, file) = (choice.candidates, &row.file);
            row.outcome.reason +=
                &format!(" {count} files have the function; {file} seemed the likeliest.");
        }
        row
    }
}
