//! One tournament's entries: whose each one is, and whether it can play now.

use std::collections::BTreeMap;
use std::time::Duration;

use super::pairing::FreeEntries;
use crate::hub::deadlines::{Timer, TournamentTimer};
use crate::hub::event::{PlayerId, Time};
use crate::hub::output::Output;
use crate::journal::{EntryId, TournamentId};

const MAX_TIME_OUTS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::hub) enum EntryState {
    /// Waiting for a game here.
    Free,
    /// Waiting for a game here, but the last one was too recent.
    Resting,
    /// Connected, but in a game or somewhere else.
    Busy,
    Away,
    /// Away for longer than the grace.
    Gone,
}

#[derive(Debug)]
pub(in crate::hub) struct Entry {
    /// `None` after a kick, until the name's next user takes the entry over.
    pub player: Option<PlayerId>,
    /// Games lost on time, one after the other.
    pub time_outs: u32,
    /// The player has asked for another kind of game, and is not paired before then.
    pub plays_elsewhere_until: Option<Time>,
    /// The player's present connection has been told that it is in this tournament.
    pub is_introduced: bool,
    /// The rank, and the number of entrants, that the player was last told.
    pub told_rank: Option<(u32, u32)>,
    state: EntryState,
}

impl Entry {
    pub(in crate::hub) fn state(&self) -> EntryState {
        self.state
    }

    pub(in crate::hub) fn must_rejoin(&self) -> bool {
        self.time_outs >= MAX_TIME_OUTS
    }
}

#[derive(Debug)]
pub(super) struct Entries {
    pub all: BTreeMap<EntryId, Entry>,
    pub free: FreeEntries,
    tournament: TournamentId,
    grace: Duration,
}

impl Entries {
    pub(super) fn new(tournament: TournamentId, grace: Duration) -> Entries {
        Entries { all: BTreeMap::new(), free: FreeEntries::default(), tournament, grace }
    }

    pub(super) fn timer(&self, timer: TournamentTimer) -> Timer {
        Timer::Tournament(self.tournament, timer)
    }

    /// Makes an entry, or starts one again for a new player. It begins as away.
    pub(super) fn assign(&mut self, id: EntryId, player: Option<PlayerId>, out: &mut Output) {
        self.remove(id, out);
        let entry = Entry {
            player,
            time_outs: 0,
            plays_elsewhere_until: None,
            is_introduced: false,
            told_rank: None,
            state: EntryState::Busy,
        };
        self.all.insert(id, entry);
        self.set_state(id, EntryState::Away, out);
    }

    pub(super) fn remove(&mut self, id: EntryId, out: &mut Output) -> Option<Entry> {
        self.free.remove(id);
        out.deadlines.cancel(self.timer(TournamentTimer::Absence(id)));
        out.deadlines.cancel(self.timer(TournamentTimer::Rest(id)));
        self.all.remove(&id)
    }

    /// The only place where an entry's state changes.
    pub(super) fn set_state(&mut self, id: EntryId, mut state: EntryState, out: &mut Output) {
        let absence = self.timer(TournamentTimer::Absence(id));
        let is_resting = out.deadlines.left(self.timer(TournamentTimer::Rest(id))).is_some();
        let Some(entry) = self.all.get_mut(&id) else { return };
        if entry.must_rejoin() && state != EntryState::Gone {
            state = EntryState::Away;
        } else if state == EntryState::Free && is_resting {
            state = EntryState::Resting;
        }
        if state == entry.state || (state == EntryState::Away && entry.state == EntryState::Gone) {
            return;
        }
        if entry.state == EntryState::Free {
            self.free.remove(id);
        }
        entry.state = state;
        match state {
            EntryState::Away => out.deadlines.set(absence, self.grace),
            EntryState::Free | EntryState::Resting | EntryState::Busy | EntryState::Gone => {
                out.deadlines.cancel(absence);
            }
        }
        if state == EntryState::Free {
            self.free.add(id);
        }
    }

    /// Time away before the start costs nothing.
    pub(super) fn restart_graces(&self, out: &mut Output) {
        for (&id, entry) in &self.all {
            if entry.state == EntryState::Away {
                out.deadlines.set(self.timer(TournamentTimer::Absence(id)), self.grace);
            }
        }
    }
}
