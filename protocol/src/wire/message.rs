//! Everything that is said after the greeting. Variants are only ever appended.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::{name::Name, request::Join, snapshot::Snapshot, text::Text};
use crate::{Password, Square, Standing};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, VariantNames)]
#[non_exhaustive]
pub enum ClientMessage {
    /// The answer to [`ServerMessage::Ping`].
    Pong,
    /// A player's first message.
    Join(Join),
    /// `ply` counts the moves already made, so a repeated or late move cannot be played.
    Move { match_id: u64, ply: u8, square: Square },
    /// Asks for a rematch, or failing that for another game.
    Again,
    /// Gives up this match but stays, as a program does when it fails.
    Forfeit { match_id: u64 },
    /// Resigns any live match and leaves.
    Quit,
    /// A watcher's first message. With `follow`, only that player's matches are shown.
    Watch { name: Name, password: Option<Password>, follow: Option<Name> },
    /// Shows a watcher the next live match, or the one before.
    Switch { forward: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, VariantNames)]
#[non_exhaustive]
pub enum ServerMessage {
    Ping,
    /// The client is in, under this name.
    Welcome {
        name: Name,
    },
    /// `whom` completes "Waiting for …".
    Waiting {
        whom: Text,
        ai_in_ms: Option<u64>,
    },
    /// A match has started, resumed, changed or ended.
    Match(Snapshot),
    /// The last message changed nothing, for this reason.
    Refused(Text),
    /// A sentence to show the player.
    Notice(Text),
    /// The server's last message. `redial` tells whether it is worth coming back unchanged.
    Goodbye {
        redial: bool,
        reason: Text,
    },
    /// The last opponent has asked for a rematch.
    RematchOffered,
    /// The player is in this tournament, with these entrants.
    Entrants {
        room: Name,
        names: Vec<Name>,
    },
    /// Where the player stands after a tournament game, and among how many.
    Rank {
        standing: Standing,
        of: u32,
    },
    /// The tournament is over, with this final table.
    Table {
        room: Name,
        standings: Vec<Standing>,
    },
    /// Where the player stands now, and an arena's time left. It comes when the rank changes.
    Progress {
        standing: Standing,
        of: u32,
        left_ms: Option<u64>,
    },
    /// A final table to look at. Unlike [`ServerMessage::Table`], it does not end the visit.
    PastTable {
        room: Name,
        standings: Vec<Standing>,
    },
    /// Where the player is in a knockout, in words that stay true until the next of these.
    Round(Text),
}
