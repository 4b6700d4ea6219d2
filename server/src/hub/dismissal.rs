//! Every reason for which the server ends a connection.

use ttt_protocol::{MAX_CLIENT_FRAME, Name, SILENCE_LIMIT, Text, VERSION, WireError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Dismissal {
    #[error("you have left")]
    Quit,
    #[error("the server is shutting down")]
    Shutdown,
    #[error("the server has stopped, because {0}")]
    Failed(String),
    #[error("a newer connection has taken over your seat; continue there")]
    Replaced,
    #[error("the name {0} is taken; choose another")]
    NameTaken(Name),
    #[error("names that look like the AI's are reserved; choose another")]
    NameReserved,
    #[error("that room is full; agree on another word")]
    RoomFull,
    #[error("the instructor has removed you from the server; ask them before you join again")]
    Kicked,
    #[error(
        "that tournament has already started, and takes no more entrants; you can watch it, or play in another room"
    )]
    Late,
    #[error("the instructor has taken you out of the tournament {0}; only they can add you again")]
    Removed(Name),
    #[error(
        "the instructor has banned you from this server for now; ask them to let you back in, or give your own name if that was a classmate at this machine"
    )]
    Banned,
    #[error("that name is not on the class's roster; give your full name or your login")]
    NotOnRoster,
    #[error("more than one student on the roster has that name; give your login")]
    Namesakes,
    #[error(
        "that tournament is full, at its limit of {0} entrants; ask the instructor to open another"
    )]
    TournamentFull(usize),
    #[error("{why}")]
    BadField { field: Field, why: String },
    #[error("this server needs a password; ask the instructor, and give it")]
    NoPassword,
    #[error("wrong password; ask the instructor, and try again")]
    WrongPassword,
    #[error("the server is full, at its limit of {0} (--max-players); try again later")]
    ServerFull(usize),
    #[error(
        "your address is at its limit of {0} connections (--max-per-address), counting the seats held for it; close some, or wait"
    )]
    AddressFull(usize),
    #[error("protocol version {0} is not this server's version {VERSION}; upgrade the older side")]
    Version(u16),
    #[error("no complete greeting or request came within the limit of {0} s")]
    SlowGreeting(u64),
    #[error("the greeting came, but no join or watch came within the limit of {0} s")]
    SlowJoin(u64),
    #[error("{}", explain_long_frame(*.0))]
    LongFrame([u8; 4]),
    #[error("{}", explain_unfinished_frame(*.length, *.received))]
    UnfinishedFrame { length: Option<u32>, received: usize },
    #[error("it sent typed text, not ttt's greeting")]
    TypedText,
    #[error("it began a TLS handshake; use http:// here, or start the server with --cert")]
    Tls,
    #[error("its TLS handshake failed: {0}")]
    Handshake(Text),
    #[error("this server needs TLS; run: {0}")]
    NeedsTls(String),
    #[error("it asked for a page, and the server was started with --no-web")]
    NoWeb,
    #[error(
        "a page from the origin {0} tried to connect; behind a proxy, give its URL with --advertise"
    )]
    ForeignOrigin(Text),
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

/// The part of a join that a person can correct.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Field {
    Name,
    Password,
    Room,
    Size,
    Level,
}

impl Dismissal {
    /// Players hear the error's cause. The advice after its semicolon is for the instructor.
    pub(crate) fn because_of(error: &impl ToString) -> Dismissal {
        Dismissal::Failed(error.to_string().split(';').next().unwrap_or_default().into())
    }

    /// Whether it is worth coming back unchanged.
    pub(crate) fn invites_redial(&self) -> bool {
        matches!(
            self,
            Self::Shutdown
                | Self::Failed(_)
                | Self::Silent
                | Self::SlowGreeting(_)
                | Self::SlowJoin(_)
                | Self::UnfinishedFrame { .. }
                | Self::NotReading(_)
        )
    }

    pub(crate) fn field(&self) -> Option<Field> {
        match self {
            Self::NameTaken(_) | Self::NameReserved | Self::NotOnRoster | Self::Namesakes => {
                Some(Field::Name)
            }
            Self::NoPassword | Self::WrongPassword => Some(Field::Password),
            Self::RoomFull | Self::Removed(_) | Self::Late | Self::TournamentFull(_) => {
                Some(Field::Room)
            }
            Self::BadField { field, .. } => Some(*field),
            _ => None,
        }
    }

    /// The whole explanation. `how` is a front end's own way to fill in the field.
    pub(crate) fn explain(&self, how: &str) -> String {
        match self {
            Self::NameTaken(_) => format!(
                "{self}{how}. If it is yours and you have changed machines, leave on the old one, \
                 or ask the instructor to free the name with kick"
            ),
            _ => format!("{self}{how}"),
        }
    }
}

fn explain_long_frame(header: [u8; 4]) -> String {
    let length = u32::from_be_bytes(header);
    let reversed = u32::from_le_bytes(header);
    let hint = if reversed as usize <= MAX_CLIENT_FRAME {
        format!("read little-endian it would be {reversed}, which fits, so send it big-endian")
    } else {
        "the other byte order would not fit either, so check that each frame starts with its length"
            .into()
    };
    format!("a frame's length reads {length} bytes, which is over the limit of 1 KiB; {hint}")
}

/// `received` counts the four bytes of the length too.
fn explain_unfinished_frame(length: Option<u32>, received: usize) -> String {
    let what = match length {
        Some(length) => format!("its length is {length} bytes, but only {} came", received - 4),
        None => format!("only {received} of the 4 bytes of its length came"),
    };
    format!("a frame was never completed: {what}; the length does not count its own 4 bytes")
}
