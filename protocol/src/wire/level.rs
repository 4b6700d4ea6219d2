//! The levels of the server's AI.

use serde::{Deserialize, Serialize};

/// How well the server's AI plays.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    /// Takes any free square.
    #[default]
    Random,
    /// Wins, blocks and makes threats, on any board.
    Tactical,
    /// Never loses. It plays only on 3×3.
    Perfect,
}
