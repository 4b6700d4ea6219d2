//! The server's own player: a position in, a move out.

#[cfg(test)]
mod tests;

use rand::Rng;
use rand::seq::IndexedRandom;
use ttt_protocol::{Game, Level, Square};

/// How many shorter lines one more mark in a line is worth.
const LINE_GROWTH: u64 = 8;

/// Picks uniformly among the moves that the level thinks best. The game must not be over.
pub(crate) fn choose(level: Level, game: &Game, rng: &mut impl Rng) -> Square {
    let best = match level {
        Level::Random => game.board().empty_squares().collect(),
        Level::Tactical => best_of(tactics(game)),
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

fn best_of<Score: Ord + Copy>(scored: Vec<(Square, Score)>) -> Vec<Square> {
    let top = scored.iter().map(|&(_, score)| score).max();
    scored.into_iter().filter(|&(_, score)| Some(score) == top).map(|(square, _)| square).collect()
}

/// The fields are compared in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Tactic {
    wins: bool,
    blocks: bool,
    builds: u64,
}

fn tactics(game: &Game) -> Vec<(Square, Tactic)> {
    let (board, shape, me) = (game.board(), game.shape(), game.turn());
    let mut scores = vec![Tactic::default(); shape.area()];
    let nearly = u32::from(shape.win()) - 1;
    for line in shape.lines() {
        let count =
            |mark| line.clone().filter(|&square| board.get(square) == Some(mark)).count() as u32;
        let (mine, theirs) = (count(me), count(me.other()));
        for square in line {
            let score = &mut scores[shape.position(square) - 1];
            score.wins |= mine == nearly;
            score.blocks |= theirs == nearly;
            if theirs == 0 {
                score.builds += LINE_GROWTH.pow(mine);
            }
        }
    }
    board.empty_squares().map(|square| (square, scores[shape.position(square) - 1])).collect()
}
