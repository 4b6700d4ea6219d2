//! The commands that hand out and mark the homework. The work itself is done by `ttt-grader`.

pub(crate) mod check;
pub(crate) mod flags;
pub(crate) mod grade;
pub(crate) mod gradebook;
pub(crate) mod starter;
