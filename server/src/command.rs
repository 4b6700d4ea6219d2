//! What the instructor can tell a running server to do.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttt_protocol::{Name, Shape};

use crate::record::Format;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Command {
    Kick(Name),
    Open { room: Name, format: Format, shape: Shape, move_time: Option<Duration> },
    Start(Name),
    Stop(Name),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("there is no player called {0}; ttt-server status lists the names")]
    UnknownPlayer(Name),
    #[error(
        "there is no tournament called {0}; check the word, or make it with: ttt-server tournament open"
    )]
    UnknownRoom(Name),
    #[error("the tournament {0} is over; see its standings, or open one with another word")]
    Over(Name),
    #[error("the tournament {0} is open already; start it, or choose another word")]
    AlreadyOpen(Name),
    #[error("the tournament {0} has already started; see its standings, or stop it")]
    AlreadyStarted(Name),
    #[error(
        "a tournament needs two entrants, and {room} has {count}; wait for students to join with --room"
    )]
    TooFew { room: Name, count: usize },
}

/// A sentence that confirms what was done.
pub(crate) type Outcome = Result<String, CommandError>;
