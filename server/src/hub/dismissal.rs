//! Every reason for which the server ends a connection.

use ttt_protocol::{Kind, Name, SILENCE_LIMIT, ServerMessage, VERSION, WireError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Dismissal {
    #[error("you have left")]
    Quit,
    #[error("the server is shutting down")]
    Shutdown,
    #[error("a newer connection has taken over your seat; carry on there")]
    Replaced,
    #[error("the name {0} is taken; choose another")]
    NameTaken(Name),
    #[error("names that start with \"AI (\" are reserved; choose another")]
    NameReserved,
    #[error("that room is full; agree on another word")]
    RoomFull,
    #[error("the instructor has removed you from the server; ask them before you join again")]
    Kicked,
    #[error(
        "that tournament has already started, and takes no more entrants; you can watch it, or play in another room"
    )]
    Late,
    #[error("that tournament has finished; choose another room")]
    TournamentOver,
    #[error(
        "that tournament is full, at its limit of {0} entrants; ask the instructor to open another"
    )]
    TournamentFull(usize),
    #[error("{0}")]
    BadRequest(String),
    #[error("this server needs a password; ask the instructor, and give it")]
    NoPassword,
    #[error("wrong password; ask the instructor, and try again")]
    WrongPassword,
    #[error("the server is full, at its limit of {0} (--max-players); try again later")]
    ServerFull(usize),
    #[error("your address is at its limit of {0} connections (--max-per-address); close some")]
    AddressFull(usize),
    #[error("protocol version {0} is not this server's version {VERSION}; upgrade the older side")]
    Version(u16),
    #[error("no complete greeting or request came within the limit of {0} s")]
    SlowGreeting(u64),
    #[error("the first message must be a join or a watch")]
    NotJoined,
    #[error("nothing was heard for the limit of {} s", SILENCE_LIMIT.as_secs())]
    Silent,
    #[error("more than the limit of {count} messages were refused in {seconds} s")]
    Flood { count: u32, seconds: u64 },
    #[error("unsent output passed the limit of {0} messages")]
    NotReading(usize),
    #[error(transparent)]
    Wire(#[from] WireError),
}

impl Dismissal {
    /// The message that tells a client of this kind.
    pub(crate) fn goodbye(&self, kind: Kind) -> ServerMessage {
        let flag = match self {
            _ if kind == Kind::Browser => "",
            Self::NameTaken(_) | Self::NameReserved => " with --name",
            Self::NoPassword | Self::WrongPassword => " with --password",
            _ => "",
        };
        let redial = matches!(
            self,
            Self::Shutdown | Self::Silent | Self::SlowGreeting(_) | Self::NotReading(_)
        );
        ServerMessage::Goodbye { redial, reason: format!("{self}{flag}").into() }
    }
}
