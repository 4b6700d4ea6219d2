//! The hub's clock, and everything that it is waiting for.

use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::Mark;

use super::event::{PlayerId, Time};
use crate::journal::{EntryId, MatchId, TournamentId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Timer {
    /// The AI takes the seat that this player is waiting to have filled.
    Fill(PlayerId),
    /// An absent player's seat is held no longer.
    Seat(MatchId, Mark),
    Move(MatchId),
    /// An absent player's place at the result is held no longer.
    Result(PlayerId),
    /// This player's offer of a rematch lapses.
    Offer(PlayerId),
    /// The watchers of this match have had time to read its result.
    NextMatch(MatchId),
    /// Some more watchers are sent what they have missed.
    Watchers,
    /// Some more of the hub's slow steps are taken.
    SlowSteps,
    Tournament(TournamentId, TournamentTimer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum TournamentTimer {
    /// A second of play has passed.
    Second,
    /// An absent entrant's grace has passed.
    Absence(EntryId),
    /// An entrant may start their next game.
    Rest(EntryId),
    /// Entrants are told who else has entered.
    Names,
    /// The next batch of games may begin.
    Pause,
}

#[derive(Debug, Default)]
pub(super) struct Deadlines {
    now: Time,
    in_order: BTreeSet<(Time, Timer)>,
    /// When each timer is due, and how long it was set for.
    running: HashMap<Timer, (Time, Duration)>,
}

impl Deadlines {
    pub(super) fn now(&self) -> Time {
        self.now
    }

    /// Starts a timer, or starts it again.
    pub(super) fn set(&mut self, timer: Timer, length: Duration) {
        let due = self.now + length;
        if let Some((old, _)) = self.running.insert(timer, (due, length)) {
            self.in_order.remove(&(old, timer));
        }
        self.in_order.insert((due, timer));
    }

    /// Starts a timer, unless it is running already.
    pub(super) fn set_once(&mut self, timer: Timer, length: Duration) {
        if !self.is_running(timer) {
            self.set(timer, length);
        }
    }

    pub(super) fn cancel(&mut self, timer: Timer) {
        if let Some((due, _)) = self.running.remove(&timer) {
            self.in_order.remove(&(due, timer));
        }
    }

    pub(super) fn is_running(&self, timer: Timer) -> bool {
        self.running.contains_key(&timer)
    }

    pub(super) fn left(&self, timer: Timer) -> Option<Duration> {
        self.running.get(&timer).map(|(due, _)| due.saturating_sub(self.now))
    }

    pub(super) fn next(&self) -> Option<Time> {
        self.in_order.first().map(|&(due, _)| due)
    }

    /// Moves the clock on to `to`, but stops at the first timer on the way and returns it.
    pub(super) fn advance(&mut self, to: Time) -> Option<Timer> {
        if let Some(&(due, timer)) = self.in_order.first()
            && due <= to
        {
            self.now = self.now.max(due);
            self.cancel(timer);
            return Some(timer);
        }
        self.now = self.now.max(to);
        None
    }

    /// Gives every timer its whole length again, from `now`.
    pub(super) fn restart(&mut self, now: Time) {
        self.now = self.now.max(now);
        for (_, timer) in std::mem::take(&mut self.in_order) {
            self.set(timer, self.running[&timer].1);
        }
    }
}
