//! `ttt work`: the student's file is checked at each save, and the server is told how far they are.

mod checking;
mod files;
mod saves;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use tokio::time::Instant;
use ttt_grader::assignment::{Assignment, Feedback};
use ttt_protocol::{ClientMessage, Lesson, Recording, Report};
use ttt_screen::News;

use self::checking::Checker;
pub(crate) use self::checking::Step;
use crate::net::Link;
use crate::text::output::quoted;

pub(crate) const WHAT_IS_SENT: &str =
    "The instructor sees your progress and first problem, and never your code.";

#[derive(Clone)]
pub(crate) struct WorkOptions {
    /// The student's file, if it does not have the starter's name.
    pub file: Option<PathBuf>,
    /// There is no server, and so no instructor.
    pub is_at_home: bool,
    pub ascii: bool,
}

/// What the screen shows of the work.
#[derive(Default)]
pub(crate) struct WorkState {
    pub assignment: String,
    pub file: String,
    pub is_at_home: bool,
    /// A line for each file that this run has written.
    pub written: Vec<String>,
    /// Of the latest check that has ended.
    pub feedback: Option<Feedback>,
    pub checks: u32,
    pub is_checking: bool,
    /// Why that check's AI could not be recorded.
    pub no_ai: Option<String>,
}

pub(crate) struct Work {
    pub state: WorkState,
    lesson: Lesson,
    checker: Checker,
    /// It lets the server tell this run's checks from an earlier one's.
    run: u64,
    uncompiled: u32,
    checked_at: Instant,
    recording: Option<Recording>,
}

impl Work {
    /// Writes the files that are missing, and begins to watch. Also returns what to say of that.
    pub(crate) fn start(lesson: &Lesson, options: &WorkOptions) -> Result<(Work, Vec<News>)> {
        let assignment = Assignment::from_lesson(lesson).map_err(|why| {
            anyhow!("cannot use the server's assignment: {why}; check that ttt is up to date")
        })?;
        let (file, written) = files::write_missing(&assignment, options.file.clone())?;
        let mut lines = written.clone();
        lines
            .push(format!("Watching {}. It is checked each time that you save it.", quoted(&file)));
        if !options.is_at_home {
            lines.push(WHAT_IS_SENT.into());
        }
        let work = Work {
            state: WorkState {
                assignment: lesson.name.to_string(),
                file: quoted(&file),
                is_at_home: options.is_at_home,
                written,
                ..WorkState::default()
            },
            lesson: lesson.clone(),
            checker: Checker::start(assignment, file, options.ascii)?,
            run: rand::random(),
            uncompiled: 0,
            checked_at: Instant::now(),
            recording: None,
        };
        Ok((work, lines.into_iter().map(News::Line).collect()))
    }

    /// A server that is started again may hand out another.
    pub(crate) fn is_on(&self, lesson: &Lesson) -> bool {
        self.lesson.file == lesson.file && self.lesson.files == lesson.files
    }

    /// Safe to cancel.
    pub(crate) async fn next_step(&mut self) -> Step {
        self.checker.next_step().await
    }

    /// Tells the server of it, and returns what to say.
    pub(crate) fn note_step(&mut self, step: Step, link: &Link) -> Vec<News> {
        let mut lines = Vec::new();
        match step {
            Step::Began => {
                lines.push(format!("Checking {}...", self.state.file));
                self.state.is_checking = true;
            }
            Step::NotBegun(feedback) => {
                lines.push(feedback.next.clone());
                self.state.feedback = Some(*feedback);
                self.send_report(link);
            }
            Step::Checked(feedback) => {
                self.uncompiled = feedback.findings.count_uncompiled(self.uncompiled);
                self.checked_at = Instant::now();
                lines.push(feedback.report.clone());
                self.state.checks += 1;
                self.state.is_checking = false;
                self.state.no_ai = None;
                self.state.feedback = Some(*feedback);
                self.send_report(link);
            }
            Step::Recorded(recording) => {
                self.recording = Some(recording);
                self.send_recording(link);
            }
            Step::NoAi(why) => {
                lines.push(why.clone());
                self.state.no_ai = Some(why);
            }
        }
        lines.into_iter().map(News::Line).collect()
    }

    /// Sends all that the server may have missed while the link was down.
    pub(crate) fn catch_up(&self, link: &Link) {
        self.send_report(link);
        self.send_recording(link);
    }

    fn send_report(&self, link: &Link) {
        let Some(feedback) = &self.state.feedback else { return };
        link.send(ClientMessage::Report(Report {
            run: self.run,
            checks: self.state.checks,
            uncompiled: self.uncompiled,
            age_ms: self.checked_at.elapsed().as_millis() as u64,
            findings: feedback.findings.clone(),
        }));
    }

    fn send_recording(&self, link: &Link) {
        for piece in self.recording.iter().flat_map(Recording::pieces) {
            link.send(piece);
        }
    }
}
