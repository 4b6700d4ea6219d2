//! What to tell the server after a lost link, so that it shows the right thing.

use crate::{ClientMessage, Join, ServerMessage};

/// The first message of the next connection, kept up to date.
#[derive(Clone)]
pub struct Rejoin(pub Join);

impl Rejoin {
    /// Call this with each message that goes to the server.
    pub fn note_sent(&mut self, message: &ClientMessage) {
        // Whether or not this arrives, the next connection must ask for a game too.
        if *message == ClientMessage::Again {
            self.0.last_match = None;
        }
    }

    /// Call this with each message that comes from the server.
    pub fn note_received(&mut self, message: &ServerMessage) {
        if let ServerMessage::Welcome { name } = message {
            self.0.name = name.clone();
            self.0.redial = true;
        } else if let ServerMessage::Match(snapshot) = message {
            self.0.last_match = Some(snapshot.id);
        } else if let ServerMessage::Waiting { .. } = message {
            self.0.last_match = None;
        }
    }
}
