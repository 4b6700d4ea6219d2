//! A whole class: from its submissions to a sheet, and a feedback file for each student.

mod archive;
mod checker;
mod grading;
mod layout;
mod options;
mod row;
mod sheet;
pub mod summary;
#[cfg(test)]
mod tests;
pub mod worker;

pub(crate) use self::grading::find_program;
pub use self::grading::{Class, Progress};
pub use self::options::GradeOptions;
