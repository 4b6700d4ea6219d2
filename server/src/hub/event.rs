//! What goes into the hub.

use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttt_protocol::{ClientMessage, Kind, Name, Request, Shape};

use super::tournament::format::Format;
use crate::instructor::roster::Student;
use crate::journal::{Date, KeyHash, MatchId, Past};

/// The time since the server started.
pub(crate) type Time = Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ConnId(pub u64);

impl ConnId {
    pub(crate) fn unique() -> ConnId {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        ConnId(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A player keeps this from one connection to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PlayerId(pub u64);

pub(crate) enum Event {
    Joined(ConnId, Box<Arrival>),
    WatcherJoined(ConnId, Box<Watcher>),
    Received(ConnId, ClientMessage),
    Closed(ConnId),
    /// A ping is overdue, and nothing has been heard for this long. The link may be down.
    Quiet(ConnId, Duration),
    /// A quiet link works again.
    Heard(ConnId),
    Failed(Box<Failure>),
    /// Only time has passed.
    Tick,
    /// The server has not been running, so nobody could have met a deadline.
    Stalled,
}

/// A join whose password has been checked, without its secrets.
pub(crate) struct Arrival {
    pub name: Name,
    pub renumber: bool,
    pub key: KeyHash,
    pub kind: Kind,
    pub redial: bool,
    pub last_match: Option<MatchId>,
    pub request: Request,
    pub address: IpAddr,
    /// The connections open from this address, counting this one.
    pub connections: usize,
    pub date: Date,
    /// The driver fills this in from the journal.
    pub past: Past,
    /// Who this is on the roster, if there is one.
    pub student: Option<Student>,
}

/// Someone who only watches. The name is shown to the instructor, and reserves nothing.
#[derive(Debug)]
pub(crate) struct Watcher {
    pub name: Name,
    pub follow: Option<Name>,
    pub address: IpAddr,
}

/// A connection that the server refused or had to end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Failure {
    pub address: IpAddr,
    pub name: Option<Name>,
    pub reason: String,
}

/// What the instructor can tell a running server to do.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Instruction {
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
    pub(crate) fn names_mut(&mut self) -> &mut [Name] {
        match self {
            Self::Kick(name) | Self::Ban { name, .. } | Self::Unban(name) => {
                std::slice::from_mut(name)
            }
            Self::Add { names, .. } | Self::Remove { names, .. } => names,
            Self::Open { .. } | Self::Start(_) | Self::Stop(_) | Self::AddAll(_) => &mut [],
        }
    }
}
