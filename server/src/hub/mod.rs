//! The hub decides everything, and does no input or output. Events and the time go in. Messages
//! and records come out. It reads no clock and draws only seeded numbers, so a whole lab can be
//! replayed from a seed.
//!
//! Each part owns its state, and no part changes another. This file connects them. It follows a
//! player's visit: joining, finding a game, playing it, and leaving. `casual`, `entrants` and
//! `watchers` follow the other visits.

mod audience;
mod casual;
mod deadlines;
pub(crate) mod dismissal;
mod entrants;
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
mod thinking;
pub(crate) mod tournament;
pub(crate) mod view;
mod watchers;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use tracing::info;
use ttt_protocol::{ClientMessage, Mark, Reason, ServerMessage};

use self::audience::Audience;
use self::deadlines::Timer;
use self::dismissal::Dismissal;
use self::event::{Arrival, ConnId, Event, Failure, PlayerId, Time};
use self::lobby::{Lobby, Pairing};
use self::matches::{Match, Matches, Sides};
use self::output::{Output, PAUSE_BETWEEN_BATCHES};
use self::players::{Place, Players};
use self::recent::Recent;
use self::refusal::Refusal;
use self::series::AllSeries;
use self::settings::Settings;
use self::tournament::Tournaments;
use crate::journal::{MatchId, MatchRecord, Phase, Record, SentAway};

const SLOW_STEPS_A_BATCH: usize = 25;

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
    /// These send long messages to a whole tournament, so they are taken a few at a time.
    slow_steps: VecDeque<Step>,
}

/// Work that an event leaves to be done. One thing often leads to the next: a move ends a game, and
/// that starts another. A queue finishes each before the next begins. Each step
/// first checks that it is still needed.
enum Step {
    /// A player needs their next game, or a wait.
    FindGame(PlayerId),
    /// A match has begun or changed, and may be over.
    UpdateMatch(MatchId),
    /// An entrant is told who has entered.
    TellNames(PlayerId),
}

impl Hub {
    /// The way into the hub for all but the instructor, who has `instruct`.
    ///
    /// The time is an argument, not read from a clock. So a test can play an hour in a
    /// millisecond, and a move counts from when it arrived, however busy the server is.
    pub(crate) fn handle(&mut self, now: Time, event: Event) {
        if matches!(event, Event::Stalled) {
            self.out.timers.restart(now);
        }
        // A move that came too late must find its game already lost.
        self.fire_timers(now);
        match event {
            Event::Joined(conn, arrival) => self.join(conn, *arrival),
            Event::WatcherJoined(conn, watcher) => self.admit_watcher(conn, *watcher),
            Event::Received(conn, message) => match self.players.on_connection(conn) {
                Some(player) => self.handle_player_message(player, message),
                None => self.handle_watcher_message(conn, &message),
            },
            Event::Closed(conn) => match self.players.on_connection(conn) {
                Some(player) => self.lose_link(player),
                None => drop(self.audience.remove(conn)),
            },
            Event::Quiet(conn, silence) => {
                if let Some(player) = self.players.on_connection(conn) {
                    self.note_quiet_link(player, silence);
                }
            }
            Event::Heard(conn) => {
                if let Some(player) = self.players.on_connection(conn) {
                    self.change_reach(player, Output::note_heard);
                }
            }
            Event::Failed(failure) => self.recent.note_failure(*failure, self.now()),
            Event::Stalled => {
                self.matches.restart_turns();
                let live = self.matches.iter().map(|live| live.record().id);
                self.steps.extend(live.map(Step::UpdateMatch));
            }
            Event::Tick => {}
        }
        self.follow_up();
    }

    /// The driver calls this once it has sent the hub's messages. The hub's own time stays behind,
    /// because events that arrived during the commit are still to come.
    pub(crate) fn note_sent(&mut self, at: Time) {
        self.matches.note_sent(at, &mut self.out);
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        self.out.timers.next()
    }

    fn now(&self) -> Time {
        self.out.timers.now()
    }

    /// Lets time pass, and acts on each timer at its own moment.
    fn fire_timers(&mut self, now: Time) {
        while let Some(timer) = self.out.timers.advance(now) {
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
            Timer::Seat(id, absent) => self.end_by_absence(id, Some(absent.other())),
            Timer::Deserted(id) => self.end_by_absence(id, None),
            Timer::Move(id) => {
                self.matches.change(id).run_out_of_time(&self.out);
                self.update_match(id);
            }
            Timer::Result(player) => self.free_place(player),
            Timer::Offer(player) => self.find_game(player),
            Timer::NextMatch(id) => self.audience.show_next_match(id, &self.matches, &mut self.out),
            Timer::Watchers => self.audience.send_batch(&mut self.out),
            Timer::Tournament(id, timer) => self.fire_tournament_timer(id, timer),
            // The next call of `follow_up` does the work.
            Timer::SlowSteps => {}
        }
    }

    /// Tournaments pair last, so that both players of a game are free before either is paired.
    fn follow_up(&mut self) {
        self.run_steps();
        while let Some(id) = self.tournaments.first_changed() {
            self.continue_tournament(id);
            self.run_steps();
        }
        if !self.slow_steps.is_empty() && !self.out.timers.is_set(Timer::SlowSteps) {
            let count = self.slow_steps.len().min(SLOW_STEPS_A_BATCH);
            self.steps.extend(self.slow_steps.drain(..count));
            if count == SLOW_STEPS_A_BATCH {
                self.out.timers.set(Timer::SlowSteps, PAUSE_BETWEEN_BATCHES);
            }
            return self.follow_up();
        }
        // This is the only place where a player is deleted.
        self.players.remove_departed(&self.out, |player| self.tournaments.of(player).is_some());
    }

    fn run_steps(&mut self) {
        while let Some(step) = self.steps.pop_front() {
            match step {
                Step::FindGame(player) => self.find_game(player),
                Step::TellNames(player) => {
                    if let Some((tournament, entry)) = self.tournaments.of(player) {
                        tournament.tell_names(entry, &mut self.out);
                    }
                }
                Step::UpdateMatch(id) => self.update_match(id),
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
        let was_restored = self.players[player].address.is_none();
        let was_reachable = self.out.is_reachable(player);
        let old = self.players[player].request.clone();
        let changed = self.players.connect(player, conn, &arrival, &mut self.out);
        info!(name = self.players[player].name.as_str(), address = %arrival.address, "joined");
        if let Some(sent_away) = &arrival.past.sent_away {
            self.out.record(Record::Readmitted(arrival.key));
            if let Some(room) = &sent_away.tournament {
                let sentence =
                    format!("The instructor has taken you out of the tournament {room}.");
                self.out.notify(player, &sentence);
            }
        }
        self.out.timers.cancel(Timer::Result(player));
        self.lobby.leave_queue(player, &mut self.out);
        self.update_entry(player, !arrival.redial, changed);
        self.look_for_missed_table(player, &arrival);
        if let Some(ended) = &arrival.past.ended {
            self.out.send(player, ServerMessage::Match(ended.snapshot(ended.side_of(arrival.key))));
        }
        if let Place::Seated(id, side) = self.players[player].place {
            let differs = was_restored && restore::asks_for_another_game(&old, &arrival.request);
            if !arrival.redial && (changed || differs) {
                let sentence = "Your old game resumes. The next one follows your new options.";
                self.out.notify(player, sentence);
            }
            self.resume(player, id, side, was_reachable);
        } else if let Some(ended) = &arrival.past.ended
            && !self.skips_rematch_question(player, ended)
        {
            self.return_to_result(player);
        } else {
            self.play_again(player);
        }
    }

    fn resume(&mut self, player: PlayerId, id: MatchId, side: Mark, was_reachable: bool) {
        let live = self.matches.change(id);
        if was_reachable {
            // Only the connection is new, so nobody else needs to know.
            self.out.send(player, ServerMessage::Match(live.snapshot(Some(side), &self.out)));
        } else {
            live.return_to_seat(side, &mut self.out);
            self.update_match(id);
        }
    }

    // The player finds a game.

    fn find_game(&mut self, player: PlayerId) {
        if !self.out.is_connected(player) || self.players[player].is_seated() {
            return;
        }
        self.lobby.leave_queue(player, &mut self.out);
        self.series.withdraw_offer(player, &mut self.out);
        if self.send_owed_table(player) {
            return;
        }
        if !self.is_called_by_tournament(player)
            && let Err(why) = self.enter_asked_tournament(player)
        {
            return self.dismiss(player, why);
        }
        if self.is_called_by_tournament(player) {
            self.leave_casual_play(player, false);
            self.players.move_to(player, Place::InTournament, &self.out);
            self.tournaments.change_for(player, |it, entry| it.wait(entry, &mut self.out));
        } else {
            self.find_casual_game(player);
        }
    }

    fn start_match(&mut self, record: MatchRecord, players: Sides) {
        let id = record.id;
        for side in Mark::BOTH {
            if let Some(player) = players[side] {
                self.lobby.leave_queue(player, &mut self.out);
                self.end_series(player, true);
                self.players.move_to(player, Place::Seated(id, side), &self.out);
            }
        }
        self.out.record(Record::Started(Box::new(record.clone())));
        self.add_match(record, players);
        self.update_match(id);
    }

    fn add_match(&mut self, record: MatchRecord, players: Sides) {
        let tournament = self.tournaments.of_match(&record);
        let move_time = match tournament {
            Some(tournament) => tournament.move_time,
            // Nobody is timed against the AI.
            None => self.settings.move_time.filter(|_| !players.contains(&None)),
        };
        let mut new = Match::new(record, players, move_time, self.settings.grace);
        if let Some(tournament) = tournament {
            if tournament.format.counts_thinking() {
                new.store_thinking();
            }
            new.set_tournament_waits(self.tournaments.is_waiting(tournament.id));
        }
        self.matches.add(new, &mut self.out);
        players.into_iter().flatten().for_each(|player| self.time_other_game(player));
    }

    // The player plays.

    fn handle_player_message(&mut self, player: PlayerId, message: ClientMessage) {
        if let Err(refusal) = self.act_on(player, message) {
            let reason = refusal.to_string();
            self.players.change_activity(player).refusals += 1;
            info!(name = self.players[player].name.as_str(), reason, "message refused");
            self.out.send(player, ServerMessage::Refused(reason.into()));
        }
    }

    fn act_on(&mut self, player: PlayerId, message: ClientMessage) -> Result<(), Refusal> {
        match message {
            ClientMessage::Move { match_id, ply, square } => {
                let side = self.side_in(player, match_id)?;
                let live = self.matches.change(match_id);
                // A move that is sent twice, or arrives late, names a turn that is over.
                if ply != live.record().game.ply() {
                    return Err(Refusal::WrongTurn);
                }
                live.play(side, square, &mut self.out)?;
                let activity = self.players.change_activity(player);
                activity.last_move = Some(self.out.timers.now());
                activity.refusals = 0;
                self.update_match(match_id);
            }
            ClientMessage::Forfeit { match_id } => {
                let side = self.side_in(player, match_id)?;
                self.players.change_activity(player).refusals += 1;
                self.give_up(match_id, side, Reason::Forfeit);
            }
            ClientMessage::Again => self.ask_to_play_again(player)?,
            ClientMessage::Quit => self.dismiss(player, Dismissal::Quit),
            _ => return Err(Refusal::NotForPlayers),
        }
        Ok(())
    }

    fn side_in(&self, player: PlayerId, id: MatchId) -> Result<Mark, Refusal> {
        match self.players[player].place {
            Place::Seated(seated_in, side) if seated_in == id => Ok(side),
            _ => Err(Refusal::NotYourMatch(id)),
        }
    }

    /// In an arena a game that is given up at once is worth nothing, so speed cannot beat strength.
    fn give_up(&mut self, id: MatchId, side: Mark, reason: Reason) {
        let live = self.matches.change(id);
        let tournament = self.tournaments.of_match(live.record());
        live.give_up(side, reason, tournament.is_some_and(|it| it.format.time_left().is_some()));
        self.update_match(id);
    }

    fn end_by_absence(&mut self, id: MatchId, winner: Option<Mark>) {
        self.matches.change(id).end_by_absence(winner);
        self.update_match(id);
    }

    /// Shows a match as it is now, and then ends it or lets the AI move. A move, a clock and a lost
    /// link all lead here, so there is one place where a game can end.
    fn update_match(&mut self, id: MatchId) {
        let ended = self.matches.update(id, &mut self.out);
        let Some(shown) = ended.as_deref().or(self.matches.get(id)) else { return };
        shown.show(&mut self.out);
        if !self.audience.is_empty() {
            self.audience.show(shown.snapshot(None, &self.out), &mut self.out);
        }
        if let Some(ended) = ended {
            self.end_match(*ended);
        } else if self.matches.change(id).play_ai(&mut self.rng, &mut self.out) {
            self.update_match(id);
        }
    }

    // The game ends, and the player may play again.

    fn end_match(&mut self, ended: Match) {
        let are_both_around = ended.record().ending.is_some_and(|end| end.reason != Reason::Absent);
        let (record, players, thinking) = ended.into_parts();
        let record = Arc::new(record);
        let [x, o] = record.seats.each_ref().map(|seat| seat.name.as_str());
        if let Some(ending) = record.ending {
            let winner = ending.winner.map(tracing::field::display);
            info!(id = record.id, x, o, winner, reason = ?ending.reason, "match ended");
            if let Some(id) = record.tournament {
                self.tournaments.change(id).end_game(&record, thinking, &mut self.out);
            }
        }
        self.recent.note_result(record.clone());
        for player in players.into_iter().flatten() {
            self.tournaments.change_for(player, |it, entry| it.rest(entry, &mut self.out));
        }
        if self.matches.iter().len() == 0 && !self.audience.is_empty() {
            self.audience.show_next_match(record.id, &self.matches, &mut self.out);
        }
        let is_asked = |player| !self.skips_rematch_question(player, &record);
        if are_both_around && players.into_iter().flatten().all(is_asked) {
            self.series.add(record.clone(), players);
        } else {
            self.out.record(Record::Closed(record.id));
        }
        for player in players.into_iter().flatten() {
            self.players.change_activity(player).games += 1;
            self.players.move_to(player, Place::AtResult, &self.out);
            if !self.out.is_connected(player) {
                self.hold_place_at_result(player);
            } else if self.skips_rematch_question(player, &record) {
                self.steps.push_back(Step::FindGame(player));
            }
        }
    }

    // The player leaves.

    /// When Wi-Fi drops, a link goes quiet long before it is given up.
    fn note_quiet_link(&mut self, player: PlayerId, silence: Duration) {
        if let Place::Seated(id, side) = self.players[player].place {
            let since = self.now().saturating_sub(silence);
            self.matches.change(id).note_silence(side, since);
        }
        self.change_reach(player, Output::note_quiet);
    }

    /// Notes that a link has gone quiet or works again, which may stop or start some clocks.
    fn change_reach(&mut self, player: PlayerId, note: fn(&mut Output, PlayerId)) {
        self.tournaments.note_change_for(player);
        let Place::Seated(id, _) = self.players[player].place else {
            return note(&mut self.out, player);
        };
        let now = self.now();
        let live = self.matches.change(id);
        let clock_counted = live.move_clock_counts(&self.out);
        note(&mut self.out, player);
        live.update_clocks(now, &mut self.out);
        // Only the move's clock shows on a screen.
        if live.move_clock_counts(&self.out) != clock_counted {
            self.update_match(id);
        }
    }

    /// The link has dropped, but the player has not quit, so their place is held.
    fn lose_link(&mut self, player: PlayerId) {
        self.players.disconnect(player, &mut self.out);
        info!(name = self.players[player].name.as_str(), "disconnected");
        self.tournaments.change_for(player, |it, entry| it.note_absence(entry, &mut self.out));
        if let Place::Seated(id, side) = self.players[player].place {
            self.matches.change(id).hold_seat(side, &mut self.out);
            return self.update_match(id);
        }
        self.lobby.leave_queue(player, &mut self.out);
        self.series.withdraw_offer(player, &mut self.out);
        self.hold_place_at_result(player);
    }

    fn hold_place_at_result(&mut self, player: PlayerId) {
        if self.series.of(player).is_some() {
            self.players.move_to(player, Place::AtResult, &self.out);
            self.out.timers.set(Timer::Result(player), self.settings.grace);
        } else {
            self.free_place(player);
        }
    }

    fn free_place(&mut self, player: PlayerId) {
        self.leave_casual_play(player, true);
        self.players.move_to(player, Place::Nowhere, &self.out);
    }

    fn leave_casual_play(&mut self, player: PlayerId, tell_opponent: bool) {
        self.lobby.leave_queue(player, &mut self.out);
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
        if was_refused && let Some(address) = self.players[player].address {
            let failure = Failure { address, name: Some(name.clone()), reason: why.to_string() };
            self.recent.note_failure(failure, self.now());
        } else {
            info!(name = name.as_str(), kicked = is_sent_away, "left");
        }
        self.note_table_seen(player);
        if let Place::Seated(id, side) = self.players[player].place {
            self.give_up(id, side, if has_quit { Reason::Resigned } else { Reason::Forfeit });
            // The result has told the opponent already.
            self.end_series(player, false);
        }
        if matches!(why, Dismissal::Banned | Dismissal::Removed(_)) {
            self.recent.hide_results_of(&name);
        }
        let entry_is_open =
            self.tournaments.of(player).is_some_and(|(it, _)| it.record().phase == Phase::Open);
        if is_sent_away || entry_is_open {
            self.tournaments.change_for(player, |it, entry| it.give_up_entry(entry, &mut self.out));
        }
        if is_sent_away {
            let tournament = match &why {
                Dismissal::Removed(room) => Some(room.clone()),
                _ => None,
            };
            self.out.record(Record::SentAway(self.players[player].key, SentAway { tournament }));
        }
        self.tournaments.change_for(player, |it, entry| it.note_absence(entry, &mut self.out));
        if let Some(conn) = self.players.disconnect(player, &mut self.out) {
            self.out.say_goodbye(conn, why);
        }
        self.free_place(player);
    }
}
