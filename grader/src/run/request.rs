//! What ttt and a runner say to each other. Each request, question and reply is one line of JSON.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::Input;
use super::function::Function;
use super::stand_in::Hook;

/// Every runner answers all of these. Those that run the student's code reply with a `Called`.
#[derive(Serialize)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub(super) enum Request<'a> {
    /// Compiles the files, and runs none of them. The runner may keep its work in `folder`.
    Open {
        files: &'a [SourceText],
        folder: &'a Path,
        is_marking: bool,
    },
    /// Starts again, as if nothing had run yet. ttt will answer for the `replaced` functions.
    Load {
        replaced: &'a [Hook],
    },
    /// Runs the outermost statement with this number.
    Run {
        number: usize,
    },
    ListFunctions,
    /// Runs what must come before the first call of this function.
    Prepare {
        function: &'a str,
    },
    Call {
        function: &'a str,
        #[serde(flatten)]
        input: &'a Input,
    },
    /// Finds the first value of each variable that a loop passes to one of the `functions`, at that
    /// position. Code that calls one of the `builders` is left out.
    ValuesPassedInALoop {
        functions: &'a BTreeMap<&'a str, usize>,
        builders: &'a [&'a str],
    },
}

#[derive(Serialize)]
pub(crate) struct SourceText {
    pub path: String,
    pub text: String,
    /// A notebook's code cells.
    pub cells: Option<Vec<String>>,
    /// The text with ttt's hooks in it, for a runner that cannot add them itself.
    pub patched: Option<String>,
}

/// The reply to `Open`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Opened {
    /// Such as `Python 3.12`.
    pub version: String,
    pub compiler_error: Option<String>,
    /// The compiler's error is for an import of something that this machine may simply lack.
    pub lacks_a_library: bool,
    /// Only the student's own text compiles, and the patched one does not.
    pub is_unpatched: bool,
    pub statements: Vec<Statement>,
    pub bad_cells: Vec<BadCell>,
}

/// One of a file's outermost statements, in a language that has such.
#[derive(Clone, Deserialize)]
pub(super) struct Statement {
    /// Such as `line 12`.
    pub place: String,
    /// Whether it is a `def`, a `class` or an `import`.
    pub defines: bool,
    pub imports: bool,
    pub is_adapters: bool,
}

/// A notebook's cell that was left out, because it does not parse.
#[derive(Clone, Deserialize)]
pub(crate) struct BadCell {
    pub code: String,
    pub why: String,
}

/// The reply to `ListFunctions`.
#[derive(Deserialize)]
pub(super) struct Listed {
    pub functions: Vec<Function>,
}

/// What a runner may ask of ttt before it replies.
#[derive(Deserialize)]
#[serde(tag = "question", rename_all = "snake_case")]
pub(super) enum Question {
    /// What should this call of a replaced function do?
    StandIn { name: String, arguments: Vec<Value> },
    /// What is the text of this imported file, which is not in UTF-8?
    Decode { bytes: Vec<u8> },
    /// Will ttt send this signal, which the sandbox keeps the program from sending?
    Signal { process: i32, signal: i32 },
}
