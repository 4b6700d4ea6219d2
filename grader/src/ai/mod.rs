//! A student's AI: asking it for moves, and comparing them with the solved game.

mod answer;
pub(crate) mod check;
mod function;
pub(crate) mod judge;
mod player;
mod position;
pub mod report;
pub mod round_robin;

pub use self::check::{Check, GradedSides};
pub use self::function::has_ai;
pub use self::judge::Verdict;
pub use self::player::{Answer, DEFAULT_TIMEOUT, Program, ProgramOptions};
