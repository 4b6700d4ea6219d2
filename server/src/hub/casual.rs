//! Games outside a tournament: finding an opponent, and after the result a rematch.

use ttt_protocol::{Mark, Name, Opponent};

use super::dismissal::Dismissal;
use super::event::PlayerId;
use super::lobby::Pairing;
use super::players::Place;
use super::refusal::Refusal;
use super::{Hub, Step, terms};
use crate::journal::MatchRecord;

impl Hub {
    pub(super) fn find_casual_game(&mut self, player: PlayerId) {
        let request = self.players[player].request.clone();
        if let Some(room) = request.room() {
            return self.wait_in_room(player, room);
        }
        self.lobby.leave_room(player);
        if request.opponent == Opponent::Ai {
            return self.start_casual_game(Pairing { host: player, guest: None });
        }
        self.players.move_to(player, Place::InQueue, &self.out);
        let fill_after = (request.opponent == Opponent::Anyone).then_some(self.settings.fill_after);
        if let Some(pairing) =
            self.lobby.join_queue(player, request.shape(), fill_after, &mut self.out)
        {
            self.start_casual_game(pairing);
        }
    }

    fn wait_in_room(&mut self, player: PlayerId, room: &Name) {
        if !self.lobby.enter_room(player, room) {
            // A cancelled tournament's entrants find its room full when they dial again.
            if !self.players[player].has_redialled {
                return self.dismiss(player, Dismissal::RoomFull);
            }
            self.out.notify(player, &format!("The room {room} is full."));
            return self.wait_for_reopening(player, room);
        }
        self.players.move_to(player, Place::InRoom, &self.out);
        let is_waiting = |member| self.players[member].place == Place::InRoom;
        match *self.lobby.members(room) {
            [host, guest] if is_waiting(host) && is_waiting(guest) => {
                self.start_casual_game(Pairing { host, guest: Some(guest) })
            }
            _ => self.out.tell_waiting(player, &format!("the other player in room {room}")),
        }
    }

    pub(super) fn start_casual_game(&mut self, pairing: Pairing) {
        let host = &self.players[pairing.host];
        let guest = pairing.guest.map(|guest| &self.players[guest]);
        let last = self.series.of(pairing.host).map(|series| series.last());
        let record = terms::new_match(self.matches.new_id(), host, guest, last, &mut self.rng);
        let is_rematch = self
            .series
            .of(pairing.host)
            .is_some_and(|it| it.opponent_of(pairing.host) == pairing.guest);
        if is_rematch {
            self.series.take(pairing.host, &mut self.out);
        }
        let mut players = [Some(pairing.host), pairing.guest];
        for player in players.into_iter().flatten() {
            let has_new_options = self.players.take_new_request(player);
            if (has_new_options || !is_rematch)
                && let Some(sentence) = terms::describe_unmet_wishes(
                    &self.players[player],
                    &self.players[pairing.host],
                    &record,
                )
            {
                self.out.notify(player, &sentence);
            }
        }
        if record.host == Mark::O {
            players.reverse();
        }
        self.start_match(record, players);
    }

    pub(super) fn return_to_result(&mut self, player: PlayerId) {
        self.players.move_to(player, Place::AtResult, &self.out);
        self.series.withdraw_offer(player, &mut self.out);
        if let Some(series) = self.series.of(player) {
            series.show_offer(player, &mut self.out);
        }
    }

    /// Around a tournament nobody is asked whether to play again.
    pub(super) fn skips_rematch_question(&self, player: PlayerId, after: &MatchRecord) -> bool {
        after.tournament.is_some() || self.tournament_comes_next(player)
    }

    fn tournament_comes_next(&self, player: PlayerId) -> bool {
        let asked = self.players[player].request.room();
        self.players[player].owed_table.is_some()
            || self.is_called_by_tournament(player)
            || asked.is_some_and(|word| self.tournaments.named(word).is_some())
    }

    pub(super) fn ask_to_play_again(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let may_ask = matches!(self.players[player].place, Place::AtResult | Place::AtTable);
        if !may_ask || self.series.has_offered(player) {
            return Err(Refusal::AlreadyBusy);
        }
        self.play_again(player);
        Ok(())
    }

    pub(super) fn play_again(&mut self, player: PlayerId) {
        match self.rematch_for(player) {
            Some(pairing @ Pairing { host, guest: Some(guest) }) => {
                let opponent = if host == player { guest } else { host };
                if self.series.has_offered(opponent) {
                    return self.start_casual_game(pairing);
                }
                self.players.move_to(player, Place::AtResult, &self.out);
                self.series.offer(player, opponent, &mut self.out);
            }
            Some(against_ai) => self.start_casual_game(against_ai),
            None => self.find_game(player),
        }
    }

    /// The player's last pairing, if what both sides now ask for still leads to it.
    fn rematch_for(&self, player_id: PlayerId) -> Option<Pairing> {
        if self.tournament_comes_next(player_id) {
            return None;
        }
        let series = self.series.of(player_id)?;
        let player = &self.players[player_id];
        let Some(opponent_id) = series.opponent_of(player_id) else {
            // If someone else wants an opponent, the queue gives the two a chance to meet.
            let is_alone = self.players.count_wanting(player.queue_board()?) == 1;
            let takes_ai = player.request.opponent == Opponent::Anyone;
            return (takes_ai && is_alone).then_some(Pairing { host: player_id, guest: None });
        };
        let opponent = &self.players[opponent_id];
        if opponent.place != Place::AtResult {
            return None;
        }
        let Some(word) = player.request.room() else {
            let same_queue = opponent.queue_board() == Some(player.queue_board()?);
            return same_queue.then_some(Pairing { host: opponent_id, guest: Some(player_id) });
        };
        let members = self.lobby.members(word);
        let both_stay = [player_id, opponent_id].iter().all(|id| members.contains(id));
        (both_stay && opponent.asks_for_room(word))
            .then(|| Pairing { host: members[0], guest: Some(members[1]) })
    }

    /// Ends the player's series. An opponent who was waiting for them waits no more.
    pub(super) fn end_series(&mut self, player: PlayerId, tell_opponent: bool) {
        let Some(series) = self.series.take(player, &mut self.out) else { return };
        let Some(opponent) = series.opponent_of(player) else { return };
        if self.players[opponent].place != Place::AtResult {
            return;
        }
        if tell_opponent {
            let lapse = series.offered_by().map_or("", |_| " The offer of a rematch has lapsed.");
            self.out.notify(opponent, &format!("{} has left.{lapse}", self.players[player].name));
        }
        if !self.out.is_connected(opponent) {
            self.free_place(opponent);
        } else if series.offered_by() == Some(opponent) {
            self.steps.push_back(Step::FindGame(opponent));
        }
    }
}
