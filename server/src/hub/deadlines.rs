//! The hub's clock, and everything that it is waiting for.

use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::Mark;

use super::players::PlayerId;
use crate::event::{ConnId, Time};
use crate::record::{MatchId, TournamentId};
use crate::scoreboard::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Timer {
    /// The AI takes the seat that this player is waiting to have filled.
    Fill(PlayerId),
    /// An absent player's seat is held no longer.
    Hold(MatchId, Mark),
    Move(MatchId),
    /// An offer of a rematch lapses.
    Rematch(MatchId),
    /// A watcher has had time to read a result.
    MoveOn(ConnId),
    /// An absent entrant's grace has passed.
    Absence(TournamentId, Entry),
    /// One step of an arena's time has passed.
    Arena(TournamentId),
    /// Entrants are told who else has entered.
    Roster(TournamentId),
}

#[derive(Debug, Default)]
pub(crate) struct Deadlines {
    now: Time,
    in_order: BTreeSet<(Time, Timer)>,
    /// When each timer is due, and how long it was set for.
    running: HashMap<Timer, (Time, Duration)>,
}

impl Deadlines {
    pub(crate) fn now(&self) -> Time {
        self.now
    }

    /// Starts a timer, or starts it again.
    pub(crate) fn set(&mut self, timer: Timer, length: Duration) {
        let due = self.now + length;
        if let Some((old, _)) = self.running.insert(timer, (due, length)) {
            self.in_order.remove(&(old, timer));
        }
        self.in_order.insert((due, timer));
    }

    pub(crate) fn cancel(&mut self, timer: Timer) {
        if let Some((due, _)) = self.running.remove(&timer) {
            self.in_order.remove(&(due, timer));
        }
    }

    pub(crate) fn left(&self, timer: Timer) -> Option<Duration> {
        self.running.get(&timer).map(|(due, _)| due.saturating_sub(self.now))
    }

    pub(crate) fn next(&self) -> Option<Time> {
        self.in_order.first().map(|&(due, _)| due)
    }

    /// Moves the clock on to `to`, but stops at the first timer on the way and returns it.
    pub(crate) fn advance(&mut self, to: Time) -> Option<Timer> {
        let Some(&(due, timer)) = self.in_order.first().filter(|(due, _)| *due <= to) else {
            self.now = self.now.max(to);
            return None;
        };
        self.now = self.now.max(due);
        self.cancel(timer);
        Some(timer)
    }

    /// Gives every timer its whole length again, from `now`.
    pub(crate) fn restart(&mut self, now: Time) {
        self.now = self.now.max(now);
        for (_, timer) in std::mem::take(&mut self.in_order) {
            self.set(timer, self.running[&timer].1);
        }
    }
}
