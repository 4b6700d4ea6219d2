//! Checks one student's work in a process of its own, confined and in a copy of their files.

mod checker;
mod clean_up;
mod internal;
mod process;
mod single;
mod upload;

pub use self::checker::{Checker, Settings};
pub use self::clean_up::delete_folder;
pub use self::internal::InternalCommand;
pub use self::process::{AiResult, Answer, Failure, Found};
pub use self::single::SingleCheck;
pub use self::upload::{TIME_FOR_AN_UPLOAD, UploadCheck};
