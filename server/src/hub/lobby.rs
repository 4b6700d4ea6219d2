//! The open queues, and the private rooms.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use ttt_protocol::{Name, ServerMessage, Shape};

use super::deadlines::Timer;
use super::dismissal::Dismissal;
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

#[derive(Debug)]
struct Member {
    player: PlayerId,
    waiting: bool,
}

#[derive(Debug, Default)]
pub(super) struct Lobby {
    /// At most one player waits for each board, because a second is paired at once.
    queue: BTreeMap<Shape, Queued>,
    /// Each room's members in order of arrival, by its folded word. A member keeps their place
    /// while they play, and while they look at the result.
    rooms: HashMap<String, Vec<Member>>,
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

    /// Pairs the player with the room's other member, or else makes them wait.
    pub(super) fn wait_in_room(
        &mut self,
        player: PlayerId,
        word: &Name,
        out: &mut Output,
    ) -> Result<Option<Pairing>, Dismissal> {
        if !self.enter_room(player, word) {
            return Err(Dismissal::RoomFull);
        }
        self.set_waiting(player, true);
        if let [host, guest] = &self.rooms[&word.folded()][..]
            && host.waiting
            && guest.waiting
        {
            return Ok(Some(Pairing { host: host.player, guest: Some(guest.player) }));
        }
        out.tell_waiting(player, &format!("the other player in room {word}"));
        Ok(None)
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
        members.push(Member { player, waiting: false });
        self.room_of.insert(player, word);
        true
    }

    /// A room's members, in order of arrival.
    pub(super) fn members(&self, word: &Name) -> Vec<PlayerId> {
        let members = self.rooms.get(&word.folded()).into_iter().flatten();
        members.map(|member| member.player).collect()
    }

    /// The player leaves the queue, or stops waiting in their room but stays a member.
    pub(super) fn stop_waiting(&mut self, player: PlayerId, out: &mut Output) {
        self.set_waiting(player, false);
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
            members.retain(|member| member.player != player);
            if members.is_empty() {
                self.rooms.remove(&word);
            }
        }
    }

    fn set_waiting(&mut self, player: PlayerId, waiting: bool) {
        let room = self.room_of.get(&player).and_then(|word| self.rooms.get_mut(word));
        for member in room.into_iter().flatten().filter(|member| member.player == player) {
            member.waiting = waiting;
        }
    }

    /// Everyone whom the lobby knows, and whether each is waiting.
    #[cfg(test)]
    pub(super) fn everyone(&self) -> Vec<(PlayerId, bool)> {
        let members = self.rooms.values().flatten().map(|member| (member.player, member.waiting));
        assert_eq!(members.clone().count(), self.room_of.len());
        members.chain(self.queue.values().map(|queued| (queued.player, true))).collect()
    }
}
