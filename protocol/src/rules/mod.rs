//! The rules of the game, with no notion of players or networks.

pub(crate) mod board;
pub(crate) mod game;
pub(crate) mod illegal;
pub(crate) mod mark;
pub(crate) mod recording;
pub(crate) mod shape;
mod solve;
