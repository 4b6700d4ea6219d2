//! The hub makes every decision of ttt's server, and does no input or output.
//!
//! An [`Event`] and the time go in. Out come [`Outgoing`] values to send, and [`Record`]s to store.
//! The hub reads no clock and draws only seeded numbers, so a whole lab can be replayed from a seed.
//!
//! ```
//! use ttt_hub::{Arrival, ConnId, Event, Hub, Reader, Saved, Settings, Time};
//! use ttt_protocol::{Join, Key, Kind, Opponent, Request, ServerMessage};
//!
//! let mut hub = Hub::new(Settings::DEFAULT, 1, Saved::default());
//! let request = Request { opponent: Opponent::Ai, ..Request::default() };
//! let join = Join::new("ada".parse()?, Key([7; 16]), request);
//! let arrival = Arrival::new(join, Kind::Terminal);
//! hub.handle_event(Time::ZERO, Event::Joined(ConnId(1), Box::new(arrival)));
//!
//! let (_, last) = hub.take_messages().last().unwrap();
//! assert!(matches!(*last.to_message(Reader::Terminal), ServerMessage::Match(_)));
//! # Ok::<(), ttt_protocol::BadName>(())
//! ```
//!
//! Start reading at `hub.rs`, which lists the parts. Each part owns its state, and no part changes
//! another. The folder `visit` connects them, in the order of a player's visit.
//!
//! This crate serves ttt's own programs, and may change in any release.

mod ai;
mod audience;
mod challenges;
pub mod classroom;
mod clock;
mod event;
mod hub;
mod ids;
mod instruction;
mod invariants;
mod matches;
pub mod names;
mod news;
mod outgoing;
mod players;
mod presence;
mod queues;
mod recent;
pub mod records;
mod series;
mod settings;
mod situation;
mod terms;
mod thinking;
mod tournament;
pub mod view;
mod viewers;
mod visit;
pub mod words;
mod world;

pub use event::{Arrival, Event, Failure, LobbyUse, Watcher};
pub use hub::Hub;
pub use ids::{ConnId, Date, EntryId, KeyHash, MatchId, Time, TournamentId};
pub use instruction::{Done, Instruction, InstructionError, Meetings};
pub use outgoing::{Busy, Dismissal, Outgoing};
pub use records::Record;
pub use settings::Settings;
pub use tournament::format::knockout::bracket;
pub use tournament::format::standings;
pub use tournament::scoreboard::Scoreboard;
pub use visit::announcing::MAX_LINE_CHARS;
pub use visit::restore::Saved;
pub use words::Reader;

/// How long the hub lets things take, where no setting says so.
pub mod times {
    pub use crate::audience::{PAUSE_BETWEEN_WATCHERS, TIME_TO_READ_A_RESULT};
    pub use crate::challenges::{TIME_AFTER_A_DECLINE, TIME_TO_ANSWER};
    pub use crate::clock::LEAST_AFTER_A_HOLD;
    pub use crate::series::TIME_TO_ACCEPT;
    pub use crate::tournament::games::REST;
    pub use crate::viewers::LIST_REFRESH;
    pub use crate::visit::entering::TIME_TO_FINISH;
    pub use crate::visit::lapsing::LAB_ENDS_AFTER;
    pub use crate::visit::tournaments::ENTRANTS_REFRESH;
}
