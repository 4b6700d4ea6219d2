//! The hub decides everything, and does no input or output. Events and the time go in. Messages
//! and records come out. It reads no clock and draws only seeded numbers, so a whole lab can be
//! replayed from a seed.
//!
//! Each part owns its state, and no part calls another. This file connects them. It follows a
//! player's visit: joining, finding a game, playing it, playing again, and leaving.

mod audience;
mod deadlines;
pub(crate) mod dismissal;
pub(crate) mod event;
pub(crate) mod instructions;
mod lobby;
mod matches;
pub(crate) mod output;
mod players;
mod recent;
pub(crate) mod refusal;
pub(crate) mod restore;
mod series;
pub(crate) mod settings;
mod terms;
#[cfg(all(test, feature = "standalone"))]
mod tests;
pub(crate) mod tournament;
pub(crate) mod view;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use tracing::info;
use ttt_protocol::{ClientMessage, Mark, Name, Opponent, Reason, ServerMessage, Snapshot, Square};

use self::audience::{Audience, Watching};
use self::deadlines::Timer;
use self::dismissal::Dismissal;
use self::event::{Arrival, ConnId, Event, Failure, PlayerId, Time, Watcher};
use self::lobby::{Lobby, Pairing};
use self::matches::{Match, Matches, Presence};
use self::output::Output;
use self::players::{Place, Player, Players};
use self::recent::Recent;
use self::refusal::Refusal;
use self::series::AllSeries;
use self::settings::Settings;
use self::tournament::{EntryState, TournamentStep, Tournaments};
use crate::journal::{FinalTable, MatchId, MatchRecord, Phase, Record};

pub(crate) struct Hub {
    pub out: Output,
    settings: Settings,
    rng: ChaCha8Rng,
    players: Players,
    lobby: Lobby,
    matches: Matches,
    series: AllSeries,
    tournaments: Tournaments,
    audience: Audience,
    recent: Recent,
    steps: VecDeque<Step>,
}

/// Work that an event leaves to be done. Each step first checks that it is still needed.
enum Step {
    /// A player needs their next game, or a wait.
    FindGame(PlayerId),
    /// A match has begun or changed, and may be over.
    UpdateMatch(MatchId),
    /// An absent player's place is held no longer.
    FreePlace(PlayerId),
    Dismiss(PlayerId, Dismissal),
}

impl Hub {
    /// The only way to change the hub.
    pub(crate) fn handle(&mut self, now: Time, event: Event) {
        if matches!(event, Event::Stalled) {
            self.out.deadlines.restart(now);
        }
        self.fire_timers(now);
        self.dispatch(event);
        self.follow_up();
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        self.out.deadlines.next()
    }

    fn now(&self) -> Time {
        self.out.deadlines.now()
    }

    /// Lets time pass, and acts on each timer at its own moment.
    fn fire_timers(&mut self, now: Time) {
        while let Some(timer) = self.out.deadlines.advance(now) {
            self.fire(timer);
            self.run_steps();
            // All who become free at one moment must be free before any of them is paired.
            if self.next_deadline() != Some(self.now()) {
                self.follow_up();
            }
        }
    }

    fn fire(&mut self, timer: Timer) {
        match timer {
            Timer::Fill(player) => self.start_casual_game(Pairing { host: player, guest: None }),
            Timer::Seat(id, side) => self.set_presence(id, side, Presence::Gone),
            Timer::Move(id) => {
                self.matches.run_out_of_time(id);
                self.steps.push_back(Step::UpdateMatch(id));
            }
            Timer::Result(player) => self.free_place(player),
            Timer::Offer(player) => self.find_game(player),
            Timer::NextMatch(id) => self.show_watchers_next_match(id),
            Timer::Watchers => self.audience.send_batch(&mut self.out),
            Timer::Tournament(id, timer) => {
                for player in self.tournaments.fire(id, timer, &mut self.out) {
                    self.players.note_possible_departure(player);
                    if self.tournaments.has_next_game_for(player, self.now()) {
                        self.steps.push_back(Step::FindGame(player));
                    }
                }
            }
        }
    }

    fn dispatch(&mut self, event: Event) {
        match event {
            Event::Joined(conn, arrival) => self.join(conn, *arrival),
            Event::WatcherJoined(conn, watcher) => self.admit_watcher(conn, *watcher),
            Event::Received(conn, message) => match self.players.on_connection(conn) {
                Some(player) => self.handle_player_message(player, message),
                None => self.handle_watcher_message(conn, &message),
            },
            Event::Closed(conn) => match self.players.on_connection(conn) {
                Some(player) => self.lose_link(player),
                None => {
                    self.audience.remove(conn);
                }
            },
            Event::Failed(failure) => self.recent.note_failure(*failure, self.now()),
            Event::Instructed(instruction) => {
                self.out.outcome = Some(self.run_instruction(*instruction))
            }
            Event::Stalled => {
                self.steps
                    .extend(self.matches.iter().map(|live| Step::UpdateMatch(live.record.id)));
            }
            Event::Tick => {}
        }
    }

    /// Tournaments pair last, so that both players of a game are free before either is paired.
    fn follow_up(&mut self) {
        self.run_steps();
        while let Some(next) = self.tournaments.next(|| self.matches.new_id(), &mut self.out) {
            match next {
                TournamentStep::Play(record, players) => self.start_match(*record, players),
                TournamentStep::Finish(table, players) => self.finish_tournament(table, players),
            }
            self.run_steps();
        }
        // This is the only place where a player is deleted.
        self.players.remove_departed(&self.out, |player| self.tournaments.of(player).is_some());
    }

    fn run_steps(&mut self) {
        while let Some(step) = self.steps.pop_front() {
            match step {
                Step::FindGame(player) => self.find_game(player),
                Step::UpdateMatch(id) => self.update_match(id),
                Step::FreePlace(player) => self.free_place(player),
                Step::Dismiss(player, why) => self.dismiss(player, why),
            }
        }
    }

    // A player joins, or comes back.

    fn join(&mut self, conn: ConnId, arrival: Arrival) {
        let player = match self.players.admit(&arrival, &self.settings) {
            Ok(player) => player,
            Err(why) => {
                let address = arrival.address;
                let name = Some(arrival.name);
                let failure = Failure { address, name, reason: why.to_string() };
                self.recent.note_failure(failure, self.now());
                return self.out.say_goodbye(conn, why);
            }
        };
        // After a restart the old request is known only from the match that it led to.
        let was_restored = self.players[player].address().is_none();
        let old = self.players[player].request().clone();
        let changed = self.players.connect(player, conn, &arrival, &mut self.out);
        info!(name = self.players[player].name.as_str(), address = %arrival.address, "joined");
        self.out.deadlines.cancel(Timer::Result(player));
        self.lobby.stop_waiting(player, &mut self.out);
        self.update_entry(player, !arrival.redial, changed);
        self.look_for_missed_table(player, &arrival);
        if let Some(ended) = &arrival.past.ended {
            self.out.send(player, ServerMessage::Match(ended.snapshot(ended.side_of(arrival.key))));
        }
        if let Place::Seated(id, side) = self.players[player].place() {
            let differs = was_restored && restore::asks_for_another_game(&old, &arrival.request);
            self.resume(player, id, side, !arrival.redial && (changed || differs));
        } else if let Some(ended) = &arrival.past.ended
            && !self.skips_rematch_question(player, ended)
        {
            self.return_to_result(player);
        } else {
            self.play_again(player);
        }
    }

    fn update_entry(&mut self, player: PlayerId, on_purpose: bool, changed_request: bool) {
        if on_purpose && let Some((tournament, _)) = self.tournaments.of(player) {
            let asks_for_it = self.players[player].asks_for_room(&tournament.record.word);
            self.tournaments.note_fresh_join(player, changed_request && !asks_for_it, self.now());
        }
        self.tournaments.note_connection(player, &self.players[player], &mut self.out);
        // A refusal comes again when the player needs a game, and is told then.
        let is_new_wish = on_purpose && (changed_request || self.tournaments.of(player).is_none());
        if is_new_wish {
            let _ = self.enter_asked_tournament(player);
        }
        if self.tournaments.has_next_game_for(player, self.now()) {
            self.tournaments.introduce(player, &mut self.out);
        }
    }

    /// A player who is still there for a finished tournament gets its table as the end of their
    /// visit. One who has moved on is only shown it.
    fn look_for_missed_table(&mut self, player: PlayerId, arrival: &Arrival) {
        let Some(table) = arrival.past.table.clone() else { return };
        let last_game = arrival.past.ended.as_ref();
        let never_left =
            arrival.redial || last_game.is_some_and(|it| it.tournament == Some(table.id));
        let came_for_it = !arrival.past.table_was_sent
            && self.players[player].asks_for_room(&table.room)
            && self.tournaments.named(&table.room).is_none();
        if never_left || came_for_it || self.players[player].is_seated() {
            self.players[player].unsent_table = Some(table);
        } else {
            self.show_past_table(player, &table);
        }
    }

    fn resume(&mut self, player: PlayerId, id: MatchId, side: Mark, has_new_options: bool) {
        if has_new_options {
            let sentence = "Your old game resumes. The next one follows your new options.";
            self.out.notify(player, sentence);
        }
        match self.matches.get(id) {
            // Only the connection is new, so nobody else needs to know.
            Some(live) if live.presence[side] == Presence::Here => {
                self.out.send(player, ServerMessage::Match(live.snapshot(Some(side), &self.out)));
            }
            _ => self.set_presence(id, side, Presence::Here),
        }
    }

    fn return_to_result(&mut self, player: PlayerId) {
        self.players.move_to(player, Place::AtResult, &self.out);
        self.series.withdraw_offer(player, &mut self.out);
        if let Some(series) = self.series.of(player) {
            series.show_offer(player, &mut self.out);
        }
    }

    // The player finds a game.

    fn find_game(&mut self, player: PlayerId) {
        if !self.out.is_connected(player) || self.players[player].is_seated() {
            return;
        }
        self.lobby.stop_waiting(player, &mut self.out);
        self.series.withdraw_offer(player, &mut self.out);
        self.note_table_seen(player);
        if let Some(table) = self.players[player].unsent_table.take() {
            if self.tournaments.of(player).is_none() {
                return self.end_visit_with_table(player, &table);
            }
            self.show_past_table(player, &table);
        }
        if !self.tournaments.has_next_game_for(player, self.now())
            && let Err(why) = self.enter_asked_tournament(player)
        {
            return self.dismiss(player, why);
        }
        if self.tournaments.has_next_game_for(player, self.now()) {
            self.leave_casual_play(player, false);
            self.players.move_to(player, Place::InTournament, &self.out);
            self.tournaments.wait(player, &mut self.out);
        } else {
            self.find_casual_game(player);
        }
    }

    fn enter_asked_tournament(&mut self, player: PlayerId) -> Result<(), Dismissal> {
        let asked = self.players[player].request();
        let Some(tournament) = asked.room().and_then(|word| self.tournaments.named(word)) else {
            return Ok(());
        };
        let id = tournament.record.id;
        let shape = tournament.record.shape;
        if self.tournaments.of(player).is_some_and(|(entered, _)| entered.record.id == id) {
            return Ok(());
        }
        self.tournaments.may_enter(id, &self.players[player].name)?;
        if asked.shape.is_some_and(|it| it != shape)
            || asked.mark.is_some()
            || asked.first.is_some()
        {
            self.out
                .notify(player, "Your options could not be followed: the tournament sets its own.");
        }
        let last_match = self.matches.last_id();
        self.tournaments.enter(id, player, &self.players[player], last_match, &mut self.out);
        Ok(())
    }

    fn find_casual_game(&mut self, player: PlayerId) {
        let request = self.players[player].request().clone();
        if request.room().is_none() {
            self.lobby.leave_room(player);
        }
        let (place, found) = match &request.opponent {
            Opponent::Ai => (Place::Nowhere, Ok(Some(Pairing { host: player, guest: None }))),
            Opponent::Room(word) => {
                (Place::InRoom, self.lobby.wait_in_room(player, word, &mut self.out))
            }
            Opponent::Anyone | Opponent::Human => {
                let takes_ai = request.opponent == Opponent::Anyone;
                let fill_after = takes_ai.then_some(self.settings.fill_after);
                let pairing =
                    self.lobby.join_queue(player, request.shape(), fill_after, &mut self.out);
                (Place::InQueue, Ok(pairing))
            }
        };
        self.players.move_to(player, place, &self.out);
        match found {
            Ok(Some(pairing)) => self.start_casual_game(pairing),
            Ok(None) => {}
            Err(why) => self.dismiss(player, why),
        }
    }

    fn start_casual_game(&mut self, pairing: Pairing) {
        let host = &self.players[pairing.host];
        let guest = pairing.guest.map(|guest| &self.players[guest]);
        let last = self.series.of(pairing.host).map(|series| &*series.last);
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
            let has_new_options = std::mem::take(&mut self.players[player].request_is_new);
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

    fn start_match(&mut self, record: MatchRecord, players: [Option<PlayerId>; 2]) {
        let id = record.id;
        for side in Mark::BOTH {
            if let Some(player) = players[side] {
                self.lobby.stop_waiting(player, &mut self.out);
                self.end_series(player, true);
                self.players.move_to(player, Place::Seated(id, side), &self.out);
            }
        }
        self.out.records.push(Record::Started(Box::new(record.clone())));
        let move_time = self.move_time(&record);
        self.matches.add(record, players, move_time, &mut self.out);
        self.update_match(id);
    }

    /// Nobody is timed against the AI.
    fn move_time(&self, record: &MatchRecord) -> Option<Duration> {
        match record.tournament {
            Some(id) => self.tournaments.get(id)?.record.move_time,
            None if record.seats.iter().any(|seat| seat.key.is_none()) => None,
            None => self.settings.move_time,
        }
    }

    // The player plays.

    fn handle_player_message(&mut self, player: PlayerId, message: ClientMessage) {
        let outcome = match message {
            ClientMessage::Move { match_id, ply, square } => {
                self.play(player, match_id, ply, square)
            }
            ClientMessage::Forfeit { match_id } => self.forfeit(player, match_id),
            ClientMessage::Again => self.ask_to_play_again(player),
            ClientMessage::Quit => return self.dismiss(player, Dismissal::Quit),
            _ => Err(Refusal::NotForPlayers),
        };
        if let Err(refusal) = outcome {
            let reason = refusal.to_string();
            self.players[player].refusals += 1;
            info!(name = self.players[player].name.as_str(), reason, "message refused");
            self.out.send(player, ServerMessage::Refused(reason.into()));
        }
    }

    fn side_in(&self, player: PlayerId, id: MatchId) -> Result<Mark, Refusal> {
        match self.players[player].place() {
            Place::Seated(seated_in, side) if seated_in == id => Ok(side),
            _ => Err(Refusal::NotYourMatch(id)),
        }
    }

    fn play(
        &mut self,
        player: PlayerId,
        id: MatchId,
        ply: u8,
        square: Square,
    ) -> Result<(), Refusal> {
        let side = self.side_in(player, id)?;
        self.matches.play(id, side, ply, square, &mut self.out)?;
        let now = self.now();
        let player = &mut self.players[player];
        player.last_move = Some(now);
        player.refusals = 0;
        self.steps.push_back(Step::UpdateMatch(id));
        Ok(())
    }

    fn forfeit(&mut self, player: PlayerId, id: MatchId) -> Result<(), Refusal> {
        let side = self.side_in(player, id)?;
        self.players[player].refusals += 1;
        self.give_up(id, side, Reason::Forfeit);
        Ok(())
    }

    /// In an arena a game that is given up at once is worth nothing, so speed cannot beat strength.
    fn give_up(&mut self, id: MatchId, side: Mark, reason: Reason) {
        let tournament = self.matches.get(id).and_then(|live| live.record.tournament);
        let in_arena =
            tournament.and_then(|id| self.tournaments.get(id)).is_some_and(|it| it.is_arena());
        self.matches.give_up(id, side, reason, in_arena);
        self.update_match(id);
    }

    fn set_presence(&mut self, id: MatchId, side: Mark, presence: Presence) {
        self.matches.set_presence(id, side, presence, &mut self.out);
        self.steps.push_back(Step::UpdateMatch(id));
    }

    /// Shows a match as it is now, and then ends it or lets the AI move.
    fn update_match(&mut self, id: MatchId) {
        let ended = self.matches.take_if_over(id, &mut self.out);
        let Some(shown) = ended.as_deref().or(self.matches.get(id)) else { return };
        shown.show(&mut self.out);
        if !self.audience.is_empty() {
            self.audience.show(shown.snapshot(None, &self.out), &mut self.out);
        }
        if let Some(ended) = ended {
            self.end_match(*ended);
        } else if self.matches.play_ai(id, &mut self.rng, &mut self.out) {
            self.update_match(id);
        }
    }

    // The game ends, and the player may play again.

    fn end_match(&mut self, ended: Match) {
        let people = ended.people();
        let players = ended.players;
        let presence = ended.presence;
        let record = Arc::new(ended.record);
        let [x, o] = record.seats.each_ref().map(|seat| seat.name.as_str());
        if let Some(ending) = record.ending {
            let winner = ending.winner.map(tracing::field::display);
            info!(id = record.id, x, o, winner, reason = ?ending.reason, "match ended");
        }
        self.recent.note_result(record.clone());
        self.tournaments.note_result(&record, players, &mut self.out);
        if self.matches.iter().len() == 0 && !self.audience.is_empty() {
            self.show_watchers_next_match(record.id);
        }
        let rematch_is_possible = !presence.contains(&Presence::Gone)
            && !players
                .into_iter()
                .flatten()
                .any(|player| self.skips_rematch_question(player, &record));
        if rematch_is_possible {
            self.series.add(record.clone(), players);
        } else {
            self.out.records.push(Record::Closed(record.id));
        }
        for (_, player) in people {
            self.players[player].games += 1;
            self.players.move_to(player, Place::AtResult, &self.out);
            if !self.out.is_connected(player) {
                self.hold_place_at_result(player);
            } else if self.skips_rematch_question(player, &record) {
                self.steps.push_back(Step::FindGame(player));
            }
        }
    }

    /// Around a tournament nobody is asked whether to play again.
    fn skips_rematch_question(&self, player: PlayerId, after: &MatchRecord) -> bool {
        after.tournament.is_some() || self.tournament_comes_next(player)
    }

    fn tournament_comes_next(&self, player: PlayerId) -> bool {
        let asked = self.players[player].request().room();
        self.players[player].unsent_table.is_some()
            || self.tournaments.has_next_game_for(player, self.now())
            || asked.is_some_and(|word| self.tournaments.named(word).is_some())
    }

    fn ask_to_play_again(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let may_ask = matches!(self.players[player].place(), Place::AtResult | Place::AtTable);
        if !may_ask || self.series.has_offered(player) {
            return Err(Refusal::AlreadyBusy);
        }
        self.play_again(player);
        Ok(())
    }

    fn play_again(&mut self, player: PlayerId) {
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
            let takes_ai = player.request().opponent == Opponent::Anyone;
            return (takes_ai && is_alone).then_some(Pairing { host: player_id, guest: None });
        };
        let opponent = &self.players[opponent_id];
        if opponent.place() != Place::AtResult {
            return None;
        }
        let Some(word) = player.request().room() else {
            let same_queue = opponent.queue_board() == Some(player.queue_board()?);
            return same_queue.then_some(Pairing { host: opponent_id, guest: Some(player_id) });
        };
        let members = self.lobby.members(word);
        let both_stay = [player_id, opponent_id].iter().all(|id| members.contains(id));
        (both_stay && opponent.asks_for_room(word))
            .then(|| Pairing { host: members[0], guest: Some(members[1]) })
    }

    /// Ends the player's series. An opponent who was waiting for them waits no more.
    fn end_series(&mut self, player: PlayerId, tell_opponent: bool) {
        let Some(series) = self.series.take(player, &mut self.out) else { return };
        let Some(opponent) = series.opponent_of(player) else { return };
        if self.players[opponent].place() != Place::AtResult {
            return;
        }
        if tell_opponent {
            let lapse = if series.offered_by.is_some() {
                " The offer of a rematch has lapsed."
            } else {
                ""
            };
            self.out.notify(opponent, &format!("{} has left.{lapse}", self.players[player].name));
        }
        if !self.out.is_connected(opponent) {
            self.steps.push_back(Step::FreePlace(opponent));
        } else if series.offered_by == Some(opponent) {
            self.steps.push_back(Step::FindGame(opponent));
        }
    }

    // A tournament ends.

    fn finish_tournament(&mut self, table: FinalTable, entrants: Vec<PlayerId>) {
        info!(room = table.room.as_str(), "tournament finished");
        self.recent.note_table(&table, self.now());
        self.audience.show_table(&table, &mut self.out);
        let table = Arc::new(table);
        for player in entrants {
            // An absent entrant's table comes from the journal when they return.
            if self.out.is_connected(player) {
                self.players[player].unsent_table = Some(table.clone());
                self.steps.push_back(Step::FindGame(player));
            }
            self.players.note_possible_departure(player);
        }
    }

    fn end_visit_with_table(&mut self, player: PlayerId, table: &FinalTable) {
        self.leave_casual_play(player, false);
        self.players.move_to(player, Place::AtTable, &self.out);
        self.out.records.push(Record::TableSent(self.players[player].key));
        let room = table.room.clone();
        let standings = table.standings.clone();
        self.out.send(player, ServerMessage::Table { room, standings });
    }

    fn show_past_table(&mut self, player: PlayerId, table: &FinalTable) {
        let room = table.room.clone();
        let standings = table.standings.clone();
        let name = self.players[player].name.folded();
        // Released clients skip the table, but print the notice.
        if let Some(line) = standings.iter().find(|line| line.name.folded() == name) {
            let sentence = format!(
                "In the tournament {room} your rank was {} of {}.",
                line.rank,
                standings.len()
            );
            self.out.notify(player, &sentence);
        }
        self.out.send(player, ServerMessage::PastTable { room, standings });
        self.players[player].unsent_table = None;
        self.out.records.push(Record::TableSeen(self.players[player].key));
    }

    /// A player who moves on from a final table has seen it.
    fn note_table_seen(&mut self, player: PlayerId) {
        let Player { key, unsent_table, .. } = &self.players[player];
        if self.players[player].place() == Place::AtTable && unsent_table.is_none() {
            self.out.records.push(Record::TableSeen(*key));
        }
    }

    // The player leaves.

    /// The link has dropped, but the player has not quit, so their place is held.
    fn lose_link(&mut self, player: PlayerId) {
        self.players.disconnect(player, &mut self.out);
        info!(name = self.players[player].name.as_str(), "disconnected");
        self.tournaments.set_state(player, EntryState::Away, &mut self.out);
        if let Place::Seated(id, side) = self.players[player].place() {
            return self.set_presence(id, side, Presence::Away);
        }
        self.lobby.stop_waiting(player, &mut self.out);
        self.series.withdraw_offer(player, &mut self.out);
        self.hold_place_at_result(player);
    }

    fn hold_place_at_result(&mut self, player: PlayerId) {
        if self.series.of(player).is_some() {
            self.players.move_to(player, Place::AtResult, &self.out);
            self.out.deadlines.set(Timer::Result(player), self.settings.grace);
        } else {
            self.free_place(player);
        }
    }

    fn free_place(&mut self, player: PlayerId) {
        self.leave_casual_play(player, true);
        self.players.move_to(player, Place::Nowhere, &self.out);
    }

    fn leave_casual_play(&mut self, player: PlayerId, tell_opponent: bool) {
        self.lobby.stop_waiting(player, &mut self.out);
        self.lobby.leave_room(player);
        self.end_series(player, tell_opponent);
    }

    /// Ends a visit, and holds nothing for the player. A live match is lost.
    fn dismiss(&mut self, player: PlayerId, why: Dismissal) {
        let has_quit = matches!(why, Dismissal::Quit);
        let name = self.players[player].name.clone();
        let is_sent_away =
            matches!(why, Dismissal::Kicked | Dismissal::Banned | Dismissal::Removed(_));
        let was_refused = !has_quit && !is_sent_away;
        if was_refused && let Some(address) = self.players[player].address() {
            let failure = Failure { address, name: Some(name.clone()), reason: why.to_string() };
            self.recent.note_failure(failure, self.now());
        } else {
            info!(name = name.as_str(), kicked = is_sent_away, "left");
        }
        self.note_table_seen(player);
        if let Place::Seated(id, side) = self.players[player].place() {
            self.give_up(id, side, if has_quit { Reason::Resigned } else { Reason::Forfeit });
            // The result has told the opponent already.
            self.end_series(player, false);
        }
        if matches!(why, Dismissal::Banned | Dismissal::Removed(_)) {
            self.recent.hide_results_of(&name);
        }
        let entry_is_open =
            self.tournaments.of(player).is_some_and(|(it, _)| it.record.phase == Phase::Open);
        if is_sent_away || entry_is_open {
            self.tournaments.give_up_entry(player, &mut self.out);
        }
        if is_sent_away {
            self.players.remember_kick(player);
        }
        self.tournaments.set_state(player, EntryState::Away, &mut self.out);
        if let Some(conn) = self.players.disconnect(player, &mut self.out) {
            self.out.say_goodbye(conn, why);
        }
        self.free_place(player);
    }

    // Others watch.

    fn admit_watcher(&mut self, conn: ConnId, watcher: Watcher) {
        // Watchers are counted apart, so that an audience cannot keep players out.
        if self.audience.len() >= self.settings.max_players {
            return self.out.say_goodbye(conn, Dismissal::ServerFull(self.settings.max_players));
        }
        info!(name = watcher.name.as_str(), address = %watcher.address, "watching");
        self.out.reply(conn, ServerMessage::Welcome { name: watcher.name.clone() });
        let first = match &watcher.follow {
            None => self.next_match_to_watch(),
            Some(name) => self.match_of(name),
        };
        self.audience.add(conn, watcher, first, &mut self.out);
    }

    fn handle_watcher_message(&mut self, conn: ConnId, message: &ClientMessage) {
        match (message, self.audience.watching(conn)) {
            // A connection that has been dismissed may still have messages on their way.
            (_, None) => {}
            (ClientMessage::Quit, _) => {
                self.audience.remove(conn);
                self.out.say_goodbye(conn, Dismissal::Quit);
            }
            (&ClientMessage::Switch { forward }, Some(&Watching::Match(id))) => {
                let next = self.matches.beside(id, forward).map(|it| it.snapshot(None, &self.out));
                if let Some(watcher) = self.audience.remove(conn) {
                    self.audience.add(conn, watcher, next, &mut self.out);
                }
            }
            _ => self
                .out
                .reply(conn, ServerMessage::Refused(Refusal::NotForWatchers.to_string().into())),
        }
    }

    fn show_watchers_next_match(&mut self, from: MatchId) {
        let next = self.next_match_to_watch();
        self.audience.show_next_match(from, next, &mut self.out);
    }

    fn match_of(&self, name: &Name) -> Option<Snapshot> {
        let player = &self.players[self.players.named(name)?];
        let Place::Seated(id, _) = player.place() else { return None };
        Some(self.matches.get(id)?.snapshot(None, &self.out))
    }

    fn next_match_to_watch(&mut self) -> Option<Snapshot> {
        let next = self.matches.beside(self.audience.last_offered, true)?;
        self.audience.last_offered = next.record.id;
        Some(next.snapshot(None, &self.out))
    }
}
