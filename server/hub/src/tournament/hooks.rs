//! Where tournaments have a say in a player's visit. Each hook is named for what has happened
//! to the player, or for the question that `visit` asks.

use ttt_protocol::Name;

use crate::event::Arrival;
use crate::hub::{Hub, Step};
use crate::ids::PlayerId;
use crate::matches::Match;
use crate::outgoing::{Dismissal, Notice};
use crate::players::Place;
use crate::records::{Phase, SentAway};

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

    /// A player is in a game. If they sat idle there, they would hold their tournament up.
    pub(crate) fn tournaments_note_seat(&mut self, player: PlayerId) {
        let Place::Seated(id, _) = self.players[player].place else { return };
        let Some((tournament, entry)) = self.tournaments.of(player) else { return };
        let record = tournament.record();
        let live = self.matches.change(id);
        if let Some(time) = record.move_time
            && record.phase == Phase::Running
            && live.record().tournament != Some(record.id)
            && tournament.is_waiting_for(entry)
        {
            let entrant = self.players[player].name.clone();
            let why = Notice::ShorterMoveTime { room: record.word.clone(), entrant, time };
            live.shorten_move_time(time, &why, &mut self.world);
            self.steps.push_back(Step::UpdateMatch(id));
        }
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
                tournament.rest(entry, &mut self.world);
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
