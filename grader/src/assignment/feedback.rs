//! A check's outcome, for the student's screen and for the instructor's.
//!
//! The student gets all of it. The instructor gets only the `Findings`, whose words are ttt's own.

use serde::{Deserialize, Serialize};
use ttt_protocol::{Findings, PartState, Problem, ProblemKind};

use super::handout::Assignment;
use super::report;
use super::scorecard::{PartResult, Progress, Scorecard};
use crate::run::printable;
use crate::run::runner::DOES_NOT_COMPILE;

/// What the terminal and the page both draw.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Feedback {
    pub parts: Vec<PartLine>,
    /// Such as `Score: 25 of 100`. It is empty if there is none.
    pub score: String,
    /// The one thing to do next. Its first line says what, and the rest shows why.
    pub next: String,
    /// The same without its boards, and the boards, for a screen that draws them itself.
    pub next_in_words: String,
    pub boards: Vec<Diagram>,
    /// All that `ttt check` would print.
    pub report: String,
    #[serde(skip)]
    pub findings: Findings,
    /// Whether `next` shows a fault of the AI.
    #[serde(skip)]
    is_about_the_ai: bool,
}

#[derive(Clone, Serialize)]
pub struct PartLine {
    pub name: String,
    /// `None` if nothing could be checked.
    pub state: Option<PartState>,
    /// Such as `fails 2 of 4 checks`.
    pub words: String,
}

/// A board in the course's own marks and numbers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Diagram {
    pub caption: String,
    /// In reading order.
    pub cells: Vec<String>,
    /// The number of the first row and column, if squares are told by those.
    pub first: Option<i64>,
}

impl Feedback {
    pub fn of(scorecard: &Scorecard) -> Feedback {
        let line = |part: &PartResult| PartLine {
            name: part.name.clone(),
            state: Some(state_of(part)),
            words: report::part_words(part, scorecard),
        };
        let first_part = scorecard.first_to_mend().map(|part| &part.name);
        let mut boards = Vec::new();
        let mut next_in_words = report::next_step(scorecard);
        if let Some(part) = scorecard.first_to_mend()
            && scorecard.cause.is_none()
            && part.progress() == Progress::Failing
        {
            let explanation = part.faults()[0].explanation;
            let headline = next_in_words.lines().next().unwrap_or_default();
            next_in_words = format!("{headline}\n{}", explanation.words);
            boards = explanation.boards.clone();
        }
        Feedback {
            parts: scorecard.parts.iter().map(line).collect(),
            score: report::score_line(scorecard),
            next: printable(&report::next_step(scorecard)),
            next_in_words: printable(&next_in_words),
            boards,
            report: report::write(scorecard),
            is_about_the_ai: first_part.is_some()
                && first_part == scorecard.ai.as_ref().map(|ai| &ai.part),
            findings: Findings {
                score: Some(scorecard.score().0),
                parts: scorecard.parts.iter().map(state_of).collect(),
                problem: problem_of(scorecard),
            },
        }
    }

    /// For the starter as it was handed out, which need not be run. `next` says how to begin.
    pub fn of_starter(assignment: &Assignment, next: &str) -> Feedback {
        let mut scorecard = Scorecard::zero(assignment, String::new());
        scorecard.cause = None;
        for part in &mut scorecard.parts {
            part.is_untouched = true;
        }
        let mut feedback = Feedback::of(&scorecard);
        feedback.next = printable(&format!("{next}\n{}", feedback.next));
        feedback.next_in_words = feedback.next.clone();
        feedback
    }

    /// For a check that ended with an error, which may quote the program.
    pub fn of_failure(assignment: &Assignment, error: &anyhow::Error) -> Feedback {
        Feedback::without_score(assignment, &format!("{error:#}"), "the check gave no score")
    }

    /// What to say when recording the AI has failed.
    pub fn why_no_ai(&self, error: &anyhow::Error) -> String {
        if self.is_about_the_ai {
            return "This version of your AI is left out, until you have mended it.".into();
        }
        printable(&format!("This version of your AI is left out: {error:#}"))
    }

    /// `cause` is for the student. `problem` is for the instructor, so it must not quote anything.
    pub fn without_score(assignment: &Assignment, cause: &str, problem: &str) -> Feedback {
        let line =
            |name: &str| PartLine { name: name.into(), state: None, words: "not checked".into() };
        let text = printable(&format!("There is no score: {cause}"));
        let problem = Some(new_problem(ProblemKind::NoCheck, problem));
        Feedback {
            parts: assignment.names_of_checked_parts().into_iter().map(line).collect(),
            score: String::new(),
            next: text.clone(),
            next_in_words: text.clone(),
            boards: Vec::new(),
            report: text,
            is_about_the_ai: false,
            findings: Findings { problem, ..Findings::default() },
        }
    }
}

fn state_of(part: &PartResult) -> PartState {
    match part.progress() {
        Progress::Done => PartState::Done,
        Progress::NotWritten => PartState::NotWritten,
        Progress::Failing if part.passed() > 0 => PartState::Partly,
        Progress::Failing => PartState::Failed,
    }
}

fn new_problem(kind: ProblemKind, words: &str) -> Problem {
    let words: String = words.chars().take(Problem::MAX_CHARS).collect();
    Problem { kind, words: words.into(), line: None }
}

/// A cause may quote the compiler, and an explanation the program, so neither is passed on.
fn problem_of(scorecard: &Scorecard) -> Option<Problem> {
    if let Some(cause) = &scorecard.cause {
        if !cause.starts_with(DOES_NOT_COMPILE) {
            return Some(new_problem(ProblemKind::Mistake, "the file cannot be loaded"));
        }
        let problem = new_problem(ProblemKind::DoesNotCompile, "does not compile");
        return Some(Problem { line: line_of_first_error(cause), ..problem });
    }
    let part = scorecard.first_to_mend()?;
    let (name, fault) = (&part.name, &part.faults()[0]);
    if part.progress() == Progress::NotWritten {
        return Some(new_problem(ProblemKind::NotWritten, &format!("{name} is not written yet")));
    }
    let words = match &fault.explanation.diagnosis {
        Some(diagnosis) => format!("{name}: {diagnosis}"),
        None if fault.explanation.is_time_out => format!("{name} is in an endless loop"),
        None => format!("{name} fails: {}", fault.sentences[0]),
    };
    Some(new_problem(ProblemKind::Mistake, &words))
}

/// The compiler's first error follows ttt's own line, as in `A.java:12: error` or `"a.py", line 12`.
fn line_of_first_error(cause: &str) -> Option<u32> {
    let error = cause.lines().nth(1)?;
    let (_, rest) = error.split_once(".java:").or(error.split_once("line "))?;
    rest.split(|sign: char| !sign.is_ascii_digit()).next()?.parse().ok()
}
