//! A call of one of a student's functions, and what came of it.

use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fault::Fault;
use super::output::printable;

/// A function's id, and its arguments.
pub(crate) type Step = (String, Vec<Value>);

/// How a runner makes an object before a call, and reads it afterwards.
#[derive(Serialize)]
pub(crate) struct Recipe {
    /// The first step gives the object, and the others change it.
    pub steps: Vec<Step>,
    /// In a reply, such an object is the list of what these return.
    pub reads: Vec<Step>,
    /// That list, for an object that cannot be read.
    pub contents: Value,
}

/// As an argument, this stands for the recipe's object.
pub(crate) fn the_object() -> Value {
    serde_json::json!({ "object": true })
}

/// JSON has no tuples, so the runner is sent this for one. Java makes an array of it.
pub(crate) fn tuple(items: Vec<Value>) -> Value {
    serde_json::json!({ "tuple": items })
}

/// What a call is given.
#[derive(Default, Serialize)]
pub(crate) struct Input {
    pub arguments: Vec<Value>,
    /// What a person at the keyboard would type, a line at a time.
    pub typed: Vec<String>,
    pub recipe: Option<Recipe>,
}

/// A runner sends these fields as JSON. Lists, tuples, sets and arrays all arrive as lists.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Called {
    /// Why it did not return, if it did not.
    #[serde(skip)]
    pub fault: Option<Fault>,
    pub returned: Value,
    /// What it returned, as its language writes it.
    pub shown: String,
    /// The name of the type of what it returned.
    pub type_name: String,
    /// Whether Python's `if` would take what it returned for true.
    pub is_true: bool,
    pub arguments_after: Vec<Value>,
    /// The recipe's object as it was made. It is missing if the recipe failed.
    pub object_before: Option<Value>,
    pub object_after: Value,
    /// The last lines, exactly as they were printed.
    #[serde(skip)]
    pub printed: Vec<String>,
    pub lines_read: usize,
    pub closed_input: bool,
    /// It is timed inside the program, so a busy machine hardly changes it.
    pub seconds: f64,
    /// Which of ttt's own right functions ran in place of the student's.
    pub stand_ins_called: Vec<String>,
    /// The fault arose in an import of code that is not the student's.
    pub failed_import: bool,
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
