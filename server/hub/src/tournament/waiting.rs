//! A tournament during an outage.

use std::time::Duration;

use ttt_protocol::Name;

use super::attendance::Attendance;
use super::entries::EntryState;
use super::format::rules::Outlook;
use super::lifecycle::Tournament;
use super::shared::Effect;
use crate::clock::{Clock, TournamentTimer};
use crate::ids::EntryId;
use crate::records::Phase;

impl Tournament {
    /// Whether too few entrants are here for absence to count.
    pub(crate) fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    fn still_in(&self) -> impl Iterator<Item = EntryId> {
        self.entries.ids().filter(|&entry| self.outlook(entry) != Outlook::Out)
    }

    /// The entrants for whom the tournament waits. It is empty if it does not wait.
    pub(crate) fn awaited(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for entry in self.still_in() {
            if self.is_waiting && !self.entries.is_here(entry) {
                names.push(self.scoreboard.entry(entry).name.clone());
            }
        }
        names
    }

    /// The entrant's grace is over, or they sit idle, or they have no game left to play.
    fn is_not_awaited(&self, entry: EntryId) -> bool {
        self.entries.state(entry) == EntryState::Gone
            || self.must_rejoin(entry)
            || self.rules.outlook(&self.field(), entry) == Outlook::Done
    }

    fn count_attendance(&self) -> Attendance {
        let mut here = 0;
        let mut away = 0;
        let mut gone = 0;
        for entry in self.still_in() {
            if self.entries.is_here(entry) {
                here += 1;
            } else if self.is_not_awaited(entry) {
                gone += 1;
            } else {
                away += 1;
            }
        }
        Attendance::of(here, away, gone)
    }

    /// Starts or ends the wait, by who is here.
    pub(super) fn take_attendance(&mut self, clock: &mut Clock) {
        // An arena whose time is up waits for its last games. One that was stopped does not.
        let was_stopped = self.record.phase == Phase::Closing
            && self.record.format.time_left() != Some(Duration::ZERO);
        let counted = if was_stopped { Attendance::AtLeastHalf } else { self.count_attendance() };
        let attendance_before = self.attendance;
        let was_waiting = self.is_waiting;
        let outage = self.entries.timer(TournamentTimer::Outage);
        self.is_waiting = self.attendance.update(counted, outage, clock);
        if self.is_waiting {
            self.entries.pause_absences(clock);
        } else if was_waiting {
            self.entries.resume_absences(clock);
        }
        let is_news = self.is_waiting != was_waiting;
        if is_news || self.attendance != attendance_before {
            self.effects.push(Effect::Attendance { is_news });
        }
    }
}
