//! The levels of the server's AI.

use serde::{Deserialize, Serialize};

/// How well the server's AI plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    #[default]
    Random,
    Tactical,
    Perfect,
}
