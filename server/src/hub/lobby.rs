//! The open queues, and the private rooms.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use ttt_protocol::{Name, ServerMessage, Shape};

use super::deadlines::Timer;
use super::event::PlayerId;
use super::output::{Output, millis};

/// Two who are to play. The host's wishes come first.
#[derive(Clone, Copy)]
pub(super) struct Pairing {
    pub host: PlayerId,
    /// `None` is the AI.
    pub guest: Option<PlayerId>,
}

#[derive(Debug)]
struct Queued {
    player: PlayerId,
    /// The last wait that the player was told of.
    told: String,
}

#[derive(Debug, Default)]
pub(super) struct Lobby {
    /// At most one player waits for each board, because a second is paired at once.
    queue: BTreeMap<Shape, Queued>,
    /// Each room's members in order of arrival, by its folded word. A member keeps their place
    /// while they play, and while they look at the result.
    rooms: HashMap<String, Vec<PlayerId>>,
    room_of: foldhash::HashMap<PlayerId, String>,
}

impl Lobby {
    /// Pairs the player with whoever waits for this board, or else makes them wait.
    pub(super) fn join_queue(
        &mut self,
        player: PlayerId,
        shape: Shape,
        fill_after: Option<Duration>,
        out: &mut Output,
    ) -> Option<Pairing> {
        if let Some(waiting) = self.queue.get(&shape) {
            return Some(Pairing { host: waiting.player, guest: Some(player) });
        }
        if let Some(length) = fill_after {
            out.timers.set(Timer::Fill(player), length);
        }
        self.queue.insert(shape, Queued { player, told: String::new() });
        self.tell_queue(out);
        None
    }

    /// Tells each waiting player of another board that someone wants, so that they can agree.
    fn tell_queue(&mut self, out: &mut Output) {
        let shapes: Vec<Shape> = self.queue.keys().copied().take(2).collect();
        for (shape, queued) in &mut self.queue {
            let whom = match shapes.iter().find(|other| *other != shape) {
                Some(other) => format!("another player (someone waits for another board: {other})"),
                None => "another player".into(),
            };
            if queued.told != whom {
                let ai_in_ms = out.timers.left(Timer::Fill(queued.player)).map(millis);
                let waiting = ServerMessage::Waiting { whom: whom.as_str().into(), ai_in_ms };
                out.send(queued.player, waiting);
                queued.told = whom;
            }
        }
    }

    /// Makes the player a member of this room and no other. Tells whether there was a place.
    pub(super) fn enter_room(&mut self, player: PlayerId, word: &Name) -> bool {
        let word = word.folded();
        if self.room_of.get(&player) == Some(&word) {
            return true;
        }
        self.leave_room(player);
        let members = self.rooms.entry(word.clone()).or_default();
        if members.len() == 2 {
            return false;
        }
        members.push(player);
        self.room_of.insert(player, word);
        true
    }

    /// A room's members, in order of arrival.
    pub(super) fn members(&self, word: &Name) -> &[PlayerId] {
        self.rooms.get(&word.folded()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn leave_queue(&mut self, player: PlayerId, out: &mut Output) {
        let before = self.queue.len();
        self.queue.retain(|_, queued| queued.player != player);
        if self.queue.len() < before {
            out.timers.cancel(Timer::Fill(player));
            self.tell_queue(out);
        }
    }

    pub(super) fn leave_room(&mut self, player: PlayerId) {
        if let Some(word) = self.room_of.remove(&player)
            && let Some(members) = self.rooms.get_mut(&word)
        {
            members.retain(|&member| member != player);
            if members.is_empty() {
                self.rooms.remove(&word);
            }
        }
    }

    /// Those in the queue, and those in rooms.
    #[cfg(test)]
    pub(super) fn everyone(&self) -> [Vec<PlayerId>; 2] {
        let members: Vec<PlayerId> = self.rooms.values().flatten().copied().collect();
        assert_eq!(members.len(), self.room_of.len());
        [self.queue.values().map(|queued| queued.player).collect(), members]
    }
}
