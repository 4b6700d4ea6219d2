//! Text in and out, for every front end.

pub(crate) mod background;
pub(crate) mod grid;
pub(crate) mod look;
pub(crate) mod output;
