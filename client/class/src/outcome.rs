//! What became of one submission, as the sheet and the student's report need it.

use ttt_grader::assignment::{self, Assignment, Score, Scorecard};
use ttt_grader::run::{Unrunnable, printable};
use ttt_grader::worker::{AiResult, Found};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum State {
    /// The program ran.
    #[default]
    Ran,
    /// It does not compile or load, by the student's own fault.
    Unrunnable,
    /// The upload holds no program.
    NoProgram,
    /// The fault is the machine's or the instructor's, so this says nothing about the student.
    Undecided,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub state: State,
    /// One line for the sheet.
    pub reason: String,
    /// The student's feedback.
    pub report: String,
    pub scores: Option<Scores>,
    pub ai: Option<AiResult>,
}

pub(crate) struct Scores {
    pub total: Score,
    pub parts: Vec<Score>,
    pub mistakes: Vec<String>,
    pub are_full: bool,
    pub have_doubts: bool,
}

impl Outcome {
    pub(crate) fn of(found: Found) -> Outcome {
        match found {
            Found::Scorecard(scorecard) => Outcome::of_scorecard(&scorecard),
            Found::Recording(_) => unreachable!("grade asks for no recording"),
            Found::Ai { reason, report, ai } => {
                Outcome { reason, report, ai: Some(ai), ..Outcome::default() }
            }
        }
    }

    /// Only a fault in the student's own work scores 0.
    pub(crate) fn of_error(error: &anyhow::Error, assignment: Option<&Assignment>) -> Outcome {
        let cause = printable(&format!("{error:#}"));
        let state = if error.is::<Unrunnable>() { State::Unrunnable } else { State::Undecided };
        match assignment {
            Some(assignment) if state == State::Unrunnable => {
                Outcome::of_scorecard(&Scorecard::zero(assignment, cause))
            }
            _ => Outcome {
                state,
                reason: first_lines(&cause),
                report: format!("Your program could not be run: {cause}"),
                ..Outcome::default()
            },
        }
    }

    fn of_scorecard(scorecard: &Scorecard) -> Outcome {
        let has_run = scorecard.cause.is_none();
        let scores = Scores {
            total: scorecard.score(),
            parts: scorecard.parts.iter().map(|part| part.score()).collect(),
            // A file that cannot be run says nothing about which checks are hard.
            mistakes: if has_run { scorecard.mistakes() } else { vec![NOTHING_RAN.into()] },
            are_full: scorecard.is_full(),
            have_doubts: !scorecard.doubts.is_empty(),
        };
        Outcome {
            state: if has_run { State::Ran } else { State::Unrunnable },
            reason: first_lines(&assignment::report::reason(scorecard)),
            report: assignment::report::write(scorecard),
            scores: Some(scores),
            ai: None,
        }
    }

    pub(crate) fn without_program(mut self) -> Outcome {
        self.state = State::NoProgram;
        if let Some(scores) = &mut self.scores {
            scores.mistakes = vec!["The upload holds no program.".into()];
        }
        self
    }

    /// Whether an instructor should look at it before the result is final.
    pub(crate) fn needs_a_look(&self) -> bool {
        self.state != State::Ran || self.scores.as_ref().is_some_and(|scores| scores.have_doubts)
    }
}

const NOTHING_RAN: &str = "The file does not compile, or does not load.";

/// A compiler's first message is on an error's second line. Python names its error last.
fn first_lines(error: &str) -> String {
    let mut lines: Vec<&str> = error.lines().take(2).map(str::trim).collect();
    let names_an_error =
        |line: &&str| line.split(':').next().is_some_and(|start| start.ends_with("Error"));
    lines.extend(error.lines().skip(2).find(names_an_error));
    lines.join(": ")
}
