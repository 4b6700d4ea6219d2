//! `ttt grade` and `ttt gradebook`: a whole class.

pub(crate) mod feedback;
mod gradebook;
mod late_work;
mod layouts;
mod schemes;
mod second_run;
pub(crate) mod submissions;
mod updates;
