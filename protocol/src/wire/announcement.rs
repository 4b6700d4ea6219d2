//! What the instructor tells the whole room.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::text::Text;

/// A pause, its end, or a line from the instructor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Announcement {
    /// Every game and every clock stands still. There may be a message.
    Paused(Option<Text>),
    /// They go on, with the time that they had.
    Resumed,
    /// A line for every screen.
    Said(Text),
}

impl fmt::Display for Announcement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Announcement::Paused(None) => write!(f, "Paused by the instructor."),
            Announcement::Paused(Some(message)) => write!(f, "Paused by the instructor: {message}"),
            Announcement::Resumed => write!(f, "Resumed. The clocks run again."),
            Announcement::Said(message) => write!(f, "Instructor: {message}"),
        }
    }
}
