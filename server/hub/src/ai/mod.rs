//! The server's own player: a position in, a move out.

mod tactical;
#[cfg(test)]
mod tests;

use rand::Rng;
use rand::seq::IndexedRandom;
use ttt_protocol::{Game, Level, Square};

/// Picks uniformly among the moves that the level thinks best. The game must not be over.
pub(crate) fn choose(level: Level, game: &Game, rng: &mut impl Rng) -> Square {
    let best = match level {
        Level::Random => game.board().empty_squares().collect(),
        Level::Tactical => best_of(tactical::score_moves(game)),
        Level::Perfect => {
            // A win now is better than a win later.
            let wins = |square| game.board().line_through(game.turn(), square).is_some();
            best_of(
                game.prospects()
                    .iter()
                    .map(|&(square, value)| (square, (value, wins(square))))
                    .collect(),
            )
        }
    };
    *best.choose(rng).expect("a live game has a move, and the perfect level plays only on 3x3")
}

fn best_of<MoveScore: Ord + Copy>(scored: Vec<(Square, MoveScore)>) -> Vec<Square> {
    let top = scored.iter().map(|&(_, score)| score).max();
    scored.into_iter().filter(|&(_, score)| Some(score) == top).map(|(square, _)| square).collect()
}
