//! The ways in which a student's program fails, in a beginner's words.

use std::process::ExitStatus;
use std::time::Duration;

use ttt_protocol::{Square, Text};

/// The file cannot be run at all, and the cause is in the student's own work. Any other error is
/// the machine's or the instructor's, and must not become a score.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unrunnable(pub String);

/// The time for the whole marking has run out. The words advise whoever can give it more.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OutOfBudget(pub String);

#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    /// `kind` is the name of the exception's class.
    #[error("It crashed: {trace}")]
    Crashed { kind: String, trace: String },
    #[error("It crashed: it stopped ({0})")]
    Exited(ExitStatus),
    #[error("It ended without printing a line that starts with \"move \".")]
    Silent,
    #[error("It ended the whole program, as exit does. It must return instead.")]
    CalledExit,
    #[error("It gave no answer within {limit:?}.")]
    TimedOut { limit: Duration, reads_lines: bool },
    #[error("It asked again after a valid answer.")]
    AskedAgain,
    #[error(
        "It answered twice to one board. Print only one line that starts with \"move \" for each."
    )]
    AnsweredTwice,
    #[error("It chose a square that it cannot have: {0} is taken.")]
    Taken(Square),
    #[error("It chose row {0} column {1}, which is off the board. Both count from 0.")]
    OffBoard(i64, i64),
    #[error(
        "Its answer is malformed: \"{0}\". An answer reads \"move ROW COLUMN\", such as \"move 0 1\"."
    )]
    Malformed(Text),
    #[error("It made no new mark. It must write an 'O' into an empty square of its board.")]
    NoNewMark,
    /// It made several marks, or returned something that is not a square.
    #[error("It did not make exactly one move: {0}.")]
    NotOneMove(String),
}

impl Fault {
    pub(crate) fn is_exception(&self, kinds: &[&str]) -> bool {
        matches!(self, Fault::Crashed { kind, .. } if kinds.contains(&kind.as_str()))
    }

    /// One line, without any trace.
    pub(crate) fn summary(&self) -> String {
        let text = match self {
            Fault::Crashed { trace, .. } => trace.clone(),
            _ => self.to_string(),
        };
        text.lines().next().unwrap_or_default().to_owned()
    }

    pub(crate) fn opens_a_window(&self) -> bool {
        self.is_exception(&["HeadlessException", "AWTError", "TclError"])
    }

    /// The usual causes, for when the real one is not known.
    pub fn guesses(&self) -> &'static str {
        match self {
            Fault::TimedOut { reads_lines: true, .. } => {
                "The likely causes:\n\
                 - an endless loop\n\
                 - it is waiting for the keyboard, or for the end of its input\n\
                 - its answer does not start with \"move \"\n\
                 - its output was never flushed, or the line was never ended\n\
                 If it is only slow, give it more time with --timeout."
            }
            Fault::TimedOut { reads_lines: false, .. } => {
                "Look for an endless loop. If it is only slow, give it more time with --timeout."
            }
            _ if self.opens_a_window() => "No window can be opened here. Open it in main instead.",
            Fault::Crashed { trace, .. }
                if self.is_exception(&["EOFError"]) || trace.contains("java.util.Scanner") =>
            {
                "Nothing can be read from the keyboard here: use the board that is passed in."
            }
            _ => "",
        }
    }
}
