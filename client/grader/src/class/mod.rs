//! A whole class: from its download to a sheet, a feedback file for each student, and the file
//! that the gradebook imports.

mod archive;
mod checker;
mod download;
pub mod entry;
pub mod gradebook;
mod grading;
pub mod layout;
mod options;
mod out_folder;
mod outcome;
mod report;
mod row;
pub mod sheet;
mod single;
mod submission;
pub mod summary;
#[cfg(test)]
mod tests;
mod update;
mod whole_file;
pub mod worker;

pub use self::download::Class;
pub use self::grading::Progress;
pub use self::options::GradeOptions;
pub use self::out_folder::OutFolder;
pub use self::single::SingleCheck;
