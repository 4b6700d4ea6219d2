//! What the instructor does: starting the server, the commands, the console, and the socket that
//! carries them.

pub(crate) mod answers;
mod commands;
mod console;
mod log;
mod serve;
mod socket;
pub(crate) mod start;
pub(crate) mod when;
