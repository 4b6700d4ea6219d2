//! The unfinished tournaments, and who is entered in which. A player has at most one entry.

mod entries;
pub(crate) mod format;
mod one;
pub(crate) mod scoreboard;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::Name;

pub(super) use self::one::Tournament;
use self::scoreboard::Scoreboard;
#[cfg(test)]
pub(super) use self::{entries::EntryState, one::REST};
use super::deadlines::TournamentTimer;
use super::event::PlayerId;
use super::output::Output;
use super::players::Player;
use crate::journal::{
    EntryId, FinalTable, MatchId, MatchRecord, Phase, TournamentId, TournamentRecord,
};

const GAMES_A_BATCH: usize = 100;

/// A match, and X's player and O's.
pub(super) type NewGame = (MatchRecord, [Option<PlayerId>; 2]);

/// What a tournament needs the hub to do next.
pub(super) enum TournamentStep {
    Play(Vec<NewGame>),
    End(TournamentId),
}

pub(super) struct Tournaments {
    all: BTreeMap<TournamentId, Tournament>,
    entry_of: HashMap<PlayerId, (TournamentId, EntryId)>,
    /// Those in which something has happened that may start a game, or end them.
    changed: BTreeSet<TournamentId>,
    last_id: TournamentId,
    grace: Duration,
}

impl Tournaments {
    pub(super) fn new(last_id: TournamentId, grace: Duration) -> Tournaments {
        let (all, entry_of, changed) = Default::default();
        Tournaments { all, entry_of, changed, last_id, grace }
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
        self.entry_of.get(&player).map(|(id, entry)| (&self.all[id], *entry))
    }

    pub(super) fn of_match(&self, record: &MatchRecord) -> Option<&TournamentRecord> {
        self.get(record.tournament?).map(Tournament::record)
    }

    pub(super) fn change(&mut self, id: TournamentId) -> &mut Tournament {
        self.changed.insert(id);
        self.all.get_mut(&id).expect("no part refers to a tournament that has ended")
    }

    /// Does nothing for a player who has no entry.
    pub(super) fn change_for(
        &mut self,
        player: PlayerId,
        change: impl FnOnce(&mut Tournament, EntryId),
    ) {
        if let Some(&(id, entry)) = self.entry_of.get(&player) {
            change(self.change(id), entry);
        }
    }

    pub(super) fn unused_id(&self) -> TournamentId {
        self.last_id + 1
    }

    pub(super) fn add(
        &mut self,
        record: TournamentRecord,
        scoreboard: Scoreboard,
        out: &mut Output,
    ) {
        self.last_id = self.last_id.max(record.id);
        self.changed.insert(record.id);
        self.all.insert(record.id, Tournament::new(record, scoreboard, self.grace, out));
    }

    /// The player gives up any other entry.
    pub(super) fn enter(
        &mut self,
        id: TournamentId,
        player: &Player,
        last_match: MatchId,
        out: &mut Output,
    ) {
        self.give_up_entry(player.id, out);
        let entry = self.change(id).entry_for(player, last_match, out);
        self.assign(id, entry, player.id, out);
        self.change(id).note_connection(entry, player, out.is_connected(player.id), out);
    }

    pub(super) fn assign(
        &mut self,
        id: TournamentId,
        entry: EntryId,
        to: PlayerId,
        out: &mut Output,
    ) {
        self.entry_of.insert(to, (id, entry));
        self.change(id).assign(entry, Some(to), out);
    }

    /// Before the start the entry is withdrawn. After it, the name's next user can take it over.
    pub(super) fn give_up_entry(&mut self, player: PlayerId, out: &mut Output) {
        let Some((id, entry)) = self.entry_of.remove(&player) else { return };
        let tournament = self.change(id);
        if tournament.record().phase == Phase::Open {
            tournament.remove(entry, false, out);
        } else {
            tournament.take_back(entry, out);
        }
    }

    /// Returns the entry's player. An entry that is `remembered` can come back only by `add`.
    pub(super) fn remove(
        &mut self,
        id: TournamentId,
        entry: EntryId,
        remembered: bool,
        out: &mut Output,
    ) -> Option<PlayerId> {
        let player = self.change(id).remove(entry, remembered, out)?;
        self.entry_of.remove(&player);
        Some(player)
    }

    /// Returns the players whom the hub should look at again.
    pub(super) fn fire(
        &mut self,
        id: TournamentId,
        timer: TournamentTimer,
        out: &mut Output,
    ) -> Vec<PlayerId> {
        let tournament = self.change(id);
        match timer {
            TournamentTimer::Second => return tournament.count_second(out),
            TournamentTimer::Names => return tournament.players(),
            TournamentTimer::Absence(entry) if tournament.record().phase == Phase::Open => {
                return self.remove(id, entry, false, out).into_iter().collect();
            }
            TournamentTimer::Absence(entry) => tournament.end_grace(entry, out),
            TournamentTimer::Rest(entry) => tournament.end_rest(entry, out),
            // The next call of `next` does the work.
            TournamentTimer::Pause => {}
        }
        Vec::new()
    }

    pub(super) fn next(
        &mut self,
        mut new_id: impl FnMut() -> MatchId,
        out: &mut Output,
    ) -> Option<TournamentStep> {
        while let Some(&id) = self.changed.first() {
            if let Some(games) = self.change(id).begin_games(&mut new_id, out) {
                return Some(TournamentStep::Play(games));
            }
            self.changed.remove(&id);
            if self.all[&id].is_over() {
                return Some(TournamentStep::End(id));
            }
        }
        None
    }

    /// A tournament that had not started has no table.
    pub(super) fn end(&mut self, id: TournamentId, out: &mut Output) -> Option<FinalTable> {
        self.entry_of.retain(|_, (entered_in, _)| *entered_in != id);
        self.changed.remove(&id);
        self.all.remove(&id)?.end(out)
    }
}
