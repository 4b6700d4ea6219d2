//! The levels of the server's AI.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How well the server's AI plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    #[default]
    Random,
    Tactical,
    Perfect,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Level::Random => "random",
            Level::Tactical => "tactical",
            Level::Perfect => "perfect",
        })
    }
}
