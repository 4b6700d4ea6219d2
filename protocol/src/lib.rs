//! The rules of tic-tac-toe, and the messages that ttt's clients and server exchange.
//!
//! ```
//! use ttt_protocol::{Game, Mark, Shape, Square};
//!
//! let mut game = Game::new(Shape::CLASSIC, Mark::X);
//! game.play(Mark::X, Square::new(1, 1))?;
//! let refusal = game.play(Mark::O, Square::new(1, 1)).unwrap_err();
//! assert_eq!(refusal.to_string(), "row 1 column 1 is taken: it already has an X");
//! # Ok::<(), ttt_protocol::IllegalMove>(())
//! ```

#![warn(missing_docs)]

mod duration;
mod rules;
mod wire;

pub use duration::{BadDuration, parse_duration};
pub use rules::board::Board;
pub use rules::game::{Ending, Game, Reason};
pub use rules::illegal::IllegalMove;
pub use rules::mark::Mark;
pub use rules::recording::{BadRecording, Recording};
pub use rules::shape::{BadShape, Shape, Square};
pub use wire::announcement::Announcement;
pub use wire::codec::{ClientCodec, MAX_CLIENT_FRAME, ServerCodec, WireError};
pub use wire::greeting::{USE_TLS, VERSION, read_greeting, write_greeting};
pub use wire::level::Level;
pub use wire::lobby::{Challenge, Doing, Invitation, LobbyJoin, LobbyPage, OpenTournament, Person};
pub use wire::message::{ClientMessage, ServerMessage};
pub use wire::name::{BadName, Name};
pub use wire::request::{First, Join, Opponent, Request};
pub use wire::secret::{BadPassword, Key, Password};
pub use wire::snapshot::{Kind, Seat, Snapshot};
pub use wire::standing::Standing;
pub use wire::text::Text;
pub use wire::work::{
    CourseFile, Findings, Lesson, PartState, Problem, ProblemKind, Report, WorkStatus,
};
pub use wire::{DEFAULT_PORT, RECONNECT_LIMIT, SILENCE_LIMIT, TIME_TO_SHOW_A_LINE};
