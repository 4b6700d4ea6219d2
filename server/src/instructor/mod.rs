//! What the instructor does: the commands, the socket that carries them, and the answers.

pub(crate) mod answers;
pub(crate) mod commands;
mod socket;
