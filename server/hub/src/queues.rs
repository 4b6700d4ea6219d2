//! The open queues, and the private rooms.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use ttt_protocol::{Name, Shape};

use crate::clock::Timer;
use crate::ids::PlayerId;
use crate::outgoing::Wait;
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

impl Pair {
    /// Two whose requests have led them to each other.
    pub(crate) fn requested(host: PlayerId, guest: Option<PlayerId>) -> Pair {
        Pair { host, guest, agreed: None }
    }

    pub(crate) fn arranged(host: PlayerId, guest: Option<PlayerId>, shape: Shape) -> Pair {
        Pair { host, guest, agreed: Some(shape) }
    }
}

#[derive(Debug)]
struct Queued {
    player: PlayerId,
    /// The other board that the player was last told of.
    other_board: Option<Shape>,
}

#[derive(Debug, Default)]
pub(crate) struct Queues {
    /// At most one player waits for each board, because a second is paired at once.
    queue: BTreeMap<Shape, Queued>,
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
        if let Some(waiting) = self.queue.get(&shape) {
            return Some(Pair::requested(waiting.player, Some(player)));
        }
        if let Some(length) = fill_after {
            world.clock.set(Timer::Fill(player), length);
        }
        let other_board = self.queue.keys().next().copied();
        world.tell_waiting(player, Wait::Stranger { other_board, ai_in: fill_after });
        self.queue.insert(shape, Queued { player, other_board });
        self.tell_queue(world);
        None
    }

    pub(crate) fn waiting_for(&self, shape: Shape) -> Option<PlayerId> {
        self.queue.get(&shape).map(|queued| queued.player)
    }

    /// The player goes on waiting, but the AI will not take the seat.
    pub(crate) fn stop_countdown(&self, player: PlayerId, world: &mut World) {
        if world.clock.is_set(Timer::Fill(player))
            && let Some(queued) = self.queue.values().find(|queued| queued.player == player)
        {
            world.clock.cancel(Timer::Fill(player));
            world.tell_waiting(
                player,
                Wait::Stranger { other_board: queued.other_board, ai_in: None },
            );
        }
    }

    /// Tells each waiting player of another board that someone wants, so that they can agree.
    fn tell_queue(&mut self, world: &mut World) {
        let shapes: Vec<Shape> = self.queue.keys().copied().take(2).collect();
        for (shape, queued) in &mut self.queue {
            let other_board = shapes.iter().find(|other| *other != shape).copied();
            if queued.other_board != other_board {
                queued.other_board = other_board;
                let ai_in = world.clock.left(Timer::Fill(queued.player));
                world.tell_waiting(queued.player, Wait::Stranger { other_board, ai_in });
            }
        }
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
        self.queue.retain(|_, queued| queued.player != player);
        if self.queue.len() < before {
            world.clock.cancel(Timer::Fill(player));
            self.tell_queue(world);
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
        [self.queue.values().map(|queued| queued.player).collect(), members]
    }
}
