//! The end of a tournament. Each entrant gets its table, also one who is away or in another game.

use std::sync::Arc;

use tracing::info;
use ttt_protocol::{Name, ServerMessage};

use super::lifecycle::Tournament;
use crate::event::Arrival;
use crate::hub::{Hub, Step};
use crate::ids::{PlayerId, Time, TournamentId};
use crate::outgoing::{Notice, Wait};
use crate::players::Place;
use crate::records::{FinalTable, Record};
use crate::world::LOG;

impl Hub {
    /// Finishes a tournament, or cancels one that has not started.
    pub(crate) fn end_tournament(&mut self, id: TournamentId) {
        let Some(tournament) = self.tournaments.take(id) else { return };
        let table = tournament.end(&mut self.world).map(Arc::new);
        let room = tournament.record().word.as_str();
        info!(target: LOG, room, cancelled = table.is_none(), "tournament ended");
        if let Some(table) = &table {
            self.recent.note_table(table, Time::ZERO, self.real_now());
            self.audience.show_table(table, &mut self.world);
        }
        for player in tournament.players() {
            self.players.note_possible_departure(player);
            // An absent entrant's table comes from the records when they return.
            if self.world.links.is_connected(player) {
                self.release_entrant(player, &tournament, table.as_ref());
            }
        }
    }

    /// With no table, the tournament was cancelled.
    fn release_entrant(
        &mut self,
        player: PlayerId,
        tournament: &Tournament,
        table: Option<&Arc<FinalTable>>,
    ) {
        let room = &tournament.record().word;
        let is_waiting = self.players[player].place == Place::InTournament;
        let came_for_it = self.players[player].asks_for_room(room);
        if table.is_some() && (is_waiting || came_for_it) {
            self.players.set_owed_table(player, table.cloned());
            self.slow_steps.push_back(Step::FindGame(player));
            return;
        }
        // The others stay where they are.
        if tournament.entry_of(player).is_some_and(|entry| tournament.is_introduced(entry)) {
            self.forget_tournament(player);
        }
        match table {
            Some(table) => self.show_past_table(player, table),
            None => self.world.notify(player, Notice::Cancelled(room.clone())),
        }
        if is_waiting && came_for_it {
            self.wait_for_reopening(player, room);
        } else if is_waiting {
            self.steps.push_back(Step::FindGame(player));
        }
    }

    /// A room holds only two, so the class of a cancelled tournament cannot be sent there.
    pub(crate) fn wait_for_reopening(&mut self, player: PlayerId, room: &Name) {
        self.leave_casual_play(player);
        self.players.move_to(player, Place::AtCancelled, &self.world);
        self.world.tell_waiting(player, Wait::Reopening(room.clone()));
    }

    /// A player who is still there for a finished tournament gets its table as the end of their
    /// visit. One who has moved on is only shown it.
    pub(crate) fn look_for_missed_table(&mut self, player: PlayerId, arrival: &Arrival) {
        let Some(table) = arrival.past.table.clone() else { return };
        let was_sent = arrival.past.table_was_sent;
        let asks_for_it = self.players[player].asks_for_room(&table.room);
        let was_playing_in_it =
            arrival.past.ended.as_ref().is_some_and(|ended| ended.tournament == Some(table.id));
        let never_left = was_playing_in_it || (arrival.redial && (asks_for_it || was_sent));
        let came_for_it = asks_for_it && !was_sent && self.tournaments.named(&table.room).is_none();
        if never_left || came_for_it {
            self.players.set_owed_table(player, Some(table));
        } else {
            self.show_past_table(player, &table);
        }
    }

    /// Returns whether the table has ended the visit. It does not for an entrant of a new tournament.
    pub(crate) fn send_owed_table(&mut self, player: PlayerId) -> bool {
        self.note_table_seen(player);
        let Some(table) = self.players[player].owed_table.clone() else { return false };
        self.players.set_owed_table(player, None);
        if self.tournaments.of(player).is_some() {
            self.show_past_table(player, &table);
            return false;
        }
        self.stop_watching(player);
        self.leave_casual_play(player);
        self.players.move_to(player, Place::AtTable, &self.world);
        self.world.record(Record::TableSent(self.players[player].key));
        self.world.send(
            player,
            ServerMessage::Table { room: table.room.clone(), standings: table.standings.clone() },
        );
        true
    }

    fn show_past_table(&mut self, player: PlayerId, table: &FinalTable) {
        self.world.send(
            player,
            ServerMessage::PastTable {
                room: table.room.clone(),
                standings: table.standings.clone(),
            },
        );
        self.players.set_owed_table(player, None);
        self.world.record(Record::TableSeen(self.players[player].key));
    }

    /// A player who moves on from a final table has seen it.
    pub(crate) fn note_table_seen(&mut self, id: PlayerId) {
        let player = &self.players[id];
        if player.place == Place::AtTable && player.owed_table.is_none() {
            self.world.record(Record::TableSeen(player.key));
        }
    }
}
