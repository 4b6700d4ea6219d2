//! The unfinished tournaments. A player has an entry in at most one of them.

mod attendance;
mod entries;
pub(crate) mod format;
mod one;
pub(crate) mod scoreboard;

use std::collections::{BTreeMap, BTreeSet};

use ttt_protocol::Name;

pub(super) use self::one::Tournament;
#[cfg(test)]
pub(super) use self::{entries::EntryState, one::REST};
use super::event::PlayerId;
use crate::journal::{EntryId, MatchRecord, TournamentId, TournamentRecord};

pub(super) struct Tournaments {
    all: BTreeMap<TournamentId, Tournament>,
    /// Those in which something has happened that may start a game, or end them.
    changed: BTreeSet<TournamentId>,
    last_id: TournamentId,
}

impl Tournaments {
    pub(super) fn new(last_id: TournamentId) -> Tournaments {
        Tournaments { all: BTreeMap::new(), changed: BTreeSet::new(), last_id }
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Tournament> {
        self.all.values()
    }

    pub(super) fn get(&self, id: TournamentId) -> Option<&Tournament> {
        self.all.get(&id)
    }

    pub(super) fn named(&self, word: &Name) -> Option<&Tournament> {
        self.iter().find(|tournament| tournament.record().word.folded() == word.folded())
    }

    pub(super) fn of(&self, player: PlayerId) -> Option<(&Tournament, EntryId)> {
        self.iter().find_map(|tournament| Some((tournament, tournament.entry_of(player)?)))
    }

    pub(super) fn of_match(&self, record: &MatchRecord) -> Option<&TournamentRecord> {
        self.get(record.tournament?).map(Tournament::record)
    }

    pub(super) fn is_waiting(&self, id: TournamentId) -> bool {
        self.get(id).is_some_and(Tournament::is_waiting)
    }

    /// Something has happened to this player that their tournament should look at.
    pub(super) fn note_change_for(&mut self, player: PlayerId) {
        if let Some((tournament, _)) = self.of(player) {
            self.changed.insert(tournament.record().id);
        }
    }

    pub(super) fn change(&mut self, id: TournamentId) -> &mut Tournament {
        self.changed.insert(id);
        self.all.get_mut(&id).expect("no part refers to a tournament that has ended")
    }

    /// Does nothing for a player who has no entry.
    pub(super) fn change_for(
        &mut self,
        player: PlayerId,
        act: impl FnOnce(&mut Tournament, EntryId),
    ) {
        if let Some((tournament, entry)) = self.of(player) {
            act(self.change(tournament.record().id), entry);
        }
    }

    pub(super) fn unused_id(&self) -> TournamentId {
        self.last_id + 1
    }

    pub(super) fn add(&mut self, tournament: Tournament) {
        let id = tournament.record().id;
        self.last_id = self.last_id.max(id);
        self.changed.insert(id);
        self.all.insert(id, tournament);
    }

    pub(super) fn first_changed(&self) -> Option<TournamentId> {
        self.changed.first().copied()
    }

    /// The hub has done all that the tournament's changes asked for.
    pub(super) fn note_up_to_date(&mut self, id: TournamentId) {
        self.changed.remove(&id);
    }

    pub(super) fn take(&mut self, id: TournamentId) -> Option<Tournament> {
        self.changed.remove(&id);
        self.all.remove(&id)
    }
}
