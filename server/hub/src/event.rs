//! What goes into the hub.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use ttt_protocol::{
    Challenge, ClientMessage, Findings, Join, Kind, LobbyJoin, Name, Recording, Request,
};

use crate::ids::{ConnId, Date, KeyHash, MatchId};
use crate::records::Past;

pub enum Event {
    Joined(ConnId, Box<Arrival>),
    WatcherJoined(ConnId, Box<Watcher>),
    Received(ConnId, ClientMessage),
    Closed(ConnId),
    /// A ping is overdue, and nothing has been heard for this long. The link may be down.
    Quiet(ConnId, Duration),
    /// A quiet link works again.
    Heard(ConnId),
    Failed(Box<Failure>),
    /// The server has checked a file that this student uploaded.
    Checked(Name, Box<Findings>),
    /// It has recorded that file's AI.
    Recorded(Name, Box<Recording>),
    /// Only time has passed.
    Tick,
    /// The server has not been running, so nobody could have met a deadline.
    Stalled,
    /// The server has stood still for so long that clients give their links up. This comes with
    /// the time at which it last ran, because that is when the players were last seen.
    LinksLost,
    /// The date has moved by this many seconds more than the server's time: the machine has slept,
    /// or its date was set. That may be backwards.
    DateMoved(Date),
}

/// How a client uses the lobby.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LobbyUse {
    /// It has not asked for it, so it is told nothing of it.
    None,
    /// It gets challenges and offers, and the list when it asks.
    OnRequest,
    /// It also shows the list whenever its player has no game.
    OnScreen,
}

/// A join whose password has been checked, without its secrets.
pub struct Arrival {
    pub name: Name,
    pub renumber: bool,
    pub key: KeyHash,
    pub kind: Kind,
    pub redial: bool,
    pub last_match: Option<MatchId>,
    pub request: Request,
    pub lobby: LobbyUse,
    pub wants_game: bool,
    pub challenge: Option<Challenge>,
    /// They ask for the assignment too.
    pub is_working: bool,
    pub address: IpAddr,
    /// The connections open from this address, counting this one.
    pub connections: usize,
    /// The name is a student's on the roster.
    pub is_on_roster: bool,
    /// What the records say of this key.
    pub past: Past,
}

impl Arrival {
    /// A join from this machine, with no past. `kind` is that of the connection.
    pub fn new(join: Join, kind: Kind) -> Arrival {
        Arrival {
            name: join.name,
            renumber: join.renumber,
            key: KeyHash::of(join.key),
            kind: if join.program { Kind::Program } else { kind },
            redial: join.redial,
            last_match: join.last_match.map(MatchId),
            request: join.request,
            lobby: LobbyUse::None,
            wants_game: true,
            challenge: None,
            is_working: false,
            address: Ipv4Addr::LOCALHOST.into(),
            connections: 1,
            is_on_roster: false,
            past: Past::default(),
        }
    }

    /// The same, for a client that asks for the lobby.
    pub fn in_lobby(join: LobbyJoin, kind: Kind) -> Arrival {
        let LobbyJoin { join, shows_list, wants_game, challenge } = join;
        let lobby = if shows_list { LobbyUse::OnScreen } else { LobbyUse::OnRequest };
        Arrival { lobby, wants_game, challenge, ..Arrival::new(join, kind) }
    }

    /// The same, for a student who comes to work.
    pub fn at_work(join: LobbyJoin, kind: Kind) -> Arrival {
        Arrival { is_working: true, ..Arrival::in_lobby(join, kind) }
    }
}

/// Someone who only watches. The name is shown to the instructor, and reserves nothing.
#[derive(Debug)]
pub struct Watcher {
    pub name: Name,
    pub follow: Option<Name>,
    pub address: IpAddr,
}

/// A connection that the server refused or had to end.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub address: IpAddr,
    pub name: Option<Name>,
    pub reason: String,
}
