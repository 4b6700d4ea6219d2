//! A stand-in is a right answer that ttt gives in place of one of the student's faulty functions,
//! so that the fault does not also cost the functions that call it.
//!
//! The runner puts a hook at the start of the function. The hook asks ttt once for each different
//! call, and remembers the answer.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

/// What a call of a replaced function does.
#[derive(Serialize)]
pub(crate) struct Answer {
    pub returns: Value,
    /// The position of an argument that the call changes, and that argument's new contents.
    pub changes: Option<(usize, Value)>,
}

/// Takes a function's name and its arguments. With `None` the student's own function runs.
pub(crate) type Answerer = Arc<dyn Fn(&str, &[Value]) -> Option<Answer> + Send + Sync>;

/// The functions that are replaced for now.
#[derive(Clone, Default)]
pub(crate) struct StandIns {
    pub hooks: Vec<Hook>,
    pub answerer: Option<Answerer>,
}

/// A function that may be replaced later. A compiler must know of it beforehand.
#[derive(Clone, Serialize)]
pub(crate) struct Hook {
    pub name: String,
    /// A method's object counts as its first argument.
    pub is_method: bool,
    /// The names of its parameters in the handout, for a file that lacks the function.
    pub parameters: Vec<String>,
}
