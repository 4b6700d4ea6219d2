//! What a screen shows, worked out once for the terminal and the browser.
//!
//! Messages and the time go into a [`Screen`]. Out come what to show, and what the player may do now.
//!
//! ```
//! use ttt_protocol::ServerMessage;
//! use ttt_screen::{Screen, Time};
//!
//! let mut screen = Screen::default();
//! screen.receive(Time::ZERO, ServerMessage::Waiting { whom: "bob".into(), ai_in_ms: None });
//! assert_eq!(screen.view(Time::ZERO).headline, "Waiting for bob.");
//! assert_eq!(screen.prompt(), None);
//! ```
//!
//! The rules and the wire stay as they are from release to release. This crate follows ttt's own
//! screens, so it may change.

#![warn(missing_docs)]

mod address;
mod announcements;
pub mod from_page;
mod grid;
mod lobby;
mod plural;
mod receive;
mod rejoin;
mod replay;
mod search;
mod shell;
mod state;
mod summary;
#[cfg(test)]
mod tests;
pub mod typed;
mod view;
mod words;
mod work;

pub use self::address::Address;
pub use self::grid::Grid;
pub use self::lobby::choice::Choice;
pub use self::lobby::rows::{Button, LobbyView, Row};
pub use self::plural::counted;
pub use self::rejoin::{LobbyWishes, Rejoin};
pub use self::replay::{Moment, TurningPoint};
pub use self::search::{is_called, search_key};
pub use self::shell::quoted;
pub use self::state::{
    INPUT_PAUSE, News, NoMove, OwnTournament, Prompt, Role, Scene, Screen, ShownTable, Time,
};
pub use self::view::{Countdown, View};
pub use self::words::{HURRY, clip, clock_text, place, table_text};
pub use self::work::WorkView;
