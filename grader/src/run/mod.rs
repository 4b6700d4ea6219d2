//! A student's program: reading its source, and starting, confining, calling and stopping it.

pub(crate) mod call;
pub(crate) mod child;
pub(crate) mod fault;
pub(crate) mod function;
mod java;
pub(crate) mod language;
pub(crate) mod launch;
pub(crate) mod needs;
pub(crate) mod output;
mod python;
pub(crate) mod request;
pub(crate) mod runner;
#[cfg(test)]
mod runner_tests;
mod source;
pub(crate) mod stand_in;
pub(crate) mod timer;
mod tokens;
pub(crate) mod tools;
pub(crate) mod watchdog;

pub use self::fault::{Fault, OutOfBudget, Unrunnable};
pub(crate) use self::language::Language;
pub use self::language::{are_in_different_languages, as_comment, is_source_file};
pub use self::launch::Purpose;
pub use self::output::{Echo, printable};
pub use self::source::SourceFile;
pub use self::tokens::words;
