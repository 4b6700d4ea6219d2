//! Grades the submissions of a class, several at a time.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::pin::pin;
use std::time::Instant;

use anyhow::{Result, anyhow};
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use crate::download::Class;
use crate::options::GradeOptions;
use crate::out_folder::OutFolder;
use crate::outcome::{Outcome, State};
use crate::row::{self, Row};
use ttt_grader::run::Unrunnable;
use ttt_grader::worker::{Checker, Settings};

/// What the instructor may be told while the grading goes on.
pub enum Progress<'a> {
    Began(&'a str),
    Ended(&'a str),
    Warning(&'a str),
}

/// One run of one student's program.
struct Run<'a> {
    row: Row<'a>,
    time: Range<Instant>,
    was_greedy: bool,
}

impl Run<'_> {
    /// Whether a classmate's program may have left this one without processes or space.
    fn may_have_suffered(&self, all: &[Run]) -> bool {
        let outcome = &self.row.outcome;
        let ran_beside_it = |other: &Run| {
            other.row.number != self.row.number
                && other.time.start < self.time.end
                && (self.time.start < other.time.end || outcome.state == State::Undecided)
        };
        let has_full_marks = outcome.scores.as_ref().is_some_and(|scores| scores.are_full);
        (!has_full_marks || !self.row.is_done())
            && all.iter().any(|other| other.was_greedy && ran_beside_it(other))
    }
}

struct Grader<'a> {
    class: &'a Class,
    options: &'a GradeOptions,
    out: &'a OutFolder,
    stop: &'a CancellationToken,
}

impl Class {
    /// Returns a row for each student whom `out` wants, in their order, also after a stop.
    pub async fn grade<'a>(
        &'a self,
        options: &'a GradeOptions,
        out: &'a OutFolder,
        ascii: bool,
        stop: &'a CancellationToken,
        tell: &dyn Fn(Progress),
    ) -> Result<Vec<Row<'a>>> {
        let warnings = RefCell::new(HashSet::new());
        let warn = |warning: &str| {
            if warnings.borrow_mut().insert(warning.to_owned()) {
                tell(Progress::Warning(warning));
            }
        };
        let settings = Settings {
            adapters: &options.adapters,
            assignment: options.assignment.as_ref(),
            ai_to_record: None,
            side: options.side,
            timeout: options.timeout,
            budget: Some(options.budget),
            ascii,
            is_confined: !options.no_sandbox,
            private: [&options.path]
                .into_iter()
                .chain(&options.late)
                .chain(&options.out)
                .cloned()
                .collect(),
            temporary: std::env::temp_dir(),
        };
        let grader = Grader { class: self, options, out, stop };
        let mut runs =
            grader.grade_side_by_side(&Checker::new(&settings, stop, &warn)?, tell).await;
        // A new checker looks for Java and Python again, in case that was what failed.
        grader.grade_again_alone(&mut runs, &Checker::new(&settings, stop, &warn)?).await?;
        let mut rows: Vec<Row> = runs.into_iter().map(|run| run.row).collect();
        // A rank among a few of the class would mislead.
        if !stop.is_cancelled() && out.gets_the_whole_class() {
            row::add_standings(&mut rows);
        }
        Ok(rows)
    }
}

impl<'a> Grader<'a> {
    async fn grade_side_by_side(
        &self,
        checker: &Checker<'_>,
        tell: &dyn Fn(Progress),
    ) -> Vec<Run<'a>> {
        let cores = std::thread::available_parallelism().ok();
        let jobs = self.options.jobs.or(cores).map_or(1, NonZeroUsize::get);
        let grading = stream::iter(self.out.wanted()).map(async |&number| {
            if self.stop.is_cancelled() {
                return self.interrupted(number);
            }
            let student = &self.class.submissions[number].student;
            tell(Progress::Began(student));
            let mut run = self.grade_one(number, checker).await;
            // The disk may be full only for as long as a classmate's program runs.
            let _ = self.write_report(&mut run.row);
            tell(Progress::Ended(student));
            run
        });
        let mut grading = pin!(grading.buffer_unordered(jobs));
        let mut runs = Vec::new();
        while let Some(run) = grading.next().await {
            let has_taken_time = run.row.outcome.state != State::NoProgram;
            runs.push(run);
            if has_taken_time && !self.stop.is_cancelled() {
                // The last save reports any error.
                let _ = self.save_so_far(&runs);
            }
        }
        runs.sort_by_key(|run| run.row.number);
        runs
    }

    /// A student who is not done, or who will be marked again, has a row with no score.
    fn save_so_far(&self, runs: &[Run<'a>]) -> std::io::Result<()> {
        let was_any_greedy = runs.iter().any(|run| run.was_greedy);
        let waiting: Vec<Run> =
            self.out.wanted().iter().map(|&number| self.interrupted(number)).collect();
        let mut rows: BTreeMap<usize, &Row> =
            waiting.iter().map(|run| (run.row.number, &run.row)).collect();
        for run in runs {
            if run.row.is_done() && !(was_any_greedy && run.may_have_suffered(runs)) {
                rows.insert(run.row.number, &run.row);
            }
        }
        self.out.save_so_far(&Vec::from_iter(rows.into_values()), self.options)
    }

    async fn grade_again_alone(&self, runs: &mut [Run<'a>], checker: &Checker<'_>) -> Result<()> {
        let have_suffered: Vec<bool> = runs.iter().map(|run| run.may_have_suffered(runs)).collect();
        for (run, has_suffered) in runs.iter_mut().zip(have_suffered) {
            if has_suffered {
                *run = self.grade_one(run.row.number, checker).await;
            }
            self.write_report(&mut run.row)?;
        }
        Ok(())
    }

    /// The report then leaves memory. A row that has none any more, or none yet, is left alone.
    fn write_report(&self, row: &mut Row) -> Result<()> {
        if !row.outcome.report.is_empty() {
            row.feedback = self.out.write_report(row, self.options)?;
            row.outcome.report = String::new();
        }
        Ok(())
    }

    fn new_run(&self, number: usize, outcome: Outcome) -> Run<'a> {
        let submission = &self.class.submissions[number];
        let row = Row {
            number,
            submission,
            checksum: String::new(),
            scheme: &self.class.scheme,
            file: String::new(),
            download_name: submission.download_name.clone(),
            feedback: String::new(),
            outcome,
            standing: None,
        };
        Run { row, time: Instant::now()..Instant::now(), was_greedy: false }
    }

    fn interrupted(&self, number: usize) -> Run<'a> {
        let why = anyhow!("the run was interrupted before this student; grade again");
        self.new_run(number, Outcome { report: String::new(), ..Outcome::of_error(&why, None) })
    }

    async fn grade_one(&self, number: usize, checker: &Checker<'_>) -> Run<'a> {
        let mut run = self.new_run(number, Outcome::default());
        if !self.stop.is_cancelled() {
            self.fill_in(&mut run, checker).await;
            run.time.end = Instant::now();
        }
        // Ctrl-C reaches a worker too, and its answer may be here before our own signal is.
        tokio::task::yield_now().await;
        if self.stop.is_cancelled() { self.interrupted(number) } else { run }
    }

    async fn fill_in(&self, run: &mut Run<'_>, checker: &Checker<'_>) {
        let Run { row, was_greedy, .. } = run;
        let archive = &self.class.archive;
        let submission = row.submission;
        let of_error =
            |error: anyhow::Error| Outcome::of_error(&error, self.options.assignment.as_ref());
        row.checksum = self.out.checksum(row.number).to_owned();
        let choice = match submission.choose_file(archive, self.class.wanted()) {
            Ok(choice) => choice,
            Err(error) if error.is::<Unrunnable>() => {
                row.outcome = of_error(error).without_program();
                return;
            }
            Err(error) => {
                row.outcome = of_error(error);
                return;
            }
        };
        let path = submission.path_in_copy(choice.file);
        let answer =
            checker.check(&path, |folder| submission.unpack(archive, choice.file, folder)).await;
        *was_greedy = answer.was_greedy;
        row.outcome = match answer.found {
            Ok(found) => Outcome::of(found),
            Err(failure) => of_error(failure.into_error()),
        };
        row.file = path.to_string_lossy().replace('\\', "/");
        row.download_name = choice.file.download_name.clone();
        if choice.candidates > 1 {
            let (count, file) = (choice.candidates, &row.file);
            row.outcome.reason +=
                &format!(" {count} files have the function; {file} seemed the likeliest.");
        }
    }
}
