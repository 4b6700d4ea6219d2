//! Two who came at different moments find each other. Whoever waits for any opponent is offered to
//! those who play the AI only because nobody was there.

use std::cmp::Reverse;

use ttt_protocol::{Challenge, Kind, Opponent, Shape};

use crate::event::LobbyUse;
use crate::hub::Hub;
use crate::ids::PlayerId;
use crate::players::Place;

/// One who waits is offered to this many at most, so that a large room is not disturbed.
const MAX_OFFERS: usize = 5;

impl Hub {
    /// Whether the AI stands in for the person whom the player had asked for.
    fn has_stand_in(&self, id: PlayerId) -> bool {
        let player = &self.players[id];
        let has_ai = match player.place {
            Place::Seated(..) => self.opponent_in_game(id).is_none(),
            Place::AtResult => {
                self.series.of(id).is_some_and(|series| series.opponent_of(id).is_none())
            }
            _ => false,
        };
        has_ai
            && player.intent.wants_game
            && player.intent.request.opponent == Opponent::Anyone
            && player.lobby != LobbyUse::None
            && self.world.links.is_connected(id)
    }

    /// An offer stands while its player waits, and then until they move against the AI.
    pub(crate) fn may_be_offered(&self, id: PlayerId, shape: Shape) -> bool {
        let player = &self.players[id];
        let is_waiting = match player.place {
            Place::InQueue => true,
            Place::Seated(match_id, side) => {
                let is_unplayed =
                    self.matches.get(match_id).is_some_and(|live| !live.has_moved(side));
                is_unplayed && self.has_stand_in(id)
            }
            _ => false,
        };
        is_waiting && player.kind != Kind::Program && player.intent.request.shape() == shape
    }

    /// Makes the offers that have become possible, by where an event has left this player.
    pub(crate) fn review_offers(&mut self, player: PlayerId) {
        if self.has_stand_in(player) {
            self.with_stand_in.insert(player);
        } else {
            self.with_stand_in.remove(&player);
        }
        let shape = self.players[player].intent.request.shape();
        if let Some(waiting) = self.queues.waiting_for(shape)
            && self.may_be_offered(waiting, shape)
        {
            self.offer(waiting, shape);
        }
    }

    fn offer(&mut self, from: PlayerId, shape: Shape) {
        let made =
            self.challenges.iter().filter(|pending| pending.from == from && pending.is_offer);
        let wanted = MAX_OFFERS.saturating_sub(made.count());
        if wanted == 0 {
            return;
        }
        let mut hearers: Vec<PlayerId> = self.with_stand_in.iter().copied().collect();
        hearers.retain(|&to| self.may_hear_offer(from, to, shape));
        // Whoever has done something lately is the most likely to be at their screen.
        hearers.sort_by_key(|&to| Reverse(self.players[to].last_active()));
        for to in hearers.into_iter().take(wanted) {
            let wish = Challenge { to: self.players[to].name.clone(), shape };
            self.deliver(self.challenges.unused_id(), from, Some(to), wish, true);
        }
    }

    fn may_hear_offer(&self, from: PlayerId, to: PlayerId, shape: Shape) -> bool {
        let hearer = &self.players[to];
        hearer.intent.request.shape() == shape
            && self.has_stand_in(to)
            && self.why_busy(to).is_none()
            && self.challenges.received_by(to).all(|other| !other.is_offer && other.from != from)
            && self.challenges.time_to_wait(&self.players[from], hearer, self.now()).is_none()
    }

    /// A player who asks for any opponent takes an open offer. Returns whether there was one.
    pub(crate) fn take_offer(&mut self, player: PlayerId) -> bool {
        match self.challenges.offer_to(player) {
            Some(offer) if self.players[player].queue_board() == Some(offer.shape) => {
                self.accept(player, offer.id).is_ok()
            }
            _ => false,
        }
    }
}
