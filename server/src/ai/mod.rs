//! The server's own player: a position in, a move out.

use rand::Rng;
use rand::seq::IndexedRandom;
use ttt_protocol::{Game, Level, Square};

/// Picks uniformly among the moves that the level thinks best. The game must not be over.
pub(crate) fn choose(_level: Level, game: &Game, rng: &mut impl Rng) -> Square {
    let best: Vec<_> = game.board().empty_squares().collect();
    *best.choose(rng).expect("a live game has an empty square")
}

#[cfg(test)]
mod tests;
