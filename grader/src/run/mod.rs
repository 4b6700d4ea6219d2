//! A student's program: reading its source, and starting, confining, calling and stopping it.

pub(crate) mod call;
pub(crate) mod child;
pub(crate) mod fault;
pub(crate) mod java;
mod language;
pub(crate) mod launch;
pub(crate) mod needs;
mod notebook;
pub(crate) mod output;
pub(crate) mod runner;
pub(crate) mod source;
pub(crate) mod stand_in;
pub(crate) mod timer;
pub(crate) mod tokens;
pub(crate) mod tools;
pub(crate) mod watchdog;

pub use self::fault::{Fault, Unrunnable};
pub use self::language::Language;
pub use self::launch::Purpose;
pub use self::output::{Echo, printable};
pub use self::source::SourceFile;
pub use self::tokens::words;
