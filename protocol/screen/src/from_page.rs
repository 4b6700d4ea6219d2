//! What the page in a browser sends, as JSON.

use serde::{Deserialize, Serialize};

use super::lobby::choice::Choice;
use ttt_protocol::{Key, Level, Request, Shape};

/// One message from the page.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum FromPage {
    /// The first message of a connection.
    Join(Box<Form>),
    /// A move.
    Move {
        /// The match.
        id: u64,
        /// The number of moves before it.
        ply: u8,
        /// From 0.
        row: u8,
        /// From 0.
        column: u8,
    },
    /// The player wants another game.
    Again,
    /// The player has touched one of the lobby's buttons.
    Choose {
        /// What that button stands for.
        choice: Choice,
    },
    /// The player leaves.
    Quit,
}

/// The fields come as they were typed, so that the page needs no rules about them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    /// The browser's own key.
    pub key: Key,
    /// The player's name.
    pub name: String,
    /// The server's password, or nothing.
    pub password: String,
    /// Whom to play.
    pub vs: Versus,
    /// An agreed word, or nothing.
    pub room: String,
    /// The squares along a side.
    pub size: u8,
    /// The AI's level.
    pub level: Level,
    /// Whether the page has connected again by itself.
    pub redial: bool,
    /// The match that the page last showed.
    pub last_match: Option<u64>,
    /// The page has shown how `last_match` ended.
    #[serde(default)]
    pub saw_result: bool,
    /// What the last view said to ask for. It overrules the fields about the game.
    pub resume: Option<Resume>,
}

/// The form's choice of an opponent.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Versus {
    /// A person if one comes, and otherwise the AI.
    Anyone,
    /// Only a person.
    Human,
    /// Only the AI.
    Ai,
}

/// What the page must ask for on its next connection. It stores this, and does not look into it.
#[derive(Serialize, Deserialize)]
pub struct Resume {
    /// The game that the player wants.
    pub request: Request,
    /// Whether they are looking for one now.
    pub wants_game: bool,
    /// The board that is chosen in the lobby.
    pub board: Option<Shape>,
}
