//! The unfinished tournaments. A player has an entry in at most one of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use ttt_protocol::Name;

use super::lifecycle::Tournament;
use super::shared::{Effect, Event};
use crate::clock::Clock;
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

    /// Passes an event on. The hub must say `Settled` once its other work is done.
    pub(crate) fn handle(
        &mut self,
        id: TournamentId,
        event: Event,
        clock: &mut Clock,
    ) -> Vec<Effect> {
        // A tournament's timers are left running when it ends.
        let Some(tournament) = self.all.get_mut(&id) else { return Vec::new() };
        let is_settled = matches!(event, Event::Settled { .. });
        let effects = tournament.handle(event, clock);
        if is_settled && effects.is_empty() {
            self.changed.remove(&id);
        } else {
            self.changed.insert(id);
        }
        effects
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

    pub(crate) fn take(&mut self, id: TournamentId) -> Option<Tournament> {
        self.changed.remove(&id);
        self.all.remove(&id)
    }
}

/// Only the end of a tournament takes it away, and no part keeps its number after that.
impl Index<TournamentId> for Tournaments {
    type Output = Tournament;

    fn index(&self, id: TournamentId) -> &Tournament {
        &self.all[&id]
    }
}
