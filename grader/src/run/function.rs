//! A function that a student has written, as its source or a runner describes it.

use std::fmt;
use std::ops::Range;

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Function {
    pub name: String,
    /// These are types where the language has them, and otherwise names.
    pub parameters: Vec<String>,
    /// How many of the parameters have no default.
    pub required: usize,
    /// What the runner knows it by. It is empty until the file has been loaded.
    pub id: String,
    /// The class of the object that it must be called on. Only a runner knows this.
    pub method_of: Option<String>,
    /// Whether its heading says `void`. Only the source shows this.
    pub is_void: bool,
    /// Whether its heading says `static`. Only the source shows this.
    pub is_static: bool,
}

/// Where a function stands in its file.
#[derive(Clone)]
pub(crate) struct Definition {
    pub function: Function,
    pub parameter_names: Vec<String>,
    /// The positions of the tokens that follow its parameters, up to its end.
    pub body: Range<usize>,
    /// Whether other code can reach it by its name alone, or by that of its class.
    pub is_outer: bool,
}

impl Function {
    /// Whether it can be called with this many arguments.
    pub(crate) fn takes(&self, count: usize) -> bool {
        let takes_any_number = self.parameters.iter().any(|name| name.starts_with('*'));
        self.required <= count && (count <= self.parameters.len() || takes_any_number)
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.join(", "))
    }
}
