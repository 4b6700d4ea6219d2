//! One player asks another for a game, and the other answers.

use ttt_protocol::{Challenge, Kind};

use crate::challenges::Pending;
use crate::event::LobbyUse;
use crate::hub::Hub;
use crate::ids::PlayerId;
use crate::outgoing::{Busy, Notice, Refusal};
use crate::players::Place;
use crate::queues::Pair;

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

    /// If nobody of that name is here, the challenge waits for them.
    pub(crate) fn challenge(&mut self, from: PlayerId, wish: Challenge) -> Result<(), Refusal> {
        if let Some(why) = self.why_busy(from) {
            return Err(Refusal::OwnBusy(why));
        }
        let found = self.find_connected(&wish.to, from);
        if let Ok(to) = found {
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
        self.take_challenge_back(from);
        let id = self.challenges.add(&self.players[from], wish, false);
        match found {
            Ok(to) => self.deliver_challenge(id, from, to),
            Err(why) => self.world.notify(from, Notice::ChallengeWaits(why)),
        }
        self.challenges.show(from, &mut self.world);
        // A stranger who came now would take the player from the one whom they have chosen.
        if matches!(self.players[from].place, Place::InQueue | Place::InRoom) {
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

    /// It takes the place of an offer between the same two.
    fn deliver_challenge(&mut self, id: u64, from: PlayerId, to: PlayerId) {
        if let Some(offer) = self.challenges.offer_to(to)
            && offer.from == from
        {
            self.challenges.remove(offer.id, &mut self.world);
        }
        self.challenges.deliver(id, &self.players[to], &mut self.world);
    }

    /// Gives a player who has just come the challenges that were waiting for their name.
    pub(crate) fn deliver_waiting_challenges(&mut self, to: PlayerId) {
        let name = self.players[to].name.folded();
        let is_waiting =
            |pending: &&Pending| pending.to.is_none() && pending.to_name.folded() == name;
        let waiting: Vec<Pending> = self.challenges.iter().filter(is_waiting).cloned().collect();
        for pending in waiting {
            match self.check_may_ask(pending.from, to) {
                Ok(()) => {
                    self.deliver_challenge(pending.id, pending.from, to);
                    self.world.notify(
                        pending.from,
                        Notice::ChallengeDelivered(self.players[to].name.clone()),
                    );
                }
                Err(why) => self.end_challenge(&pending, Notice::ChallengeEnded(why)),
            }
        }
    }

    pub(crate) fn withdraw_challenge(&mut self, player: PlayerId) {
        self.take_challenge_back(player);
        self.challenges.show(player, &mut self.world);
    }

    /// Only the other side is told.
    pub(crate) fn take_challenge_back(&mut self, player: PlayerId) {
        let Some(own) = self.challenges.sent_by(player).cloned() else { return };
        self.challenges.remove(own.id, &mut self.world);
        if let Some(to) = own.to {
            self.challenges.note_withdrawal(&self.players[player], &self.players[to], self.now());
            self.challenges.show(to, &mut self.world);
        }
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
        self.seat_pair(Pair::arranged(from, Some(player), shape));
        Ok(())
    }

    pub(crate) fn decline(&mut self, player: PlayerId, id: u64) -> Result<(), Refusal> {
        let pending = self.find_received(player, id)?;
        self.challenges.note_decline(
            &self.players[pending.from],
            &self.players[player],
            self.now(),
        );
        self.end_challenge(&pending, Notice::Declined(pending.to_name.clone()));
        Ok(())
    }

    pub(crate) fn let_challenge_lapse(&mut self, id: u64) {
        if let Some(pending) = self.challenges.get(id).cloned() {
            self.end_challenge(&pending, Notice::Unanswered(pending.to_name.clone()));
        }
    }

    /// Someone who was only offered has asked for nothing, so they are not told why.
    pub(crate) fn end_challenge(&mut self, pending: &Pending, why: Notice) {
        if !pending.is_offer {
            self.world.notify(pending.from, why);
        }
        self.challenges.end(pending.id, &mut self.world);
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
            match pending.to {
                // The two have their game.
                Some(to) if self.opponent_in_game(pending.from) == Some(to) => {}
                // Waiting and stopping again and again must not pester anyone.
                Some(to) if pending.is_offer => {
                    self.challenges.note_withdrawal(
                        &self.players[pending.from],
                        &self.players[to],
                        self.now(),
                    );
                }
                _ => {
                    if let Some(why) = self.why_challenge_fails(&pending) {
                        self.world.notify(pending.from, Notice::ChallengeEnded(why));
                    }
                }
            }
            self.challenges.end(pending.id, &mut self.world);
        }
    }
}
