//! The messages that go to a page. `pages/types.js` has the same types.

use serde::Serialize;
use ttt_grader::assignment::Feedback;
use ttt_protocol::Lesson;

use super::bracket_view::EnlargedView;
use super::view::PlayerView;
use super::wall_view::WallView;
use crate::net::goodbye::Field;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum ToPage {
    /// A page cannot see the WebSocket's own pings, so it gets one in words too.
    Ping,
    View(Box<PlayerView>),
    Wall(Box<WallView>),
    /// The game that fills a wall. With none, it may be shown no more.
    Enlarged {
        id: u64,
        game: Option<Box<EnlargedView>>,
    },
    /// The assignment. It comes once on each connection.
    Lesson(Box<Lesson>),
    /// The server will take the file that was offered.
    Ready,
    /// An upload's place in the queue, from 1. With none, it is being checked.
    Queued {
        place: Option<usize>,
    },
    Checked(Box<Feedback>),
    /// That upload's AI is being recorded, or why it could not be. It is empty once the AI is in.
    Ai {
        text: String,
    },
    Goodbye {
        redial: bool,
        text: String,
        field: Option<Field>,
    },
}

impl ToPage {
    pub(super) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is text")
    }
}
