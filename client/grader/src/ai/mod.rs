//! A student's AI: asking it for moves, and comparing them with the solved game.

mod answer;
mod function;
pub(crate) mod judge;
mod player;
mod question;
pub(crate) mod questions;
pub mod report;
pub(crate) mod round_robin;

pub use self::judge::Verdict;
pub use self::player::{Answer, DEFAULT_TIMEOUT, Program, ProgramOptions};
pub use self::questions::{Check, GradedSides};
pub(crate) use self::{answer::python_square, function::has_ai};
