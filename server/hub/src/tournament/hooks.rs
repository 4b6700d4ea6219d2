//! Where tournaments have a say in a player's visit. Each hook is named for what has happened
//! to the player, or for the question that `visit` asks.

use std::time::Duration;

use ttt_protocol::{Name, Request};

use crate::clock::Timer;
use crate::event::{Arrival, LobbyUse};
use crate::hub::Hub;
use crate::ids::{MatchId, PlayerId};
use crate::matches::Match;
use crate::outgoing::{Dismissal, Notice, Outgoing, Refusal};
use crate::players::Place;
use crate::records::{Phase, SentAway};

/// How long two people may go on playing, once a tournament needs one of them.
pub const TIME_TO_FINISH: Duration = Duration::from_secs(30);

impl Hub {
    /// A player has joined, or come back.
    pub(crate) fn tournaments_note_arrival(
        &mut self,
        player: PlayerId,
        arrival: &Arrival,
        has_changed_request: bool,
    ) {
        if let Some(SentAway { tournament: Some(room) }) = &arrival.past.sent_away {
            self.world.notify(player, Notice::TakenOut(room.clone()));
        }
        // A client that reconnects by itself repeats its old request, which is no new wish.
        let is_on_purpose = !arrival.redial;
        // A screen with a lobby is opened again with no options, also by one who entered from it.
        let is_plain_return =
            arrival.lobby == LobbyUse::OnScreen && arrival.request == Request::default();
        let has_changed_request = has_changed_request && !is_plain_return;
        let until = self.now() + self.settings.grace;
        if let Some((tournament, entry)) = self.tournaments.change_for(player) {
            let entrant = &self.players[player];
            if is_on_purpose
                && has_changed_request
                && !entrant.asks_for_room(&tournament.record().word)
            {
                tournament.let_play_elsewhere(entry, until);
            } else if is_on_purpose {
                tournament.note_return(entry);
            }
            tournament.note_connection(entry, entrant, &mut self.world);
        }
        if is_on_purpose && (has_changed_request || self.tournaments.of(player).is_none()) {
            // A refusal comes again when the player needs a game, and is told then.
            let _ = self.enter_asked_tournament(player);
        }
        if self.is_called_by_tournament(player) {
            self.call_entrant(player);
        } else if is_on_purpose {
            self.mention_tournament(player);
        }
        self.look_for_missed_table(player, arrival);
    }

    /// Whether a tournament, or its final table, comes next for this player.
    pub(crate) fn tournaments_want_player(&self, player: PlayerId) -> bool {
        let asked = self.players[player].request.room();
        self.players[player].owed_table.is_some()
            || self.is_called_by_tournament(player)
            || asked.is_some_and(|word| self.tournaments.named(word).is_some())
    }

    /// A player needs a game. Returns whether a tournament has seen to them.
    pub(crate) fn tournaments_take_player(&mut self, player: PlayerId) -> bool {
        if self.send_owed_table(player) {
            return true;
        }
        // A client that has reconnected may ask again for the tournament that it had left.
        if !self.is_called_by_tournament(player)
            && let Some((tournament, entry)) = self.tournaments.change_for(player)
            && self.players[player].asks_for_room(&tournament.record().word)
        {
            tournament.note_return(entry);
        }
        if !self.is_called_by_tournament(player)
            && let Err(why) = self.enter_asked_tournament(player)
        {
            // A client that has reconnected may repeat a choice that was refused.
            if self.players[player].has_redialled
                && self.players[player].lobby == LobbyUse::OnScreen
            {
                self.world.tell(player, Outgoing::Refusal(Refusal::Barred(why)));
                self.want_no_game(player);
                return false;
            }
            self.dismiss(player, why);
            return true;
        }
        if !self.is_called_by_tournament(player) {
            return false;
        }
        self.leave_casual_play(player);
        self.players.move_to(player, Place::InTournament, &self.world);
        if let Some((tournament, entry)) = self.tournaments.change_for(player) {
            tournament.wait(entry, &mut self.world);
        }
        true
    }

    /// A room is full. A client that reconnects by itself made no mistake: its room was a
    /// tournament's, and may be again. Returns whether the player now waits for that.
    pub(crate) fn tournaments_keep_waiting(&mut self, player: PlayerId, room: &Name) -> bool {
        let has_redialled = self.players[player].has_redialled;
        if has_redialled {
            self.world.notify(player, Notice::RoomFull(room.clone()));
            self.wait_for_reopening(player, room);
        }
        has_redialled
    }

    /// A match is about to begin. A tournament's game has its own clock and rules.
    pub(crate) fn tournaments_set_rules(&self, new: &mut Match) {
        if let Some(tournament) = new.record().tournament.and_then(|id| self.tournaments.get(id)) {
            new.follow_rules_of(tournament.record());
            new.set_tournament_waits(tournament.is_waiting());
        }
    }

    /// A player is in a game. If their tournament needs them, it does not wait long for that.
    pub(crate) fn tournaments_note_seat(&mut self, player: PlayerId) {
        let Some((id, room)) = self.game_in_the_way(player) else { return };
        if self.world.clock.is_set(Timer::CallOff(id)) {
            return;
        }
        self.world.clock.set(Timer::CallOff(id), TIME_TO_FINISH);
        let entrant = self.players[player].name.clone();
        let warning = Notice::EndsSoon { room, entrant, time: TIME_TO_FINISH };
        for (_, seated) in self.matches.change(id).people() {
            self.world.notify(seated, warning.clone());
        }
    }

    /// That time is over.
    pub(crate) fn make_way_for_tournament(&mut self, id: MatchId) {
        for (_, player) in self.matches.change(id).people() {
            if self.game_in_the_way(player).is_some() {
                self.call_off_game(player);
            }
        }
    }

    /// The player's game outside any tournament, and the word of the tournament that needs them.
    pub(crate) fn game_in_the_way(&self, player: PlayerId) -> Option<(MatchId, Name)> {
        let Place::Seated(id, _) = self.players[player].place else { return None };
        let room = self.tournament_needing(player)?;
        let is_casual = self.matches.get(id)?.record().tournament.is_none();
        if is_casual { Some((id, room)) } else { None }
    }

    /// A match has ended, in a tournament or not.
    pub(crate) fn tournaments_note_result(&mut self, ended: &Match) {
        if let Some(id) = ended.record().tournament {
            self.tournaments.change(id).end_game(
                ended.record(),
                ended.thinking_times(),
                &mut self.world,
            );
        }
        for (_, player) in ended.people() {
            if let Some((tournament, entry)) = self.tournaments.change_for(player) {
                tournament.note_game_over(entry, &self.world);
                // A game that was called off has no result to look at.
                if !ended.record().was_called_off() {
                    tournament.rest(entry, &mut self.world);
                }
            }
        }
    }

    /// A player's link has gone quiet, or works again, so their tournament must count who is here.
    pub(crate) fn tournaments_note_link(&mut self, player: PlayerId) {
        if let Some((tournament, _)) = self.tournaments.of(player) {
            self.tournaments.note_change(tournament.record().id);
        }
    }

    /// A player is no longer connected.
    pub(crate) fn tournaments_note_absence(&mut self, player: PlayerId) {
        if let Some((tournament, entry)) = self.tournaments.change_for(player) {
            tournament.note_absence(entry, &mut self.world);
        }
    }

    /// A player's visit ends. Once a tournament has started, their entry waits for them to come back.
    pub(crate) fn tournaments_note_departure(&mut self, player: PlayerId, why: &Dismissal) {
        self.note_table_seen(player);
        if let Some((tournament, entry)) = self.tournaments.change_for(player)
            && (why.is_by_instructor() || tournament.record().phase == Phase::Open)
        {
            tournament.give_up_entry(entry, &mut self.world);
        }
        self.tournaments_note_absence(player);
    }

    /// An event's other work is done. Returns whether any tournament had something to do.
    pub(crate) fn tournaments_go_on(&mut self) -> bool {
        let Some(id) = self.tournaments.first_changed() else { return false };
        self.continue_tournament(id);
        true
    }
}
