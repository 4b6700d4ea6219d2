//! What came of calling one of a student's functions.

use std::process::ExitStatus;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::fault::Fault;
use super::output::printable;

/// A runner sends these fields as JSON. Lists, tuples, sets and arrays all arrive as lists.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Called {
    /// Why it did not return, if it did not.
    #[serde(skip)]
    pub fault: Option<Fault>,
    pub returned: Value,
    /// What it returned, as its own language writes it.
    pub shown: String,
    /// Python's name for the type of what it returned.
    pub type_name: String,
    /// Whether Python's `if` would take what it returned for true.
    pub is_true: bool,
    pub arguments_after: Vec<Value>,
    /// The last lines, exactly as they were printed.
    #[serde(skip)]
    pub printed: Vec<String>,
    pub lines_read: usize,
    pub closed_input: bool,
    /// It is timed inside the program, so a busy machine hardly changes it.
    pub seconds: f64,
    /// Which of ttt's own right functions ran in place of the student's.
    pub stand_ins_called: Vec<String>,
    asked_again: bool,
    /// The runner could not make the function stop asking, and so has exited.
    pub(super) has_exited: bool,
    exception: Option<(String, String)>,
}

impl Called {
    pub(super) fn from_reply(reply: Value) -> Called {
        let mut called: Called = serde_json::from_value(reply).unwrap_or_default();
        called.shown = printable(&called.shown);
        if called.asked_again {
            called.fault = Some(Fault::AskedAgain);
        } else if let Some((kind, trace)) = called.exception.take() {
            called.fault = Some(Fault::Crashed { kind, trace: printable(&trace) });
        }
        called
    }

    pub(super) fn exited(status: ExitStatus) -> Called {
        let fault = if status.success() { Fault::CalledExit } else { Fault::Exited(status) };
        Called { fault: Some(fault), has_exited: true, ..Called::default() }
    }

    pub(super) fn timed_out(limit: Duration) -> Called {
        let fault = Fault::TimedOut { limit, reads_lines: false };
        Called { fault: Some(fault), has_exited: true, ..Called::default() }
    }

    pub(crate) fn took(&self) -> Duration {
        Duration::try_from_secs_f64(self.seconds).unwrap_or_default()
    }
}
