//! The unfinished tournaments. A player has an entry in at most one of them.

use std::collections::{BTreeMap, BTreeSet};

use ttt_protocol::Name;

use super::lifecycle::Tournament;
use crate::ids::{EntryId, PlayerId, TournamentId};

pub(crate) struct Tournaments {
    all: BTreeMap<TournamentId, Tournament>,
    /// Those in which something has happened that may start a game, or end them.
    changed: BTreeSet<TournamentId>,
    last_id: TournamentId,
}

impl Tournaments {
    pub(crate) fn new(last_id: TournamentId) -> Tournaments {
        Tournaments { all: BTreeMap::new(), changed: BTreeSet::new(), last_id }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Tournament> {
        self.all.values()
    }

    pub(crate) fn get(&self, id: TournamentId) -> Option<&Tournament> {
        self.all.get(&id)
    }

    pub(crate) fn named(&self, word: &Name) -> Option<&Tournament> {
        self.iter().find(|tournament| tournament.record().word.folded() == word.folded())
    }

    pub(crate) fn of(&self, player: PlayerId) -> Option<(&Tournament, EntryId)> {
        self.iter().find_map(|tournament| Some((tournament, tournament.entry_of(player)?)))
    }

    /// The hub will look at the tournament again once this event's other work is done.
    pub(crate) fn note_change(&mut self, id: TournamentId) {
        self.changed.insert(id);
    }

    /// The tournament, to be changed. This notes the change.
    pub(crate) fn change(&mut self, id: TournamentId) -> &mut Tournament {
        self.note_change(id);
        self.all.get_mut(&id).expect("no part refers to a tournament that has ended")
    }

    /// The player's tournament and entry, to be changed.
    pub(crate) fn change_for(&mut self, player: PlayerId) -> Option<(&mut Tournament, EntryId)> {
        let (tournament, entry) = self.of(player)?;
        Some((self.change(tournament.record().id), entry))
    }

    pub(crate) fn unused_id(&self) -> TournamentId {
        TournamentId(self.last_id.0 + 1)
    }

    pub(crate) fn add(&mut self, tournament: Tournament) {
        let id = tournament.record().id;
        self.last_id = self.last_id.max(id);
        self.changed.insert(id);
        self.all.insert(id, tournament);
    }

    pub(crate) fn first_changed(&self) -> Option<TournamentId> {
        self.changed.first().copied()
    }

    /// The hub has done all that the tournament's changes asked for.
    pub(crate) fn note_up_to_date(&mut self, id: TournamentId) {
        self.changed.remove(&id);
    }

    pub(crate) fn take(&mut self, id: TournamentId) -> Option<Tournament> {
        self.changed.remove(&id);
        self.all.remove(&id)
    }
}
