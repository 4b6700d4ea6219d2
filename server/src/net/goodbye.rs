//! Every reason for which the server ends a connection.

use ttt_hub::words::explain_dismissal;
use ttt_hub::{Dismissal, Reader};
use ttt_protocol::{MAX_CLIENT_FRAME, SILENCE_LIMIT, Text, VERSION, WireError};
use ttt_sheets::NotFound;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Goodbye {
    /// The reasons that the hub knows too.
    #[error("{0}")]
    Dismissed(Dismissal),
    #[error(transparent)]
    Roster(#[from] NotFound),
    #[error("{why}")]
    BadField { field: Field, why: String },
    #[error("this server needs a password; ask the instructor, and give it")]
    NoPassword,
    #[error("wrong password; ask the instructor, and try again")]
    WrongPassword,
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

impl Goodbye {
    pub(crate) const SHUTDOWN: Goodbye = Goodbye::Dismissed(Dismissal::Shutdown);

    /// Whether it is worth coming back unchanged.
    pub(crate) fn invites_redial(&self) -> bool {
        match self {
            Self::Dismissed(why) => why.invites_redial(),
            Self::Silent | Self::SlowGreeting(_) | Self::SlowJoin(_) => true,
            Self::UnfinishedFrame { .. } | Self::NotReading(_) => true,
            _ => false,
        }
    }

    pub(crate) fn field(&self) -> Option<Field> {
        use Dismissal::*;
        match self {
            Self::Dismissed(NameTaken(_) | NameReserved) | Self::Roster(_) => Some(Field::Name),
            Self::Dismissed(RoomFull | Removed(_) | Late | TournamentFull(_)) => Some(Field::Room),
            Self::Dismissed(BadRequest(_)) => Some(Field::Level),
            Self::NoPassword | Self::WrongPassword => Some(Field::Password),
            Self::BadField { field, .. } => Some(*field),
            _ => None,
        }
    }

    /// The whole explanation for the player. In a terminal it names the flag to give.
    pub(crate) fn explain(&self, reader: Reader) -> String {
        match (self, reader) {
            (Self::Dismissed(why), _) => explain_dismissal(why, reader),
            (Self::Roster(_), Reader::Terminal) => format!("{self} with --name"),
            (Self::NoPassword | Self::WrongPassword, Reader::Terminal) => {
                format!("{self} with --password")
            }
            _ => self.to_string(),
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
