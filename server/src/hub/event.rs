//! What goes into the hub.

use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ttt_protocol::{ClientMessage, Join, Kind, Name, Request};

use crate::record::KeyHash;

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

pub(crate) enum Event {
    Joined(ConnId, Box<Hello>),
    Watches(ConnId, Box<Watcher>),
    Said(ConnId, ClientMessage),
    Closed(ConnId),
    Failed(Box<Failure>),
    /// Only time has passed.
    Tick,
    /// The server has not been running, so nobody could have met a deadline.
    Stalled,
}

/// A [`Join`] that has passed the door and left its secrets there.
#[derive(Clone)]
pub(crate) struct Hello {
    pub name: Name,
    pub renumber: bool,
    pub key: KeyHash,
    pub kind: Kind,
    pub redial: bool,
    pub last_match: Option<u64>,
    pub request: Request,
    pub address: IpAddr,
}

impl Hello {
    pub(crate) fn new(join: Join, kind: Kind, address: IpAddr) -> Hello {
        let Join { name, renumber, key, redial, last_match, request, program, password: _ } = join;
        let kind = if program { Kind::Program } else { kind };
        Hello { name, renumber, key: KeyHash::of(key), kind, redial, last_match, request, address }
    }
}

/// Someone who only looks on. The name is for the instructor's eyes, and reserves nothing.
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
