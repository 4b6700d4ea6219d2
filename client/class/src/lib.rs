//! A whole class: from its download to a sheet, a feedback file for each student, and the file
//! that the gradebook imports.
//!
//! This crate serves `ttt`, and may change in any release.

mod archive;
mod digest;
mod download;
pub mod entry;
pub mod gradebook;
mod grading;
pub mod layout;
mod options;
mod originals;
mod out_folder;
mod outcome;
mod report;
mod row;
mod scheme;
pub mod sheet;
mod submission;
pub mod summary;
#[cfg(test)]
mod tests;
mod unplaced;
mod update;
mod whole_file;

pub use self::download::Class;
pub use self::grading::Progress;
pub use self::options::GradeOptions;
pub use self::out_folder::OutFolder;
pub use self::submission::find_program;
