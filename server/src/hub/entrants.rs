//! The visit of a tournament's entrant: entering, being called to play, and the final table.

use std::sync::Arc;

use tracing::info;
use ttt_protocol::screen::place;
use ttt_protocol::{Name, Opponent, ServerMessage};

use super::deadlines::TournamentTimer;
use super::dismissal::Dismissal;
use super::event::{Arrival, PlayerId, Time};
use super::instructions::room_flag;
use super::players::Place;
use super::tournament::format::Outlook;
use super::{Hub, Step};
use crate::journal::{FinalTable, Phase, Record, TournamentId};

impl Hub {
    /// A client that dials again by itself repeats its old request, which is no new wish.
    pub(super) fn update_entry(&mut self, id: PlayerId, on_purpose: bool, changed_request: bool) {
        let (player, until) = (&self.players[id], self.now() + self.settings.grace);
        self.tournaments.change_for(id, |tournament, entry| {
            let wants_other_game =
                changed_request && !player.asks_for_room(&tournament.record().word);
            if on_purpose {
                tournament.note_choice(entry, wants_other_game.then_some(until));
            }
            tournament.note_connection(entry, player, &mut self.out);
        });
        // A refusal comes again when the player needs a game, and is told then.
        if on_purpose && (changed_request || self.tournaments.of(id).is_none()) {
            let _ = self.enter_asked_tournament(id);
        }
        if self.is_called_by_tournament(id) {
            self.call_entrant(id);
        } else if on_purpose {
            self.mention_tournament(id);
        }
    }

    /// Someone who waits for any opponent must learn that the others are in a tournament.
    fn mention_tournament(&mut self, player: PlayerId) {
        let open = self.tournaments.iter().rfind(|it| it.takes_entrants());
        if let Some(tournament) = open.filter(|_| self.players[player].queue_board().is_some()) {
            let room = &tournament.record().word;
            let state =
                if tournament.record().phase == Phase::Open { "is open" } else { "is under way" };
            let advice = format!("To play in it, join with that room: {}.", room_flag(room));
            self.out.notify(player, &format!("The tournament {room} {state}. {advice}"));
        }
    }

    pub(super) fn is_called_by_tournament(&self, player: PlayerId) -> bool {
        let entered = self.tournaments.of(player);
        entered
            .is_some_and(|(it, entry)| it.comes_next_for(entry, &self.players[player], self.now()))
    }

    pub(super) fn enter_asked_tournament(&mut self, player: PlayerId) -> Result<(), Dismissal> {
        let asked = &self.players[player].request;
        let Some(tournament) = asked.room().and_then(|word| self.tournaments.named(word)) else {
            return Ok(());
        };
        let (id, shape) = (tournament.record().id, tournament.record().shape);
        if self.tournaments.of(player).is_some_and(|(entered, _)| entered.record().id == id) {
            return Ok(());
        }
        tournament.may_enter(&self.players[player])?;
        let asks_for_another_board = asked.shape.is_some_and(|it| it != shape);
        if asks_for_another_board || asked.mark.is_some() || asked.first.is_some() {
            let sentence = "Your options could not be followed: the tournament sets its own.";
            self.out.notify(player, sentence);
        }
        self.enter(id, player);
        Ok(())
    }

    /// The player gives up any other entry.
    pub(super) fn enter(&mut self, id: TournamentId, player: PlayerId) {
        self.tournaments.change_for(player, |it, entry| it.give_up_entry(entry, &mut self.out));
        let last_match = self.matches.last_id();
        self.tournaments.change(id).enter(&self.players[player], last_match, &mut self.out);
    }

    /// Tells an entrant of their tournament. A game that they are in is finished first.
    pub(super) fn call_entrant(&mut self, player: PlayerId) {
        self.tournaments.change_for(player, |it, entry| it.introduce(entry, &mut self.out));
        self.time_other_game(player);
    }

    /// An entrant who sits idle in another game must not hold the tournament up.
    pub(super) fn time_other_game(&mut self, player: PlayerId) {
        let Place::Seated(id, _) = self.players[player].place else { return };
        let Some((tournament, entry)) = self.tournaments.of(player) else { return };
        let (record, live) = (tournament.record(), self.matches.change(id));
        let Some(time) = record.move_time.filter(|_| record.phase == Phase::Running) else {
            return;
        };
        if live.record().tournament != Some(record.id) && tournament.is_waiting_for(entry) {
            let (room, name) = (&record.word, &self.players[player].name);
            let why = format!(
                "The tournament {room} is waiting for {name}, so this game now has {} s for a move.",
                time.as_secs_f64()
            );
            live.shorten_move_time(time, &why, &mut self.out);
            self.steps.push_back(Step::UpdateMatch(id));
        }
    }

    /// Starts the games that can start, or ends the tournament if it is over.
    pub(super) fn continue_tournament(&mut self, id: TournamentId) {
        self.take_attendance(id);
        let tournament = self.tournaments.change(id);
        match tournament.begin_games(|| self.matches.new_id(), &mut self.out) {
            Some(games) => {
                games.into_iter().for_each(|(game, sides)| self.start_match(game, sides))
            }
            None if tournament.is_over() => self.end_tournament(id),
            None => self.tournaments.note_up_to_date(id),
        }
    }

    /// While a tournament waits for its entrants, so do its games.
    fn take_attendance(&mut self, id: TournamentId) {
        let tournament = self.tournaments.change(id);
        let was_waiting = tournament.is_waiting();
        if !tournament.take_attendance(&mut self.out) {
            return;
        }
        let waits = tournament.is_waiting();
        let room = &tournament.record().word;
        let news = if waits {
            format!("Most of {room} is away, so it waits for them, and nobody forfeits.")
        } else {
            format!("The tournament {room} goes on, so absence counts again.")
        };
        for match_id in tournament.live_matches() {
            let live = self.matches.change(match_id);
            live.set_tournament_waits(waits);
            if live.people().any(|(_, player)| !self.out.is_reachable(player)) {
                let players: Vec<PlayerId> = live.people().map(|(_, player)| player).collect();
                self.update_match(match_id);
                if waits != was_waiting {
                    players.into_iter().for_each(|player| self.out.notify(player, &news));
                }
            }
        }
    }

    pub(super) fn fire_tournament_timer(&mut self, id: TournamentId, timer: TournamentTimer) {
        // A tournament's timers are left running when it ends.
        if self.tournaments.get(id).is_none() {
            return;
        }
        for player in self.tournaments.change(id).fire(timer, &mut self.out) {
            if timer == TournamentTimer::Names {
                self.slow_steps.push_back(Step::TellNames(player));
                continue;
            }
            self.players.note_possible_departure(player);
            // Nobody will come to the queue while the whole room plays in an arena.
            let waiting = &self.players[player];
            let waits_in_vain = waiting.place == Place::InQueue
                && waiting.request.opponent == Opponent::Human
                && self.now() >= waiting.place_since + self.settings.fill_after;
            self.tournaments.change_for(player, |tournament, entry| {
                if waits_in_vain && tournament.outlook(entry) == Outlook::MayPlay {
                    tournament.note_choice(entry, None);
                }
            });
            if self.is_called_by_tournament(player) {
                self.steps.push_back(Step::FindGame(player));
            }
        }
    }

    /// Finishes a tournament, or cancels one that has not started.
    pub(super) fn end_tournament(&mut self, id: TournamentId) {
        let Some(tournament) = self.tournaments.take(id) else { return };
        let room = &tournament.record().word;
        let table = tournament.end(&mut self.out).map(Arc::new);
        info!(room = room.as_str(), cancelled = table.is_none(), "tournament ended");
        if let Some(table) = &table {
            self.recent.note_table(table, Time::ZERO, self.now());
            self.audience.show_table(table, &mut self.out);
        }
        for player in tournament.players() {
            self.players.note_possible_departure(player);
            // An absent entrant's table comes from the journal when they return.
            if !self.out.is_connected(player) {
                continue;
            }
            let is_waiting = self.players[player].place == Place::InTournament;
            if let Some(table) =
                table.clone().filter(|_| is_waiting || self.players[player].asks_for_room(room))
            {
                self.players.set_owed_table(player, Some(table));
                self.slow_steps.push_back(Step::FindGame(player));
                continue;
            }
            // The others stay where they are. A client forgets its tournament at a welcome.
            if tournament.entry_of(player).is_some_and(|entry| tournament.is_introduced(entry)) {
                let name = self.players[player].name.clone();
                self.out.send(player, ServerMessage::Welcome { name });
            }
            match &table {
                Some(table) => self.show_past_table(player, table),
                None => self.out.notify(player, &format!("The tournament {room} is cancelled.")),
            }
            if is_waiting && self.players[player].asks_for_room(room) {
                self.wait_for_reopening(player, room);
            } else if is_waiting {
                self.steps.push_back(Step::FindGame(player));
            }
        }
    }

    /// A room holds only two, so a cancelled tournament's class cannot be sent there.
    pub(super) fn wait_for_reopening(&mut self, player: PlayerId, room: &Name) {
        self.leave_casual_play(player, false);
        self.players.move_to(player, Place::AtCancelled, &self.out);
        let advice = "to play others, leave and join again with no room";
        self.out.tell_waiting(player, &format!("{room} to be opened again ({advice})"));
    }

    /// A player who is still there for a finished tournament gets its table as the end of their
    /// visit. One who has moved on is only shown it.
    pub(super) fn look_for_missed_table(&mut self, player: PlayerId, arrival: &Arrival) {
        let Some(table) = arrival.past.table.clone() else { return };
        let (was_sent, asks_for_it) =
            (arrival.past.table_was_sent, self.players[player].asks_for_room(&table.room));
        let was_playing_in_it =
            arrival.past.ended.as_ref().is_some_and(|it| it.tournament == Some(table.id));
        let never_left = was_playing_in_it || (arrival.redial && (asks_for_it || was_sent));
        let came_for_it = asks_for_it && !was_sent && self.tournaments.named(&table.room).is_none();
        if never_left || came_for_it {
            self.players.set_owed_table(player, Some(table));
        } else {
            self.show_past_table(player, &table);
        }
    }

    /// Tells whether the table has ended the visit. It does not for an entrant of a new tournament.
    pub(super) fn send_owed_table(&mut self, player: PlayerId) -> bool {
        self.note_table_seen(player);
        let Some(table) = self.players[player].owed_table.clone() else { return false };
        self.players.set_owed_table(player, None);
        if self.tournaments.of(player).is_some() {
            self.show_past_table(player, &table);
            return false;
        }
        self.leave_casual_play(player, false);
        self.players.move_to(player, Place::AtTable, &self.out);
        self.out.record(Record::TableSent(self.players[player].key));
        let (room, standings) = (table.room.clone(), table.standings.clone());
        self.out.send(player, ServerMessage::Table { room, standings });
        true
    }

    fn show_past_table(&mut self, player: PlayerId, table: &FinalTable) {
        let (room, standings) = (table.room.clone(), table.standings.clone());
        let name = self.players[player].name.folded();
        // Released clients skip the table, but print the notice.
        if let Some(line) = standings.iter().find(|line| line.name.folded() == name) {
            let rank = place(line.rank, standings.len() as u32);
            self.out.notify(player, &format!("In the tournament {room} your rank was {rank}."));
        }
        self.out.send(player, ServerMessage::PastTable { room, standings });
        self.players.set_owed_table(player, None);
        self.out.record(Record::TableSeen(self.players[player].key));
    }

    /// A player who moves on from a final table has seen it.
    pub(super) fn note_table_seen(&mut self, id: PlayerId) {
        let player = &self.players[id];
        if player.place == Place::AtTable && player.owed_table.is_none() {
            self.out.record(Record::TableSeen(player.key));
        }
    }
}
