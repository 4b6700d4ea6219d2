//! What the front ends play.

pub(crate) mod input_pause;
mod joining;
pub(crate) mod load;
pub(crate) mod own_program;
pub(crate) mod practice;
pub(crate) mod session;
