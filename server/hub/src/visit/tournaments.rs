//! Passes events to tournaments, and carries out their effects.

use std::sync::Arc;
use std::time::Duration;

use tracing::info;
use ttt_protocol::ServerMessage;

use crate::clock::Timer;
use crate::event::Arrival;
use crate::hub::{Hub, Step};
use crate::ids::{PlayerId, TournamentId};
use crate::outgoing::Notice;
use crate::players::{Place, Player};
use crate::presence::Presence;
use crate::queues::Meeting;
use crate::records::{FinalTable, Interest, Record};
use crate::tournament::format::rules::Outlook;
use crate::tournament::shared::{Effect, Event};
use crate::world::LOG;

/// Entrants hear of each other's doings this much later, so that many changes make one message.
pub const ENTRANTS_REFRESH: Duration = Duration::from_millis(500);

impl Hub {
    /// The only way in which the hub changes a tournament.
    pub(crate) fn tell_tournament(&mut self, id: TournamentId, event: Event) {
        let takes_entrants =
            |hub: &Hub| hub.tournaments.get(id).is_some_and(|own| own.takes_entrants());
        let took_entrants = takes_entrants(self);
        if !matches!(event, Event::Refresh | Event::Settled { .. }) {
            self.world.real_clock.set_once(Timer::Entrants(id), ENTRANTS_REFRESH);
        }
        for effect in self.tournaments.handle(id, event, &mut self.world.clock) {
            match effect {
                Effect::Store(record) => self.world.record(record),
                Effect::Play(game, players) => self.start_match(*game, players, Meeting::AsAsked),
                Effect::Forfeit(game, ending) => {
                    self.matches.note_id(game.id);
                    self.world.record(Record::Unplayed(game, ending));
                }
                Effect::Changed(player) => self.players.note_change(player),
                Effect::Ranked(player, standing, of) => {
                    if self.players[player].intent.interest != Interest::Elsewhere {
                        self.world.send(player, ServerMessage::Rank { standing, of });
                    }
                }
                Effect::Attendance { is_news } => self.pass_attendance_to_games(id, is_news),
                Effect::End(table) => self.end_tournament(id, table.map(Arc::from)),
            }
        }
        if takes_entrants(self) != took_entrants {
            self.tell_everyone();
        }
    }

    /// Tells the entrants what has changed, and calls back any who have stepped aside and must play.
    pub(crate) fn refresh_entrants(&mut self, id: TournamentId) {
        self.tell_tournament(id, Event::Refresh);
        for player in self.tournaments.get(id).map_or(Vec::new(), |own| own.players()) {
            let is_missing = match self.players[player].intent.interest {
                Interest::Following => false,
                // A restart ends an excuse.
                Interest::Excused => {
                    !self.players[player].is_seated()
                        && !self.world.clock.is_set(Timer::Excuse(player))
                }
                Interest::Elsewhere => true,
            };
            if is_missing && self.outlook_of(player) == Some(Outlook::MustPlay) {
                self.call_entrant(player);
            }
            self.slow_steps.push_back(Step::Tell(player));
        }
    }

    /// While a tournament waits for its entrants, so do its games.
    fn pass_attendance_to_games(&mut self, id: TournamentId, is_news: bool) {
        let tournament = &self.tournaments[id];
        let (waits, room) = (tournament.is_waiting(), tournament.record().word.clone());
        let news =
            if waits { Notice::TournamentWaits(room) } else { Notice::TournamentGoesOn(room) };
        for match_id in tournament.live_matches() {
            let live = self.matches.get_mut(match_id);
            live.set_tournament_waits(waits);
            if live.people().all(|(_, player)| self.world.links.presence(player) == Presence::Here)
            {
                continue;
            }
            let people = live.people();
            self.update_match(match_id);
            for (_, player) in people.filter(|_| is_news) {
                self.world.notify(player, news.clone());
            }
        }
    }

    /// With no table, the tournament was cancelled.
    fn end_tournament(&mut self, id: TournamentId, table: Option<Arc<FinalTable>>) {
        // How a knockout has ended for them can be told only while there is one.
        for player in self.tournaments[id].players() {
            self.tell(player);
        }
        let Some(tournament) = self.tournaments.take(id) else { return };
        let room = &tournament.record().word;
        info!(target: LOG, room = room.as_str(), cancelled = table.is_none(), "tournament ended");
        if let Some(table) = &table {
            let age = tournament.lapsed().map_or(0, |date| (self.world.date() - date).max(0));
            self.recent.note_table(table, Duration::from_secs(age as u64), self.real_now());
            self.audience.show_table(table, &mut self.world);
            self.tell_authors_of_ranks(table);
        }
        for player in tournament.players() {
            self.players.note_change(player);
            let is_waiting = self.players[player].place == Place::InTournament;
            let came_for_it = self.players[player].asks_for_room(room);
            // Their room may have become a tournament, which their entry here kept them from.
            if self.players[player].place != Place::InTournament && self.is_tournament_next(player)
            {
                self.steps.push_back(Step::FindGame(player));
            }
            let is_connected = self.world.links.is_connected(player);
            let Player { key, ref intent, .. } = self.players[player];
            let is_following = intent.interest == Interest::Following
                && !came_for_it
                && tournament.lapsed().is_none();
            match &table {
                // An absent entrant's table comes from the records when they return. If they were
                // waiting for it, it counts as sent, so that their client's old wish starts no game.
                Some(_) if !is_connected && is_following => {
                    self.world.record(Record::TableSent(key))
                }
                _ if !is_connected => {}
                Some(table) if is_waiting || came_for_it => {
                    self.players.set_table(player, Some(table.clone()));
                    self.slow_steps.push_back(Step::FindGame(player));
                }
                Some(table) => self.show_past_table(player, table),
                None => {
                    self.world.notify(player, Notice::Cancelled(room.clone()));
                    if is_waiting && came_for_it {
                        // A room holds only two, so the class cannot be sent there.
                        self.wait_apart(player, Place::AtCancelled);
                    } else if is_waiting {
                        self.steps.push_back(Step::FindGame(player));
                    }
                }
            }
        }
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
            self.players.set_table(player, Some(table));
        } else {
            self.show_past_table(player, &table);
        }
    }

    pub(crate) fn show_past_table(&mut self, player: PlayerId, table: &FinalTable) {
        let (room, standings) = (table.room.clone(), table.standings.clone());
        self.world.send(player, ServerMessage::PastTable { room, standings });
        self.players.set_table(player, None);
        self.world.record(Record::TableSeen(self.players[player].key));
    }

    /// A player who moves on from a final table has seen it.
    pub(crate) fn leave_table(&mut self, player: PlayerId) {
        if self.players[player].place == Place::AtTable {
            self.players.set_table(player, None);
            self.world.record(Record::TableSeen(self.players[player].key));
        }
    }
}
