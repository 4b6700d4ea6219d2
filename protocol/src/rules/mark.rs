//! The two sides.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One side of a game.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
pub enum Mark {
    /// The crosses.
    X,
    /// The noughts.
    O,
}

impl Mark {
    /// X, and then O.
    pub const BOTH: [Mark; 2] = [Mark::X, Mark::O];

    /// The opponent's side.
    pub fn other(self) -> Mark {
        match self {
            Mark::X => Mark::O,
            Mark::O => Mark::X,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A pair holds X's value and then O's, so `seats[mark]` is that side's seat.
impl<T> Index<Mark> for [T; 2] {
    type Output = T;

    fn index(&self, mark: Mark) -> &T {
        let [x, o] = self;
        match mark {
            Mark::X => x,
            Mark::O => o,
        }
    }
}

impl<T> IndexMut<Mark> for [T; 2] {
    fn index_mut(&mut self, mark: Mark) -> &mut T {
        let [x, o] = self;
        match mark {
            Mark::X => x,
            Mark::O => o,
        }
    }
}
