//! Two choices that are made once for each student: which file is theirs, and whether the
//! instructor's adapter is used with it.

pub(crate) mod adapter;
pub(crate) mod file;
