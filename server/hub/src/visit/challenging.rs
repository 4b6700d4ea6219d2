//! One player asks another for a game, and the other answers.

use ttt_protocol::{Challenge, Kind};

use crate::challenges::Pending;
use crate::event::LobbyUse;
use crate::hub::Hub;
use crate::ids::PlayerId;
use crate::outgoing::{Busy, Notice, Parting, Refusal, Unasked};
use crate::players::Place;
use crate::queues::{Meeting, Pair};

/// No more challenges than this wait for one player's answer.
const MAX_RECEIVED: usize = 3;

impl Hub {
    /// Why the player can neither make nor take a challenge now, if they cannot.
    pub(crate) fn why_busy(&self, id: PlayerId) -> Option<Busy> {
        let player = &self.players[id];
        if player.kind == Kind::Program {
            Some(Busy::Program)
        } else if player.lobby == LobbyUse::None {
            Some(Busy::NoLobby)
        } else {
            self.why_playing(id)
        }
    }

    pub(crate) fn why_playing(&self, player: PlayerId) -> Option<Busy> {
        match self.opponent_in_game(player) {
            Some(opponent) => Some(Busy::Playing(self.players[opponent].name.clone())),
            None => self.tournament_needing(player).map(Busy::InTournament),
        }
    }

    /// If nobody of exactly that name is here, the challenge waits for them.
    pub(crate) fn challenge(&mut self, from: PlayerId, wish: Challenge) -> Result<(), Refusal> {
        if let Some(why) = self.why_busy(from) {
            return Err(Refusal::OwnBusy(why));
        }
        if let Some(ai) = self.recorded_ai_named(&wish.to).cloned() {
            return self.challenge_recorded_ai(from, ai, wish.shape);
        }
        let found = self.players.named(&wish.to).filter(|&to| self.world.links.is_connected(to));
        if let Some(to) = found {
            // Two who want to play each other simply do.
            let is_mutual = |theirs: &&Pending| {
                theirs.from == to && (!theirs.is_offer || theirs.shape == wish.shape)
            };
            let mutual = self.challenges.received_by(from).find(is_mutual).map(|theirs| theirs.id);
            if let Some(id) = mutual {
                return self.accept(from, id);
            }
            if self.challenges.sent_by(from).is_some_and(|own| own.to == Some(to)) {
                return Err(Refusal::AlreadyChallenged(self.players[to].name.clone()));
            }
            self.check_may_ask(from, to)?;
        }
        self.withdraw_challenge(from);
        let waits = found.is_none().then(|| Notice::ChallengeWaits(self.not_here(&wish.to, from)));
        self.set_news(from, waits);
        self.deliver(self.challenges.unused_id(), from, found, wish, false);
        // A stranger who came now would take the player from the one whom they have chosen.
        if matches!(self.players[from].place, Place::InQueue | Place::InRoom | Place::AtCancelled) {
            self.want_no_game(from);
            self.find_game(from);
        }
        Ok(())
    }

    fn check_may_ask(&self, from: PlayerId, to: PlayerId) -> Result<(), Refusal> {
        let name = self.players[to].name.clone();
        let wait = self.challenges.time_to_wait(&self.players[from], &self.players[to], self.now());
        let received = self.challenges.received_by(to).filter(|pending| !pending.is_offer);
        if from == to {
            Err(Refusal::OwnName)
        } else if let Some(why) = self.why_busy(to) {
            Err(Refusal::Busy(name, why))
        } else if let Some(wait) = wait {
            Err(Refusal::TooSoon(name, wait))
        } else if received.count() >= MAX_RECEIVED {
            Err(Refusal::TooManyChallenges(name))
        } else {
            Ok(())
        }
    }

    /// Puts a challenge or an offer before its player. It takes the place of an offer between the same two.
    pub(crate) fn deliver(
        &mut self,
        id: u64,
        from: PlayerId,
        to: Option<PlayerId>,
        wish: Challenge,
        is_offer: bool,
    ) {
        if let Some(to) = to {
            if let Some(offer) =
                self.challenges.offer_to(to).filter(|offer| offer.from == from).cloned()
            {
                self.challenges.remove(&offer, &mut self.world);
            }
            self.set_news(to, None);
            self.players.note_change(to);
        }
        if !is_offer {
            self.players.note_change(from);
        }
        let to = to.map(|to| &self.players[to]);
        self.challenges.put(id, &self.players[from], to, wish, is_offer, &mut self.world);
    }

    /// Gives a player who has just come the challenges that were waiting for their name.
    pub(crate) fn deliver_waiting_challenges(&mut self, to: PlayerId) {
        let name = self.players[to].name.clone();
        let is_waiting =
            |pending: &&Pending| pending.to.is_none() && pending.to_name.folded() == name.folded();
        let waiting: Vec<Pending> = self.challenges.iter().filter(is_waiting).cloned().collect();
        for pending in waiting {
            match self.check_may_ask(pending.from, to) {
                Ok(()) => {
                    self.deliver(pending.id, pending.from, Some(to), pending.wish(), false);
                    self.set_news(pending.from, Some(Notice::ChallengeDelivered(name.clone())));
                }
                Err(why) => self.end_challenge(&pending, Some(Notice::ChallengeEnded(why)), None),
            }
        }
    }

    pub(crate) fn withdraw_challenge(&mut self, player: PlayerId) {
        let Some(own) = self.challenges.sent_by(player).cloned() else { return };
        if let Some(to) = own.to {
            self.challenges.note_withdrawal(&self.players[player], &self.players[to], self.now());
        }
        self.end_challenge(&own, None, Some(Unasked::TakenBack));
    }

    fn find_received(&self, player: PlayerId, id: u64) -> Result<Pending, Refusal> {
        match self.challenges.get(id) {
            Some(pending) if pending.to == Some(player) && self.still_stands(pending) => {
                Ok(pending.clone())
            }
            _ => Err(Refusal::ChallengeOver),
        }
    }

    pub(crate) fn accept(&mut self, player: PlayerId, id: u64) -> Result<(), Refusal> {
        let Pending { from, shape, is_offer, .. } = self.find_received(player, id)?;
        // Afterwards they choose again, whatever they had asked for before.
        if !is_offer {
            self.want_no_game(from);
            self.want_no_game(player);
        }
        self.seat_pair(
            Pair::arranged(from, Some(player), shape),
            if is_offer { Meeting::Offer } else { Meeting::Challenge },
        );
        Ok(())
    }

    pub(crate) fn decline(&mut self, player: PlayerId, id: u64) -> Result<(), Refusal> {
        let pending = self.find_received(player, id)?;
        self.challenges.note_decline(
            &self.players[pending.from],
            &self.players[player],
            self.now(),
        );
        self.end_challenge(&pending, Some(Notice::Declined(pending.to_name.clone())), None);
        Ok(())
    }

    /// Ends all that a player who has gone has made, or could have answered.
    pub(crate) fn end_challenges_of(&mut self, player: PlayerId, why: Unasked) {
        for pending in self.challenges.concerning(player) {
            if pending.from == player {
                self.end_challenge(&pending, None, Some(why));
            } else {
                let name = pending.to_name.clone();
                self.end_challenge(
                    &pending,
                    Some(Notice::OpponentWent { name, to: Parting::Away, had_offer: false }),
                    None,
                );
            }
        }
    }

    /// Each side learns how it ended, unless that was their own doing. Someone who was only offered
    /// has asked for nothing, so they are not told.
    pub(crate) fn end_challenge(
        &mut self,
        pending: &Pending,
        to_challenger: Option<Notice>,
        to_challenged: Option<Unasked>,
    ) {
        self.challenges.remove(pending, &mut self.world);
        if !pending.is_offer {
            self.players.note_change(pending.from);
            if to_challenger.is_some() {
                self.set_news(pending.from, to_challenger);
            }
        }
        if let Some(to) = pending.to {
            self.players.note_change(to);
            if to_challenged.is_some() && self.why_playing(to).is_none() {
                let how = to_challenged.filter(|_| !pending.is_offer);
                self.set_news(to, Some(Notice::NoLongerAsking(pending.from_name.clone(), how)));
            }
        }
    }

    fn still_stands(&self, pending: &Pending) -> bool {
        if !pending.is_offer {
            return self.why_challenge_fails(pending).is_none();
        }
        let can_answer = |to| self.world.links.is_connected(to) && self.why_busy(to).is_none();
        self.may_be_offered(pending.from, pending.shape) && pending.to.is_some_and(can_answer)
    }

    fn why_challenge_fails(&self, challenge: &Pending) -> Option<Refusal> {
        if let Some(why) = self.why_busy(challenge.from) {
            return Some(Refusal::OwnBusy(why));
        }
        let why = self.why_busy(challenge.to?)?;
        Some(Refusal::Busy(challenge.to_name.clone(), why))
    }

    /// Ends those of the player's challenges and offers that can no longer lead to a game.
    pub(crate) fn review_challenges(&mut self, player: PlayerId) {
        for pending in self.challenges.concerning(player) {
            if self.still_stands(&pending) {
                continue;
            }
            let (from, to) = (pending.from, pending.to);
            if to.is_some() && self.opponent_in_game(from) == to {
                // The two have their game.
                self.end_challenge(&pending, None, None);
                continue;
            }
            if pending.is_offer
                && let Some(to) = to
            {
                // Waiting and stopping again and again must not pester anyone.
                self.challenges.note_withdrawal(&self.players[from], &self.players[to], self.now());
            }
            // A challenger who has another game now is told why that has begun, which says more.
            let why = self
                .why_challenge_fails(&pending)
                .filter(|_| self.opponent_in_game(from).is_none());
            self.end_challenge(&pending, why.map(Notice::ChallengeEnded), Some(Unasked::Playing));
        }
    }
}
