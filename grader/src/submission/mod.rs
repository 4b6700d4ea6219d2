//! Two choices that are made once for each student: which file is theirs, and whether the
//! instructor's adapter is used with it.

pub mod adapter;
pub mod file;
