//! After the result: a rematch, or another game.

use ttt_protocol::Opponent;

use crate::event::LobbyUse;
use crate::hub::{Hub, Step};
use crate::ids::PlayerId;
use crate::outgoing::{Notice, Parting, Refusal};
use crate::players::Place;
use crate::queues::{Meeting, Pair};
use crate::records::MatchRecord;

impl Hub {
    /// Around a tournament the next game follows by itself.
    pub(crate) fn may_be_asked_to_play_again(&self, player: PlayerId, after: &MatchRecord) -> bool {
        after.tournament.is_none() && !self.is_tournament_next(player)
    }

    pub(crate) fn withdraw_rematch(&mut self, player: PlayerId) {
        if let Some(opponent) = self.series.withdraw_offer(player, &mut self.world) {
            self.players.note_change(opponent);
        }
    }

    pub(crate) fn ask_to_play_again(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let may_ask = matches!(self.players[player].place, Place::AtResult | Place::AtTable);
        if !may_ask || self.series.has_offered(player) {
            return Err(Refusal::AlreadyBusy);
        }
        // Where no rematch follows, a screen with a lobby goes there. Any other needs a game.
        if self.players[player].lobby != LobbyUse::OnScreen {
            self.players.change_intent(player, &mut self.world, |intent| intent.wants_game = true);
        }
        self.leave_table(player);
        self.play_again(player);
        Ok(())
    }

    /// Starts a rematch or offers one. Where none can follow, it finds the player a new game.
    pub(crate) fn play_again(&mut self, player: PlayerId) {
        if let Some(name) = self.last_recorded_opponent(player) {
            let wants_another =
                self.is_tournament_next(player) || self.players[player].request_is_new;
            let ai = self.recorded_ai_named(name).filter(|_| !wants_another);
            match ai.cloned() {
                Some(ai) => self.seat_against(player, ai),
                None => self.find_game(player),
            }
            return;
        }
        let Some(pair) = self.rematch_for(player) else {
            self.find_game(player);
            return;
        };
        let opponent = if pair.host == player { pair.guest } else { Some(pair.host) };
        match opponent {
            Some(opponent) if !self.series.has_offered(opponent) => {
                self.players.move_to(player, Place::AtResult, &self.world);
                self.series.offer(player, &mut self.world);
                self.players.note_change(opponent);
            }
            _ => self.seat_pair(pair, Meeting::AsAsked),
        }
    }

    /// The player's last pair, if what both sides now ask for still leads to it.
    fn rematch_for(&self, id: PlayerId) -> Option<Pair> {
        if self.is_tournament_next(id) {
            return None;
        }
        let player = &self.players[id];
        let series = self.series.of(id)?;
        let Some(opponent_id) = series.opponent_of(id) else { return self.rematch_with_ai(id) };
        let opponent = &self.players[opponent_id];
        if opponent.place != Place::AtResult {
            return None;
        }
        if let Some(word) = player.intent.request.room()
            && let [host, guest] = *self.queues.members(word)
            && (host == id && guest == opponent_id || host == opponent_id && guest == id)
            && opponent.asks_for_room(word)
        {
            return Some(Pair::requested(host, Some(guest)));
        }
        let last = series.last();
        let has_new_request = player.request_is_new || opponent.request_is_new;
        // Someone whom `pair` took from their wait in a room goes back to it, unless they answer an offer.
        let has_a_friend_to_meet =
            player.intent.request.room().is_some() && series.offered_by().is_none();
        if !has_new_request && last.room.is_none() && !has_a_friend_to_meet {
            Some(Pair::arranged(opponent_id, Some(id), last.game.shape()))
        } else if player.queue_board().is_some() && player.queue_board() == opponent.queue_board() {
            Some(Pair::requested(opponent_id, Some(id)))
        } else {
            None
        }
    }

    /// If someone else wants an opponent, the queue gives the two a chance to meet.
    fn rematch_with_ai(&self, id: PlayerId) -> Option<Pair> {
        let request = &self.players[id].intent.request;
        let is_alone = self.players.count_wanting(request.shape()) == 1;
        if request.opponent == Opponent::Anyone && is_alone {
            Some(Pair::requested(id, None))
        } else {
            None
        }
    }

    /// Ends the player's series. An opponent who is still at the result learns where they have gone,
    /// and waits for them no more.
    pub(crate) fn end_series(&mut self, player: PlayerId, parting: Option<Parting>) {
        let Some(series) = self.series.take(player, &mut self.world) else { return };
        let Some(opponent) = series.opponent_of(player) else { return };
        if self.players[opponent].place != Place::AtResult {
            return;
        }
        let (name, had_offer) = (self.players[player].name.clone(), series.offered_by().is_some());
        if let Some(to) = parting {
            self.set_news(opponent, Some(Notice::OpponentWent { name, to, had_offer }));
        }
        if !self.world.links.is_connected(opponent) {
            self.free_place(opponent);
        } else if series.offered_by() == Some(opponent) {
            self.steps.push_back(Step::FindGame(opponent));
        }
    }
}
