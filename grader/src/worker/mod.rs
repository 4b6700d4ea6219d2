//! Checks one student's work in a process of its own, confined and in a copy of their files.

mod checker;
mod process;
mod single;

pub use self::checker::{Checker, Settings};
pub use self::process::{AiResult, Answer, COMMAND, Failure, Found, run};
pub use self::single::SingleCheck;
