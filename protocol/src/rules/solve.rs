//! The exact value of every 3×3 position.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Board, Game, Mark, Shape, Square};

type Prospects = Vec<(Square, Ordering)>;
type Solutions = HashMap<(Board, Mark), Prospects>;

static SOLVED: LazyLock<Solutions> = LazyLock::new(|| {
    let mut solutions = Solutions::new();
    for first in Mark::BOTH {
        solve(&Game::new(Shape::CLASSIC, first), &mut solutions);
    }
    solutions
});

/// The best that the side to move can force.
fn solve(game: &Game, solutions: &mut Solutions) -> Ordering {
    if let Some(ending) = game.ending() {
        return if ending.is_tie() { Ordering::Equal } else { Ordering::Less };
    }
    let position = (game.board().clone(), game.turn());
    if !solutions.contains_key(&position) {
        let prospects = game
            .successors()
            .map(|(square, next)| (square, solve(&next, solutions).reverse()))
            .collect();
        solutions.insert(position.clone(), prospects);
    }
    solutions[&position].iter().map(|&(_, value)| value).max().expect("a live game has a move")
}

impl Game {
    /// Each legal move, with what it leads to if both sides then play perfectly: `Greater` is a
    /// win for the mover, `Equal` a tie and `Less` a loss. Empty unless the board is 3×3.
    ///
    /// ```
    /// use ttt_protocol::{Game, Mark, Shape};
    ///
    /// let opening = Game::new(Shape::CLASSIC, Mark::X).prospects();
    /// assert_eq!(opening.iter().filter(|(_, value)| value.is_eq()).count(), 9);
    /// ```
    pub fn prospects(&self) -> &'static [(Square, Ordering)] {
        SOLVED.get(&(self.board().clone(), self.turn())).map_or(&[], Vec::as_slice)
    }
}
