pub(crate) mod board;
pub(crate) mod game;
mod solve;
