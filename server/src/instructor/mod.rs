//! What the instructor does: the commands, the socket that carries them, and the class list.

#[cfg(feature = "standalone")]
pub(crate) mod commands;
pub(crate) mod roster;
#[cfg(feature = "standalone")]
mod socket;
