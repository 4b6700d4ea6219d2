//! One tournament's entries: whose each one is, and whether it can play now.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::Standing;

use crate::clock::{Clock, Timer, TournamentTimer};
use crate::ids::{EntryId, PlayerId, TournamentId};
use crate::outgoing::{Decision, Stage, Wait};

const MAX_TIME_OUTS: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum EntryState {
    /// Waiting for a game here.
    Free,
    /// Waiting for a game here, but the last one was too recent.
    Resting,
    /// Connected, but in a game or somewhere else.
    #[default]
    Busy,
    Away,
    /// Away for longer than the grace.
    Gone,
}

#[derive(Debug, Default)]
pub(crate) struct Entry {
    /// Games lost on time, one after the other.
    pub time_outs: u32,
    /// Their line in the table, as it was last worked out. It is `None` before the start.
    pub standing: Option<Standing>,
    /// There has been a refresh since they entered.
    pub is_listed: bool,
    /// Their link may be down.
    pub is_quiet: bool,
    /// `None` after a kick, until the name's next user takes the entry over.
    player: Option<PlayerId>,
    state: EntryState,
}

/// What a format can tell an entrant, besides their rank.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Briefing {
    pub decision: Option<Decision>,
    pub stage: Option<Stage>,
    pub wait: Option<Wait>,
}

impl Entry {
    pub(crate) fn must_rejoin(&self) -> bool {
        self.time_outs >= MAX_TIME_OUTS
    }
}

#[derive(Debug, Default)]
pub(crate) struct Entries {
    all: BTreeMap<EntryId, Entry>,
    by_player: HashMap<PlayerId, EntryId>,
    /// Longest waiting first.
    free: Vec<EntryId>,
    /// No two of this many at the start of `free` can play, so only the others need be tried.
    tried: Cell<usize>,
    tournament: TournamentId,
    grace: Duration,
}

impl Entries {
    pub(crate) fn new(tournament: TournamentId, grace: Duration) -> Entries {
        Entries { tournament, grace, ..Entries::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = EntryId> {
        self.all.keys().copied()
    }

    pub(crate) fn of(&self, player: PlayerId) -> Option<EntryId> {
        self.by_player.get(&player).copied()
    }

    pub(crate) fn player(&self, id: EntryId) -> Option<PlayerId> {
        self.get(id)?.player
    }

    pub(crate) fn get(&self, id: EntryId) -> Option<&Entry> {
        self.all.get(&id)
    }

    pub(crate) fn get_mut(&mut self, id: EntryId) -> Option<&mut Entry> {
        self.all.get_mut(&id)
    }

    pub(crate) fn state(&self, id: EntryId) -> EntryState {
        self.get(id).map_or(EntryState::Gone, |entry| entry.state)
    }

    /// Whether a game of this entry's can be either played or forfeited now.
    pub(crate) fn is_free_or_gone(&self, id: EntryId) -> bool {
        self.get(id).is_some_and(|entry| matches!(entry.state, EntryState::Free | EntryState::Gone))
    }

    /// Whether the entrant is there to play.
    pub(crate) fn is_here(&self, id: EntryId) -> bool {
        let is_absent = matches!(self.state(id), EntryState::Away | EntryState::Gone);
        !is_absent && self.get(id).is_some_and(|entry| !entry.is_quiet)
    }

    pub(crate) fn pause_absences(&self, clock: &mut Clock) {
        for id in self.ids() {
            clock.hold(self.timer(TournamentTimer::Absence(id)));
        }
    }

    pub(crate) fn resume_absences(&self, clock: &mut Clock) {
        let now = clock.now();
        for id in self.ids() {
            clock.release(self.timer(TournamentTimer::Absence(id)), now);
        }
    }

    /// A paused timer never runs out, so it would stay for ever.
    pub(crate) fn cancel_absences(&self, clock: &mut Clock) {
        clock.cancel(self.timer(TournamentTimer::Outage));
        for id in self.ids() {
            clock.cancel(self.timer(TournamentTimer::Absence(id)));
        }
    }

    pub(crate) fn is_anyone_resting(&self) -> bool {
        self.all.values().any(|entry| entry.state == EntryState::Resting)
    }

    pub(crate) fn free(&self) -> &[EntryId] {
        &self.free
    }

    /// Two who once could not play must stay so for as long as both are free.
    pub(crate) fn find_free_pair(
        &self,
        can_play: impl Fn(EntryId, EntryId) -> bool,
    ) -> Option<[EntryId; 2]> {
        while let Some(&newcomer) = self.free.get(self.tried.get()) {
            let waiting =
                self.free[..self.tried.get()].iter().find(|&&other| can_play(newcomer, other));
            if let Some(&waiting) = waiting {
                return Some([waiting, newcomer]);
            }
            self.tried.update(|tried| tried + 1);
        }
        None
    }

    pub(crate) fn timer(&self, timer: TournamentTimer) -> Timer {
        Timer::Tournament(self.tournament, timer)
    }

    /// Makes an entry, or starts one again for a new player. It begins as away.
    pub(crate) fn assign(&mut self, id: EntryId, player: Option<PlayerId>, clock: &mut Clock) {
        self.remove(id, clock);
        self.all.insert(id, Entry { player, ..Entry::default() });
        self.by_player.extend(player.map(|player| (player, id)));
        self.set_state(id, EntryState::Away, clock);
    }

    /// Returns its player.
    pub(crate) fn remove(&mut self, id: EntryId, clock: &mut Clock) -> Option<PlayerId> {
        self.end_wait(id);
        clock.cancel(self.timer(TournamentTimer::Absence(id)));
        clock.cancel(self.timer(TournamentTimer::Rest(id)));
        let player = self.all.remove(&id)?.player?;
        self.by_player.remove(&player);
        Some(player)
    }

    fn end_wait(&mut self, id: EntryId) {
        if let Some(index) = self.free.iter().position(|&free| free == id) {
            self.free.remove(index);
            if index < self.tried.get() {
                self.tried.set(self.tried.get() - 1);
            }
        }
    }

    /// The only place where an entry's state changes.
    pub(crate) fn set_state(&mut self, id: EntryId, mut state: EntryState, clock: &mut Clock) {
        let absence = self.timer(TournamentTimer::Absence(id));
        let is_resting = clock.is_set(self.timer(TournamentTimer::Rest(id)));
        let Some(entry) = self.all.get_mut(&id) else { return };
        if entry.must_rejoin() && state != EntryState::Gone {
            state = EntryState::Away;
        } else if state == EntryState::Free && is_resting {
            state = EntryState::Resting;
        }
        if state == entry.state || (state == EntryState::Away && entry.state == EntryState::Gone) {
            return;
        }
        let was_free = entry.state == EntryState::Free;
        entry.state = state;
        if was_free {
            self.end_wait(id);
        }
        clock.cancel(absence);
        match state {
            EntryState::Away => clock.set(absence, self.grace),
            EntryState::Free => self.free.push(id),
            EntryState::Resting | EntryState::Busy | EntryState::Gone => {}
        }
    }

    /// Time away before the start costs nothing.
    pub(crate) fn start(&mut self, clock: &mut Clock) {
        for id in self.ids().filter(|&id| self.state(id) == EntryState::Away) {
            clock.set(self.timer(TournamentTimer::Absence(id)), self.grace);
        }
    }
}
