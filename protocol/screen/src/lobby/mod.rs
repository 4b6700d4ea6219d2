//! The lobby's part of a screen: what it is told, what it shows, and what the player can choose.

pub(super) mod choice;
mod receive;
pub(super) mod rows;
pub(super) mod state;
