//! The open queues, and the private rooms.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use ttt_protocol::{Mark, Name, Shape};

use crate::clock::Timer;
use crate::ids::PlayerId;
use crate::outgoing::Cause;
use crate::records::MatchRecord;
use crate::world::World;

/// Two who are to play. The host's wishes come first.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub host: PlayerId,
    /// `None` is the AI.
    pub guest: Option<PlayerId>,
    /// The board, if it was agreed in some other way than by their requests. Those then do not count.
    pub agreed: Option<Shape>,
}

/// How two players have come to play.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meeting {
    AsAsked,
    /// Nobody came, so the AI takes the seat.
    Countdown,
    /// The guest has accepted the host's challenge.
    Challenge,
    Offer,
    /// The instructor has paired them.
    Paired,
}

impl Meeting {
    /// What this side is told of why the game has begun.
    pub(crate) fn cause(self, game: &MatchRecord, side: Mark) -> Option<Cause> {
        let opponent = &game.seats[side.other()];
        match self {
            Meeting::Countdown => Some(Cause::Countdown),
            Meeting::Challenge if side == game.host => Some(Cause::Accepted(opponent.name.clone())),
            Meeting::AsAsked | Meeting::Challenge => None,
            Meeting::Offer => Some(Cause::Offer(opponent.name.clone())),
            Meeting::Paired if opponent.key.is_none() => Some(Cause::LeftOver),
            Meeting::Paired => Some(Cause::Paired(opponent.name.clone())),
        }
    }
}

impl Pair {
    /// Two whose requests have led them to each other.
    pub(crate) fn requested(host: PlayerId, guest: Option<PlayerId>) -> Pair {
        Pair { host, guest, agreed: None }
    }

    pub(crate) fn arranged(host: PlayerId, guest: Option<PlayerId>, shape: Shape) -> Pair {
        Pair { host, guest, agreed: Some(shape) }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Queues {
    /// At most one player waits for each board, because a second is paired at once.
    queue: BTreeMap<Shape, PlayerId>,
    /// Each room's members in order of arrival, by its folded word. A member keeps their place
    /// while they play, and while they look at the result.
    rooms: HashMap<String, Vec<PlayerId>>,
    room_of: foldhash::HashMap<PlayerId, String>,
}

impl Queues {
    /// Pairs the player with whoever waits for this board, or else makes them wait.
    pub(crate) fn join_queue(
        &mut self,
        player: PlayerId,
        shape: Shape,
        fill_after: Option<Duration>,
        world: &mut World,
    ) -> Option<Pair> {
        if let Some(waiting) = self.waiting_for(shape) {
            return Some(Pair::requested(waiting, Some(player)));
        }
        if let Some(length) = fill_after {
            world.clock.set(Timer::Fill(player), length);
        }
        self.queue.insert(shape, player);
        None
    }

    pub(crate) fn waiting_for(&self, shape: Shape) -> Option<PlayerId> {
        self.queue.get(&shape).copied()
    }

    pub(crate) fn queued(&self) -> impl Iterator<Item = PlayerId> {
        self.queue.values().copied()
    }

    /// Another board that someone waits for, so that the two can agree.
    pub(crate) fn other_board(&self, own: Shape) -> Option<Shape> {
        self.queue.keys().copied().find(|&other| other != own)
    }

    /// Makes the player a member of this room and no other. Tells whether there was a place.
    pub(crate) fn enter_room(&mut self, player: PlayerId, word: &Name) -> bool {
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

    pub(crate) fn is_in_a_room(&self, player: PlayerId) -> bool {
        self.room_of.contains_key(&player)
    }

    pub(crate) fn has_place(&self, player: PlayerId, word: &Name) -> bool {
        let members = self.members(word);
        members.len() < 2 || members.contains(&player)
    }

    /// A room's members, in order of arrival.
    pub(crate) fn members(&self, word: &Name) -> &[PlayerId] {
        self.rooms.get(&word.folded()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn leave_queue(&mut self, player: PlayerId, world: &mut World) {
        let before = self.queue.len();
        self.queue.retain(|_, queued| *queued != player);
        if self.queue.len() < before {
            world.clock.cancel(Timer::Fill(player));
        }
    }

    pub(crate) fn leave_room(&mut self, player: PlayerId) {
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
    pub(crate) fn everyone(&self) -> [Vec<PlayerId>; 2] {
        let members: Vec<PlayerId> = self.rooms.values().flatten().copied().collect();
        assert_eq!(members.len(), self.room_of.len());
        [self.queued().collect(), members]
    }
}
