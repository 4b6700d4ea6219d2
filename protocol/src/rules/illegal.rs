//! Why a move is not allowed.

use super::mark::Mark;
use super::shape::Square;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("{square} is off the board: rows and columns go from 0 to {}", .size - 1)]
    OffBoard { square: Square, size: u8 },
    #[error("{square} is taken: it already has an {by}")]
    Taken { square: Square, by: Mark },
    #[error("it is not your turn: {0} is to move")]
    OutOfTurn(Mark),
    #[error("the game is over")]
    Over,
}
