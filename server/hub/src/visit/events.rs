//! The way into the hub: events, the timers that run out before them, and the steps that follow.

use super::working::is_for_the_classroom;
use crate::clock::{PAUSE_BETWEEN_BATCHES, Timer};
use crate::event::Event;
use crate::hub::{Hub, Step};
use crate::ids::{PlayerId, Time};
use crate::outgoing::{Notice, Unasked};
use crate::players::{Place, Player};
use crate::queues::{Meeting, Pair};
use crate::tournament::shared as tournament;

const SLOW_STEPS_A_BATCH: usize = 25;

impl Hub {
    /// The way in for all but the instructor, who has [`Hub::instruct`].
    ///
    /// The time is an argument, not read from a clock. So a test can play an hour in a
    /// millisecond, and a move counts from when it arrived, however busy the server is.
    pub fn handle_event(&mut self, now: Time, event: Event) {
        // In a pause a stall has cost nobody any time.
        let restarts_clocks =
            matches!(event, Event::Stalled | Event::LinksLost) && !self.is_paused();
        // This comes first, because losing a link holds a clock, and `restart` skips those.
        if restarts_clocks {
            self.matches.stop_thinking(self.now());
            self.world.clock.restart(now);
        }
        // A move that came too late must find its game already lost.
        self.fire_timers(now);
        match event {
            Event::Joined(conn, arrival) => self.join(conn, *arrival),
            Event::WatcherJoined(conn, watcher) => self.admit_watcher(conn, *watcher),
            Event::Received(conn, message) => match self.players.on_connection(conn) {
                Some(player) if is_for_the_classroom(&message) => {
                    self.answer_student(player, message)
                }
                Some(player) => self.answer_player(player, message),
                None => self.answer_watcher(conn, &message),
            },
            Event::Closed(conn) => {
                self.audience.remove(conn);
                if let Some(player) = self.players.on_connection(conn) {
                    self.lose_link(player);
                }
            }
            Event::Quiet(conn, silence) => self.note_link(conn, Some(silence)),
            Event::Heard(conn) => self.note_link(conn, None),
            Event::Failed(failure) => self.recent.note_failure(*failure, self.real_now()),
            Event::Checked(name, findings) => {
                if let Some(classroom) = &mut self.classroom {
                    classroom.note_upload(&name, *findings, &mut self.world);
                }
            }
            Event::Recorded(name, recording) => {
                if let Some(classroom) = &mut self.classroom
                    && !self.players.is_banned(&name)
                {
                    // The grader makes only whole recordings, and has told the student of any fault.
                    let _ = classroom.note_recording(&name, *recording, &mut self.world);
                }
            }
            Event::Stalled if restarts_clocks => {
                for player in self.queues.queued() {
                    self.players.note_change(player);
                }
                for live in self.matches.iter() {
                    self.steps.push_back(Step::UpdateMatch(live.record().id));
                }
            }
            Event::LinksLost => self.lose_all_links(),
            Event::DateMoved(seconds) => {
                self.world.started += seconds;
                self.end_what_has_lapsed();
            }
            Event::Stalled | Event::Tick => {}
        }
        self.follow_up();
    }

    /// Lets time pass, and acts on each timer at its own moment.
    pub(crate) fn fire_timers(&mut self, now: Time) {
        while let Some(timer) = self.world.advance(now) {
            self.fire(timer);
            self.run_steps();
            // All who become free at one moment must be free before any of them is paired.
            if self.next_deadline() != Some(self.real_now()) {
                self.follow_up();
            }
        }
    }

    fn fire(&mut self, timer: Timer) {
        match timer {
            Timer::Fill(player) => {
                self.seat_pair(Pair::requested(player, None), Meeting::Countdown)
            }
            Timer::Seat(id, absent) => self.end_by_absence(id, Some(absent.other())),
            Timer::Deserted(id) => self.end_by_absence(id, None),
            Timer::Move(id) => {
                self.matches.get_mut(id).run_out_of_time(&self.world);
                self.update_match(id);
            }
            Timer::RecordedMove(id) => self.play_waiting_move(id),
            Timer::CallOff(id) => {
                for (_, player) in self.matches.get_mut(id).people() {
                    if self.game_in_the_way(player).is_some() {
                        self.call_off_game(player);
                    }
                }
            }
            // Someone who has found their game is called when it ends.
            Timer::Excuse(player) if self.players[player].is_seated() => {}
            Timer::Excuse(player) => self.call_entrant(player),
            Timer::Result(player) => self.free_place(player),
            Timer::Rematch(player) => self.find_game(player),
            Timer::Challenge(id) => {
                if let Some(pending) = self.challenges.get(id).cloned() {
                    let unanswered = Notice::Unanswered(pending.to_name.clone());
                    self.end_challenge(&pending, Some(unanswered), Some(Unasked::Lapsed));
                }
            }
            Timer::Entrants(id) => self.refresh_entrants(id),
            Timer::Line => _ = self.say(""),
            Timer::Thinking => self.matches.store_thinking(&mut self.world),
            Timer::Lapse => self.end_what_has_lapsed(),
            Timer::Lists => self.refresh_lists(),
            Timer::NextMatch(id) => {
                self.audience.show_next_match(id, &self.matches, &mut self.world)
            }
            Timer::Watchers => self.audience.send_batch(&mut self.world),
            Timer::Tournament(id, timer) => {
                self.tell_tournament(id, tournament::Event::Timer(timer))
            }
            // The next call of `follow_up` does the work.
            Timer::SlowSteps => {}
        }
    }

    /// Does all that an event has led to.
    pub(crate) fn follow_up(&mut self) {
        loop {
            self.run_steps();
            let changed = self.players.take_changed();
            if !changed.is_empty() {
                self.review(&changed);
            } else if let Some(id) = self.tournaments.first_changed() {
                // Tournaments pair last, so that both players of a game are free before either is paired.
                self.tell_tournament(
                    id,
                    tournament::Event::Settled { last_match: self.matches.last_id() },
                );
            } else if !self.take_slow_steps() {
                break;
            }
        }
        // This is the only place where a player is deleted.
        let is_held = |player| {
            self.tournaments.of(player).is_some() || !self.challenges.concerning(player).is_empty()
        };
        self.players.remove_departed(&mut self.world, is_held);
    }

    /// Brings all that depends on these players up to date, and then their screens.
    fn review(&mut self, changed: &[PlayerId]) {
        for &player in changed {
            self.review_challenges(player);
            self.review_offers(player);
            let presence = self.world.links.presence(player);
            let Player { place, kind, .. } = self.players[player];
            let is_ready = place == Place::InTournament;
            self.tell_own_tournament(player, |entry| tournament::Event::Seen {
                entry,
                presence,
                is_ready,
                kind,
            });
        }
        for &player in changed {
            self.tell(player);
            self.review_list(player);
        }
        // They are told which other boards are wanted.
        for player in Vec::from_iter(self.queues.queued()) {
            self.tell(player);
        }
    }

    /// Moves some slow steps into the queue. Returns false if none is due.
    fn take_slow_steps(&mut self) -> bool {
        if self.slow_steps.is_empty() || self.world.real_clock.is_set(Timer::SlowSteps) {
            return false;
        }
        let count = self.slow_steps.len().min(SLOW_STEPS_A_BATCH);
        self.steps.extend(self.slow_steps.drain(..count));
        if count == SLOW_STEPS_A_BATCH {
            self.world.real_clock.set(Timer::SlowSteps, PAUSE_BETWEEN_BATCHES);
        }
        true
    }

    fn run_steps(&mut self) {
        while let Some(step) = self.steps.pop_front() {
            match step {
                Step::FindGame(player) => self.find_game(player),
                Step::UpdateMatch(id) => self.update_match(id),
                Step::Tell(player) => self.tell(player),
                Step::RefreshList(player) => self.refresh_list(player),
                Step::Announce(conn, outgoing) => self.world.reply_shared(conn, outgoing),
                Step::ResumeMatch(id) => self.play_waiting_move(id),
                Step::SeatPaired(host, guest) => self.seat_paired(host, guest),
            }
        }
    }
}
