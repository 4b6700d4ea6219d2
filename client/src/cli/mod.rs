//! The command line.

pub(crate) mod args;
mod corrections;
