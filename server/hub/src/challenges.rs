//! The challenges and offers that wait for an answer.
//!
//! A person makes a challenge. It belongs to its two players and is stored, so no link or restart ends it.
//! The hub makes an offer, for someone who waits for any opponent.

use std::collections::HashMap;
use std::time::Duration;

use ttt_protocol::{Challenge, Invitation, Name, Shape};

use crate::clock::Timer;
use crate::ids::{KeyHash, PlayerId, Time};
use crate::players::Player;
use crate::records::{ChallengeRecord, Record};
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
    /// `None` while nobody of that name has come.
    pub to: Option<PlayerId>,
    pub to_name: Name,
    pub shape: Shape,
    pub is_offer: bool,
}

impl Pending {
    pub(crate) fn wish(&self) -> Challenge {
        Challenge { to: self.to_name.clone(), shape: self.shape }
    }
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

    pub(crate) fn unused_id(&self) -> u64 {
        self.last_id + 1
    }

    /// Adds a challenge or an offer, or delivers the one with this number to a player who has come.
    pub(crate) fn put(
        &mut self,
        id: u64,
        from: &Player,
        to: Option<&Player>,
        mut wish: Challenge,
        is_offer: bool,
        world: &mut World,
    ) {
        if let Some(to) = to {
            wish.to = to.name.clone();
        }
        if !is_offer {
            let record =
                ChallengeRecord { id, from: from.key, to: to.map(|to| to.key), wish: wish.clone() };
            world.record(Record::Challenge(Box::new(record)));
        }
        self.last_id = self.last_id.max(id);
        self.pending.retain(|pending| pending.id != id);
        self.pending.push(Pending {
            id,
            from: from.id,
            from_name: from.name.clone(),
            to: to.map(|to| to.id),
            to_name: wish.to,
            shape: wish.shape,
            is_offer,
        });
        self.pending.sort_by_key(|pending| pending.id);
        self.update_clock(from.id, world);
    }

    /// A challenge that has reached nobody waits for as long as its challenger is here.
    pub(crate) fn update_clock(&self, challenger: PlayerId, world: &mut World) {
        let Some(own) = self.sent_by(challenger) else { return };
        if own.to.is_none() && world.links.is_connected(challenger) {
            world.clock.cancel(Timer::Challenge(own.id));
        } else {
            world.clock.set_once(Timer::Challenge(own.id), TIME_TO_ANSWER);
        }
    }

    pub(crate) fn remove(&mut self, ended: &Pending, world: &mut World) {
        self.pending.retain(|pending| pending.id != ended.id);
        if !ended.is_offer {
            world.clock.cancel(Timer::Challenge(ended.id));
            world.record(Record::ChallengeEnded(ended.id));
        }
    }

    /// The player's own challenge, and all that they can answer.
    pub(crate) fn shown_to(&self, player: PlayerId) -> (Option<Challenge>, Vec<Invitation>) {
        let mut received = Vec::new();
        for &Pending { id, ref from_name, shape, is_offer, .. } in self.received_by(player) {
            received.push(Invitation { id, from: from_name.clone(), shape, is_offer });
        }
        (self.sent_by(player).map(Pending::wish), received)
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
