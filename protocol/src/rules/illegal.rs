//! Why a move is not allowed.

use super::mark::Mark;
use super::shape::Square;

/// Why the rules refuse a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The board has no such square.
    #[error("{square} is off the board: rows and columns go from 0 to {}", .size - 1)]
    OffBoard {
        /// The square that was asked for.
        square: Square,
        /// The squares along a side.
        size: u8,
    },
    /// The square has a mark already.
    #[error("{square} is taken: it already has an {by}")]
    Taken {
        /// The square that was asked for.
        square: Square,
        /// The mark that is on it.
        by: Mark,
    },
    /// It is not the mover's turn.
    #[error("it is not your turn: {0} is to move")]
    OutOfTurn(Mark),
    /// The game has ended.
    #[error("the game is over")]
    Over,
}
