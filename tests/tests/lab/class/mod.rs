//! `ttt grade` and `ttt gradebook`: a whole class.

pub(crate) mod feedback;
mod gradebook;
mod layouts;
mod second_run;
pub(crate) mod submissions;
mod updates;
