//! A clock, and everything that it is waiting for. The hub has two: see `world.rs`.

use std::collections::BTreeSet;
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::Mark;

use crate::ids::{EntryId, MatchId, PlayerId, Time, TournamentId};

/// After an outage the clients come back within seconds of each other, and the first must not win by
/// that. So a timer goes on with at least this long, or as long as it was held if that was shorter.
pub const LEAST_AFTER_A_HOLD: Duration = Duration::from_secs(10);

/// Work for a crowd is done in batches with this between them, so that it delays no move.
pub(crate) const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(4);

pub(crate) fn millis(duration: Duration) -> u64 {
    duration.as_millis() as u64
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Timer {
    /// The AI takes the seat that this player is waiting to have filled.
    Fill(PlayerId),
    /// An absent player's seat is held no longer.
    Seat(MatchId, Mark),
    Move(MatchId),
    /// Two recorded AIs play this match, and one of them makes its move.
    RecordedMove(MatchId),
    /// Nobody has come back to this match, so it ends with no result.
    Deserted(MatchId),
    /// This match makes way for a tournament that needs one of its players.
    CallOff(MatchId),
    /// An absent player's place at the result is held no longer.
    Result(PlayerId),
    /// This player's offer of a rematch lapses.
    Rematch(PlayerId),
    /// The challenge with this number lapses.
    Challenge(u64),
    /// An entrant who asked for another game, and has not found it, is called back.
    Excuse(PlayerId),
    /// The entrants of this tournament are told what has changed for them.
    Entrants(TournamentId),
    /// The instructor's line is taken down.
    Line,
    /// The time of each knockout's move under way is stored.
    Thinking,
    /// What nobody has come back to is ended.
    Lapse,
    /// The lobby's lists are brought up to date.
    Lists,
    /// The watchers of this match have had time to read its result.
    NextMatch(MatchId),
    /// Some more watchers are sent what they have missed.
    Watchers,
    /// Some more of the hub's slow steps are taken.
    SlowSteps,
    Tournament(TournamentId, TournamentTimer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TournamentTimer {
    /// A second of an arena's time has passed.
    Second,
    /// An absent entrant's grace has passed.
    Absence(EntryId),
    /// The tournament has waited long enough for half of its entrants to be back.
    Outage,
    /// An entrant may start their next game.
    Rest(EntryId),

    /// The next batch of games may begin.
    NextBatch,
}

#[derive(Debug, Default)]
pub(crate) struct Clock {
    now: Time,
    is_stopped: bool,
    /// How long it has stood still, in all. It is this far behind the real time.
    behind: Duration,
    /// The real time at which it last stopped or started.
    switched_at: Time,
    in_order: BTreeSet<(Time, Timer)>,
    /// When each timer is due, and how long it was set for.
    running: HashMap<Timer, (Time, Duration)>,
    held: HashMap<Timer, Held>,
}

#[derive(Debug)]
struct Held {
    since: Time,
    left: Duration,
    /// How long the timer was set for.
    length: Duration,
}

impl Clock {
    pub(crate) fn now(&self) -> Time {
        self.now
    }

    /// Starts a timer, or starts it again.
    pub(crate) fn set(&mut self, timer: Timer, length: Duration) {
        self.cancel(timer);
        self.run_until(timer, self.now + length, length);
    }

    fn run_until(&mut self, timer: Timer, due: Time, length: Duration) {
        self.running.insert(timer, (due, length));
        self.in_order.insert((due, timer));
    }

    /// Starts a timer, unless it is set already.
    pub(crate) fn set_once(&mut self, timer: Timer, length: Duration) {
        if !self.is_set(timer) {
            self.set(timer, length);
        }
    }

    /// Sets a timer that does not run until [`Clock::release`].
    pub(crate) fn set_held(&mut self, timer: Timer, length: Duration) {
        self.cancel(timer);
        self.held.insert(timer, Held { since: self.now, left: length, length });
    }

    pub(crate) fn hold(&mut self, timer: Timer) {
        if let Some((due, length)) = self.running.remove(&timer) {
            self.in_order.remove(&(due, timer));
            let left = due.saturating_sub(self.now);
            self.held.insert(timer, Held { since: self.now, left, length });
        }
    }

    /// Lets a held timer run from the moment `from`, which may be a little after `now`.
    pub(crate) fn release(&mut self, timer: Timer, from: Time) {
        if let Some(Held { since, left, length }) = self.held.remove(&timer) {
            let least = LEAST_AFTER_A_HOLD.min(from.saturating_sub(since));
            let left = left.max(least);
            self.run_until(timer, from + left, length.max(left));
        }
    }

    /// Releases a timer or holds it.
    pub(crate) fn run_if(&mut self, should_run: bool, timer: Timer, from: Time) {
        if should_run { self.release(timer, from) } else { self.hold(timer) }
    }

    pub(crate) fn cancel(&mut self, timer: Timer) {
        self.held.remove(&timer);
        if let Some((due, _)) = self.running.remove(&timer) {
            self.in_order.remove(&(due, timer));
        }
    }

    /// Whether the timer is running or held.
    pub(crate) fn is_set(&self, timer: Timer) -> bool {
        self.left(timer).is_some()
    }

    pub(crate) fn left(&self, timer: Timer) -> Option<Duration> {
        match self.running.get(&timer) {
            Some(&(due, length)) => Some(due.saturating_sub(self.now).min(length)),
            None => self.held.get(&timer).map(|held| held.left),
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// While a clock is stopped, every timer keeps the time that it has.
    pub(crate) fn set_stopped(&mut self, is_stopped: bool) {
        if self.is_stopped != is_stopped {
            self.switched_at = self.now + self.behind;
        }
        self.is_stopped = is_stopped;
    }

    /// What this clock showed this much real time ago, if it has stopped or started at most once since.
    pub(crate) fn time_ago(&self, real: Duration) -> Time {
        let since_switch = (self.now + self.behind).saturating_sub(self.switched_at);
        let has_run = if self.is_stopped {
            real.saturating_sub(since_switch)
        } else {
            real.min(since_switch)
        };
        self.now.saturating_sub(has_run)
    }

    /// When a running timer runs out.
    pub(crate) fn due(&self, timer: Timer) -> Option<Time> {
        self.running.get(&timer).map(|&(due, _)| due)
    }

    /// What this clock shows at a real time, which must not be in the past.
    pub(crate) fn time_at(&self, real: Time) -> Time {
        if self.is_stopped { self.now } else { self.now.max(real.saturating_sub(self.behind)) }
    }

    /// The real time at which the next timer is due.
    pub(crate) fn next_deadline(&self) -> Option<Time> {
        let &(due, _) = self.in_order.first()?;
        if self.is_stopped { None } else { Some(due + self.behind) }
    }

    pub(crate) fn move_to(&mut self, real: Time) {
        self.now = self.time_at(real);
        if self.is_stopped {
            self.behind = self.behind.max(real.saturating_sub(self.now));
        }
    }

    /// Takes out the first timer that has run out.
    pub(crate) fn take_due(&mut self) -> Option<Timer> {
        let &(due, timer) = self.in_order.first()?;
        if self.is_stopped || due > self.now {
            return None;
        }
        self.cancel(timer);
        Some(timer)
    }

    /// Gives every running timer its whole length again, from this real time.
    pub(crate) fn restart(&mut self, real: Time) {
        self.move_to(real);
        for (_, timer) in std::mem::take(&mut self.in_order) {
            self.set(timer, self.running[&timer].1);
        }
    }
}
