//! The challenges and offers that wait for an answer.
//!
//! A person makes a challenge. The hub makes an offer, for someone who waits for any opponent.

use std::collections::HashMap;
use std::time::Duration;

use ttt_protocol::{Challenge, Invitation, Name, ServerMessage, Shape};

use crate::clock::Timer;
use crate::ids::{KeyHash, PlayerId, Time};
use crate::players::Player;
use crate::world::World;

pub const TIME_TO_ANSWER: Duration = Duration::from_secs(60);
/// How long a player who was declined must wait before they ask the same person again.
pub const TIME_AFTER_A_DECLINE: Duration = Duration::from_secs(60);
/// Taking a challenge back this often counts as being declined. Otherwise it could be used to pester.
const MAX_WITHDRAWALS: u32 = 3;

/// A challenge or an offer.
#[derive(Clone, Debug)]
pub(crate) struct Pending {
    pub id: u64,
    pub from: PlayerId,
    pub from_name: Name,
    /// `None` while no connected player has that name.
    pub to: Option<PlayerId>,
    pub to_name: Name,
    pub shape: Shape,
    pub is_offer: bool,
}

#[derive(Debug)]
struct Withdrawals {
    count: u32,
    forgotten_at: Time,
}

/// A room has only a few at a time, so a list will do.
#[derive(Debug, Default)]
pub(crate) struct Challenges {
    /// Oldest first.
    pending: Vec<Pending>,
    last_id: u64,
    /// By the keys of who asked and who was asked, so that joining again does not clear them.
    withdrawals: HashMap<(KeyHash, KeyHash), Withdrawals>,
}

impl Challenges {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Pending> {
        self.pending.iter()
    }

    pub(crate) fn get(&self, id: u64) -> Option<&Pending> {
        self.iter().find(|pending| pending.id == id)
    }

    /// The player's own challenge. They have at most one.
    pub(crate) fn sent_by(&self, player: PlayerId) -> Option<&Pending> {
        self.iter().find(|pending| pending.from == player && !pending.is_offer)
    }

    pub(crate) fn received_by(&self, player: PlayerId) -> impl Iterator<Item = &Pending> {
        self.iter().filter(move |pending| pending.to == Some(player))
    }

    pub(crate) fn offer_to(&self, player: PlayerId) -> Option<&Pending> {
        self.received_by(player).find(|pending| pending.is_offer)
    }

    /// All that the player has made or can answer.
    pub(crate) fn concerning(&self, player: PlayerId) -> Vec<Pending> {
        let concerns = |pending: &&Pending| pending.from == player || pending.to == Some(player);
        self.iter().filter(concerns).cloned().collect()
    }

    /// Adds one that has not reached anyone yet, and returns its number.
    pub(crate) fn add(&mut self, from: &Player, wish: Challenge, is_offer: bool) -> u64 {
        self.last_id += 1;
        self.pending.push(Pending {
            id: self.last_id,
            from: from.id,
            from_name: from.name.clone(),
            to: None,
            to_name: wish.to,
            shape: wish.shape,
            is_offer,
        });
        self.last_id
    }

    /// Shows it to the player whom it is for.
    pub(crate) fn deliver(&mut self, id: u64, to: &Player, world: &mut World) {
        let Some(pending) = self.pending.iter_mut().find(|pending| pending.id == id) else {
            return;
        };
        pending.to = Some(to.id);
        pending.to_name = to.name.clone();
        if !pending.is_offer {
            world.clock.set_once(Timer::Challenge(id), TIME_TO_ANSWER);
        }
        self.show(to.id, world);
    }

    /// The player's link has dropped, so each challenge to them waits for their return.
    pub(crate) fn hold_for(&mut self, player: PlayerId) {
        for pending in &mut self.pending {
            if pending.to == Some(player) && !pending.is_offer {
                pending.to = None;
            }
        }
    }

    pub(crate) fn remove(&mut self, id: u64, world: &mut World) -> Option<Pending> {
        let index = self.pending.iter().position(|pending| pending.id == id)?;
        world.clock.cancel(Timer::Challenge(id));
        Some(self.pending.remove(index))
    }

    /// Removes it, and shows both sides what is left.
    pub(crate) fn end(&mut self, id: u64, world: &mut World) {
        let Some(pending) = self.remove(id, world) else { return };
        if !pending.is_offer {
            self.show(pending.from, world);
        }
        if let Some(to) = pending.to {
            self.show(to, world);
        }
    }

    /// Sends the player all that concerns them. Like a snapshot, it replaces what they knew.
    pub(crate) fn show(&self, player: PlayerId, world: &mut World) {
        let sent =
            self.sent_by(player).map(|own| Challenge { to: own.to_name.clone(), shape: own.shape });
        let mut received = Vec::new();
        for &Pending { id, ref from_name, shape, is_offer, .. } in self.received_by(player) {
            received.push(Invitation { id, from: from_name.clone(), shape, is_offer });
        }
        world.send(player, ServerMessage::Challenges { sent, received });
    }

    pub(crate) fn note_withdrawal(&mut self, from: &Player, to: &Player, now: Time) {
        self.add_withdrawals(from, to, 1, now);
    }

    pub(crate) fn note_decline(&mut self, from: &Player, to: &Player, now: Time) {
        self.add_withdrawals(from, to, MAX_WITHDRAWALS, now);
    }

    fn add_withdrawals(&mut self, from: &Player, to: &Player, count: u32, now: Time) {
        self.withdrawals.retain(|_, old| old.forgotten_at > now);
        let earlier = self.withdrawals.get(&(from.key, to.key)).map_or(0, |old| old.count);
        let new = Withdrawals { count: earlier + count, forgotten_at: now + TIME_AFTER_A_DECLINE };
        self.withdrawals.insert((from.key, to.key), new);
    }

    /// How long `from` must wait before they may ask `to` again, if they must.
    pub(crate) fn time_to_wait(&self, from: &Player, to: &Player, now: Time) -> Option<Duration> {
        let old = self.withdrawals.get(&(from.key, to.key))?;
        if old.count >= MAX_WITHDRAWALS && old.forgotten_at > now {
            Some(old.forgotten_at - now)
        } else {
            None
        }
    }
}
