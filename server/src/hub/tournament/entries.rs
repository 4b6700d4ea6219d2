//! One tournament's entries: whose each one is, and whether it can play now.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashMap;

use super::format::Words;
use crate::hub::deadlines::{Timer, TournamentTimer};
use crate::hub::event::{PlayerId, Time};
use crate::hub::output::Output;
use crate::journal::{EntryId, TournamentId};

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
pub(super) struct Entry {
    /// Games lost on time, one after the other.
    pub time_outs: u32,
    /// The player has asked for another kind of game, and is not paired before then.
    pub plays_elsewhere_until: Option<Time>,
    /// It is `None` until the player's present connection knows that it is in this tournament.
    pub told: Option<Told>,
    /// `None` after a kick, until the name's next user takes the entry over.
    player: Option<PlayerId>,
    state: EntryState,
}

/// What a connection was last told, so that it hears only of changes.
#[derive(Debug, Default)]
pub(super) struct Told {
    /// The rank, and the number of entrants.
    pub rank: Option<(u32, u32)>,
    pub words: Words,
    pub has_heard_of_start: bool,
}

impl Entry {
    pub(super) fn must_rejoin(&self) -> bool {
        self.time_outs >= MAX_TIME_OUTS
    }
}

#[derive(Debug, Default)]
pub(super) struct Entries {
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
    pub(super) fn new(tournament: TournamentId, grace: Duration) -> Entries {
        Entries { tournament, grace, ..Entries::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = EntryId> {
        self.all.keys().copied()
    }

    pub(super) fn of(&self, player: PlayerId) -> Option<EntryId> {
        self.by_player.get(&player).copied()
    }

    pub(super) fn player(&self, id: EntryId) -> Option<PlayerId> {
        self.get(id)?.player
    }

    pub(super) fn get(&self, id: EntryId) -> Option<&Entry> {
        self.all.get(&id)
    }

    pub(super) fn change(&mut self, id: EntryId, change: impl FnOnce(&mut Entry)) {
        self.all.entry(id).and_modify(change);
    }

    pub(super) fn state(&self, id: EntryId) -> EntryState {
        self.get(id).map_or(EntryState::Gone, |entry| entry.state)
    }

    /// Whether a game of this entry's can be either played or forfeited now.
    pub(super) fn is_free_or_gone(&self, id: EntryId) -> bool {
        self.get(id).is_some_and(|entry| matches!(entry.state, EntryState::Free | EntryState::Gone))
    }

    /// Whether the entry's player is there to play.
    pub(super) fn is_here(&self, id: EntryId, out: &Output) -> bool {
        let is_absent = matches!(self.state(id), EntryState::Away | EntryState::Gone);
        !is_absent && self.player(id).is_some_and(|player| out.is_reachable(player))
    }

    pub(super) fn pause_absences(&self, out: &mut Output) {
        for id in self.ids() {
            out.timers.pause(self.timer(TournamentTimer::Absence(id)));
        }
    }

    pub(super) fn resume_absences(&self, out: &mut Output) {
        let now = out.timers.now();
        for id in self.ids() {
            out.timers.resume(self.timer(TournamentTimer::Absence(id)), now);
        }
    }

    /// A paused timer never runs out, so it would stay for ever.
    pub(super) fn cancel_absences(&self, out: &mut Output) {
        out.timers.cancel(self.timer(TournamentTimer::Outage));
        for id in self.ids() {
            out.timers.cancel(self.timer(TournamentTimer::Absence(id)));
        }
    }

    pub(super) fn is_anyone_resting(&self) -> bool {
        self.all.values().any(|entry| entry.state == EntryState::Resting)
    }

    pub(super) fn free(&self) -> &[EntryId] {
        &self.free
    }

    /// Two who once could not play must stay so for as long as both are free.
    pub(super) fn find_free_pair(
        &self,
        can_play: impl Fn(EntryId, EntryId) -> bool,
    ) -> Option<[EntryId; 2]> {
        while let Some(&newcomer) = self.free.get(self.tried.get()) {
            let waiting = self.free[..self.tried.get()].iter().find(|&&it| can_play(newcomer, it));
            if let Some(&waiting) = waiting {
                return Some([waiting, newcomer]);
            }
            self.tried.update(|tried| tried + 1);
        }
        None
    }

    pub(super) fn timer(&self, timer: TournamentTimer) -> Timer {
        Timer::Tournament(self.tournament, timer)
    }

    /// Makes an entry, or starts one again for a new player. It begins as away.
    pub(super) fn assign(&mut self, id: EntryId, player: Option<PlayerId>, out: &mut Output) {
        self.remove(id, out);
        self.all.insert(id, Entry { player, ..Entry::default() });
        self.by_player.extend(player.map(|player| (player, id)));
        self.set_state(id, EntryState::Away, out);
    }

    /// Returns its player.
    pub(super) fn remove(&mut self, id: EntryId, out: &mut Output) -> Option<PlayerId> {
        self.end_wait(id);
        out.timers.cancel(self.timer(TournamentTimer::Absence(id)));
        out.timers.cancel(self.timer(TournamentTimer::Rest(id)));
        let player = self.all.remove(&id)?.player?;
        self.by_player.remove(&player);
        Some(player)
    }

    fn end_wait(&mut self, id: EntryId) {
        if let Some(index) = self.free.iter().position(|&free| free == id) {
            self.free.remove(index);
            self.tried.update(|tried| tried - usize::from(index < tried));
        }
    }

    /// The only place where an entry's state changes.
    pub(super) fn set_state(&mut self, id: EntryId, mut state: EntryState, out: &mut Output) {
        let absence = self.timer(TournamentTimer::Absence(id));
        let is_resting = out.timers.is_set(self.timer(TournamentTimer::Rest(id)));
        let Some(entry) = self.all.get_mut(&id) else { return };
        if entry.must_rejoin() && state != EntryState::Gone {
            state = EntryState::Away;
        } else if state == EntryState::Free && is_resting {
            state = EntryState::Resting;
        }
        if state == entry.state || (state == EntryState::Away && entry.state == EntryState::Gone) {
            return;
        }
        if std::mem::replace(&mut entry.state, state) == EntryState::Free {
            self.end_wait(id);
        }
        out.timers.cancel(absence);
        match state {
            EntryState::Away => out.timers.set(absence, self.grace),
            EntryState::Free => self.free.push(id),
            EntryState::Resting | EntryState::Busy | EntryState::Gone => {}
        }
    }

    /// Time away before the start costs nothing, and everyone is called to the tournament.
    pub(super) fn start(&mut self, out: &mut Output) {
        self.all.values_mut().for_each(|entry| entry.plays_elsewhere_until = None);
        for id in self.ids().filter(|&id| self.state(id) == EntryState::Away) {
            out.timers.set(self.timer(TournamentTimer::Absence(id)), self.grace);
        }
    }
}
