//! What the instructor can tell the hub to do, and what comes of it. The server's commands word that.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttt_protocol::{Name, Shape};

use crate::ids::Date;
use crate::records::Format;

#[derive(Debug, Serialize, Deserialize)]
pub enum Instruction {
    Kick(Name),
    Ban { name: Name, until: Date },
    Unban(Name),
    Open { room: Name, format: Format, shape: Shape, move_time: Option<Duration> },
    Start(Name),
    Stop(Name),
    Add { room: Name, names: Vec<Name> },
    AddAll(Name),
    Remove { room: Name, names: Vec<Name> },
}

impl Instruction {
    /// The names of the players whom it concerns.
    pub fn names_mut(&mut self) -> &mut [Name] {
        match self {
            Self::Kick(name) | Self::Ban { name, .. } | Self::Unban(name) => {
                std::slice::from_mut(name)
            }
            Self::Add { names, .. } | Self::Remove { names, .. } => names,
            Self::Open { .. } | Self::Start(_) | Self::Stop(_) | Self::AddAll(_) => &mut [],
        }
    }
}

/// What an instruction has done.
#[derive(Debug, PartialEq)]
pub enum Done {
    Kicked(Name),
    /// `champions` are those who have won a knockout by it.
    Banned {
        name: Name,
        was_here: bool,
        champions: Vec<Name>,
    },
    Unbanned(Name),
    /// If the tournament is not new, its settings have changed.
    Opened {
        room: Name,
        is_new: bool,
        entrants: usize,
        format: Format,
    },
    Started {
        room: Name,
        entrants: usize,
        format: Format,
    },
    Cancelled(Name),
    Stopped {
        room: Name,
        games_left: usize,
    },
    Added {
        room: Name,
        added: usize,
        entrants: usize,
    },
    /// `champion` has won the knockout by it.
    Removed {
        room: Name,
        entrants: usize,
        champion: Option<Name>,
    },
}

/// Why an instruction has changed nothing.
#[derive(Debug, PartialEq)]
pub enum InstructionError {
    UnknownPlayer(Name),
    NotBanned(Name),
    UnknownRoom(Name),
    DrawIsMade(Name),
    AlreadyStarted(Name),
    Ending(Name),
    TooFew { room: Name, count: usize },
    TooManyEntrants { count: usize, limit: usize },
    TooManyGames { games: u64 },
    InAnother { name: Name, room: Name },
    NotEntered { name: Name, room: Name },
}
