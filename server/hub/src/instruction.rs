//! What the instructor can tell the hub to do, and what comes of it. The server's commands word that.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttt_protocol::{Name, Shape};

use crate::ids::Date;
use crate::outgoing::Busy;
use crate::records::Format;

#[derive(Debug, Serialize, Deserialize)]
pub enum Instruction {
    /// The message may be empty.
    Pause(String),
    Resume,
    /// With no words, the line is taken down.
    Say(String),
    /// The server looks the meetings up, so the command need not send them.
    PairAll(#[serde(skip)] Meetings),
    PairTwo([Name; 2]),
    Knockout {
        room: Name,
        shape: Shape,
        move_time: Option<Duration>,
    },
    /// Lowers this student's hand.
    Helped(Name),
    /// Holds a round robin of the AIs of those who have been here since this date, or in this lab.
    Programs {
        room: Name,
        since: Option<Date>,
    },
    Kick(Name),
    Ban {
        name: Name,
        until: Date,
    },
    Unban(Name),
    Open {
        room: Name,
        format: Format,
        shape: Shape,
        move_time: Option<Duration>,
    },
    Start(Name),
    Stop(Name),
    Add {
        room: Name,
        names: Vec<Name>,
    },
    AddAll(Name),
    Remove {
        room: Name,
        names: Vec<Name>,
    },
}

impl Instruction {
    /// The names of the players whom it concerns.
    pub fn names_mut(&mut self) -> &mut [Name] {
        match self {
            Self::Helped(name) | Self::Kick(name) | Self::Ban { name, .. } | Self::Unban(name) => {
                std::slice::from_mut(name)
            }
            Self::Add { names, .. } | Self::Remove { names, .. } => names,
            Self::PairTwo(names) => names,
            _ => &mut [],
        }
    }
}

/// Who has played whom today, by folded name.
#[derive(Debug, Default)]
pub struct Meetings(HashMap<String, HashSet<String>>);

impl Meetings {
    pub fn add(&mut self, a: &Name, b: &Name) {
        self.0.entry(a.folded()).or_default().insert(b.folded());
    }

    pub(crate) fn contains(&self, a: &str, b: &str) -> bool {
        let has = |one: &str, other: &str| self.0.get(one).is_some_and(|met| met.contains(other));
        has(a, b) || has(b, a)
    }
}

/// What an instruction has done.
#[derive(Debug, PartialEq)]
pub enum Done {
    Paused {
        was_paused: bool,
    },
    Resumed {
        was_paused: bool,
    },
    Said {
        screens: usize,
    },
    LineTakenDown {
        was_shown: bool,
    },
    /// `repeats` of the pairs have met today. `left_over` has the AI.
    Paired {
        pairs: usize,
        repeats: usize,
        left_over: Option<Name>,
    },
    /// `next` has the hand that has been up longest now.
    Helped {
        name: Name,
        next: Option<Name>,
    },
    /// `without` are the students who have no AI.
    Programs {
        room: Name,
        entrants: usize,
        without: Vec<Name>,
    },
    Kicked(Name),
    /// `champions` are those who have won a knockout by it.
    Banned {
        name: Name,
        was_here: bool,
        nearest: Option<Name>,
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
    /// `knockout` has left out those who are `in_another` tournament, or `away`.
    Started {
        room: Name,
        entrants: usize,
        format: Format,
        in_another: Vec<Name>,
        away: Vec<Name>,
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
        names: Vec<Name>,
        room: Name,
        entrants: usize,
        champion: Option<Name>,
    },
}

/// Why an instruction has changed nothing.
#[derive(Debug, PartialEq)]
pub enum InstructionError {
    LineTooLong {
        chars: usize,
    },
    /// What was typed is the first name of all these.
    Ambiguous(Vec<Name>),
    TooFewToPair(usize),
    TooFewForKnockout(usize),
    TooFewAis(usize),
    /// The server has no assignment.
    NoLesson,
    /// `first` has the hand that has been up longest.
    NoHand {
        name: Name,
        first: Option<Name>,
    },
    AlreadyOpen(Name),
    SameName(Name),
    Away(Name),
    Busy(Name, Busy),
    UnknownPlayer {
        name: Name,
        nearest: Option<Name>,
    },
    NotBanned(Name),
    UnknownRoom(Name),
    DrawIsMade(Name),
    /// `knockout` would change the settings that the instructor gave it.
    OpenWithOtherGames(Name),
    AlreadyStarted(Name),
    Ending(Name),
    TooFew {
        room: Name,
        count: usize,
    },
    TooManyEntrants {
        count: usize,
        limit: usize,
    },
    TooManyGames {
        games: u64,
    },
    InAnother {
        name: Name,
        room: Name,
    },
    NotEntered {
        name: Name,
        room: Name,
        nearest: Option<Name>,
    },
}
