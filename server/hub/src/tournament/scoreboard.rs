//! Who has played whom in a tournament, and with what results.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use ttt_protocol::{Ending, Kind, Mark, Name, Reason, Recording, Standing};

use crate::ids::{EntryId, MatchId};
use crate::records::{EntryRecord, MatchRecord, Round};

/// One entry's games, against one opponent or against all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// The games begun as X, and as O.
    pub begun_as: [u32; 2],
    pub ended: u32,
    pub wins: u32,
    pub ties: u32,
    pub losses: u32,
    /// The games that it resigned, forfeited or stayed away from.
    pub given_up: u32,
    /// A large round robin has 250,000 tallies, so this is no `Duration`.
    pub thinking_micros: u32,
}

impl Tally {
    pub(crate) fn begun(self) -> u32 {
        self.begun_as[Mark::X] + self.begun_as[Mark::O]
    }

    fn half_points(self) -> u32 {
        2 * self.wins + self.ties
    }
}

/// Whether this side resigned, forfeited or stayed away.
pub(crate) fn has_given_up(side: Mark, ending: Ending) -> bool {
    let was_given_up = matches!(ending.reason, Reason::Resigned | Reason::Absent | Reason::Forfeit);
    was_given_up && ending.winner != Some(side)
}

#[derive(Debug)]
struct Line {
    entry: EntryRecord,
    /// The games begun, won, tied and lost against those who have not been removed.
    total: Tally,
    last_opponent: Option<EntryId>,
    against: HashMap<EntryId, Tally>,
}

/// A removed entry keeps its line, because its games count again if it is added again.
#[derive(Debug, Default)]
pub struct Scoreboard {
    lines: BTreeMap<EntryId, Line>,
    by_name: HashMap<String, EntryId>,
    /// The round of a knockout that each of these entrants cannot win.
    retired: HashMap<EntryId, Round>,
    /// A knockout's finished games, which the wall shows. Other formats have too many to keep.
    pub games: Vec<Arc<MatchRecord>>,
    /// What plays for each entry that is a student's recorded AI.
    pub recordings: BTreeMap<EntryId, Arc<Recording>>,
}

impl Scoreboard {
    /// Adds an entry, or changes it.
    pub fn set(&mut self, entry: EntryRecord) {
        self.by_name.insert(entry.name.folded(), entry.id);
        let Some(line) = self.lines.get_mut(&entry.id) else {
            let line = Line {
                entry,
                total: Tally::default(),
                last_opponent: None,
                against: HashMap::default(),
            };
            self.lines.insert(line.entry.id, line);
            return;
        };
        let was_removed = line.entry.is_removed;
        line.entry = entry;
        if line.entry.is_removed != was_removed {
            self.count_totals_again();
        }
    }

    /// Only for an entry that has no games.
    pub(super) fn delete(&mut self, entry: EntryId) {
        self.lines.remove(&entry);
        self.by_name.retain(|_, id| *id != entry);
    }

    fn count_totals_again(&mut self) {
        let removed: HashSet<EntryId> = self.removed().map(|entry| entry.id).collect();
        for Line { total, against, .. } in self.lines.values_mut() {
            *total = Tally::default();
            for (_, tally) in against.iter().filter(|(other, _)| !removed.contains(other)) {
                total.begun_as = Mark::BOTH.map(|side| total.begun_as[side] + tally.begun_as[side]);
                total.wins += tally.wins;
                total.ties += tally.ties;
                total.losses += tally.losses;
            }
        }
    }

    pub fn entry(&self, entry: EntryId) -> &EntryRecord {
        &self.lines[&entry].entry
    }

    pub(super) fn named(&self, name: &Name) -> Option<&EntryRecord> {
        self.by_name.get(&name.folded()).map(|&entry| self.entry(entry))
    }

    /// X's entry and O's. A game with an entry that an older server deleted has none.
    pub(super) fn sides_of(&self, game: &MatchRecord) -> Option<[EntryId; 2]> {
        let [x, o] = game.seats.each_ref().map(|seat| self.named(&seat.name));
        let counts = |entry: &&EntryRecord| entry.after_match < game.id;
        Some([x.filter(counts)?.id, o.filter(counts)?.id])
    }

    /// In the order of entry.
    pub fn entrants(&self) -> impl Iterator<Item = &EntryRecord> {
        self.lines.values().map(|line| &line.entry).filter(|entry| !entry.is_removed)
    }

    pub(super) fn removed(&self) -> impl Iterator<Item = &EntryRecord> {
        self.lines.values().map(|line| &line.entry).filter(|entry| entry.is_removed)
    }

    /// Makes a new entry, which has no key yet.
    pub(super) fn add(&mut self, name: Name, kind: Kind, after_match: MatchId) -> EntryId {
        let id = EntryId(self.lines.last_key_value().map_or(0, |(last, _)| last.0 + 1));
        self.set(EntryRecord { id, name, key: None, kind, after_match, is_removed: false });
        id
    }

    pub fn retire(&mut self, entry: EntryId, round: Round) {
        self.retired.insert(entry, round);
    }

    pub(super) fn retired_in(&self, entry: EntryId) -> Option<Round> {
        self.retired.get(&entry).copied()
    }

    pub(super) fn total(&self, entry: EntryId) -> Tally {
        self.lines[&entry].total
    }

    pub(super) fn between(&self, entry: EntryId, opponent: EntryId) -> Tally {
        self.lines[&entry].against.get(&opponent).copied().unwrap_or_default()
    }

    pub(super) fn have_just_met(&self, a: EntryId, b: EntryId) -> bool {
        self.lines[&a].last_opponent == Some(b) && self.lines[&b].last_opponent == Some(a)
    }

    /// Puts first whichever of the two has been X less often against the other.
    pub(super) fn x_in_turn(&self, a: EntryId, b: EntryId) -> [EntryId; 2] {
        let [as_x, as_o] = self.between(a, b).begun_as;
        if as_x <= as_o { [a, b] } else { [b, a] }
    }

    /// `sides` is X's entry, then O's.
    pub fn note_start(&mut self, sides: [EntryId; 2]) {
        self.count(sides, |tally, side| tally.begun_as[side] += 1);
    }

    /// Without an ending, the game is still under way. One with no result counts for neither side.
    pub fn note_play(
        &mut self,
        sides: [EntryId; 2],
        thinking: [Duration; 2],
        ending: Option<Ending>,
    ) {
        self.count(sides, |tally, side| {
            let micros = u32::try_from(thinking[side].as_micros()).unwrap_or(u32::MAX);
            tally.thinking_micros = tally.thinking_micros.saturating_add(micros);
            let Some(ending @ Ending { winner, .. }) = ending else { return };
            tally.ended += 1;
            tally.wins += u32::from(winner == Some(side));
            tally.ties += u32::from(ending.is_tie());
            tally.losses += u32::from(winner == Some(side.other()));
            tally.given_up += u32::from(has_given_up(side, ending));
        });
    }

    fn count(&mut self, sides: [EntryId; 2], add_to: impl Fn(&mut Tally, Mark)) {
        for side in Mark::BOTH {
            let opponent = sides[side.other()];
            let counts = !self.entry(opponent).is_removed;
            if let Some(line) = self.lines.get_mut(&sides[side]) {
                add_to(line.against.entry(opponent).or_default(), side);
                line.last_opponent = Some(opponent);
                if counts {
                    add_to(&mut line.total, side);
                }
            }
        }
    }

    /// Equal points share a rank.
    pub(super) fn rank_by_points(&self, entry: EntryId) -> u32 {
        let own = self.total(entry).half_points();
        let is_ahead = |other: &&Line| other.total.half_points() > own && !other.entry.is_removed;
        1 + self.lines.values().filter(is_ahead).count() as u32
    }

    /// Best first.
    pub(super) fn standings(&self, rank: impl Fn(EntryId) -> u32) -> Vec<(EntryId, Standing)> {
        let line = |id| (id, self.standing(id, rank(id)));
        let mut lines: Vec<_> = self.entrants().map(|entry| line(entry.id)).collect();
        lines.sort_by_key(|(_, standing)| standing.rank);
        lines
    }

    pub(super) fn standing(&self, entry: EntryId, rank: u32) -> Standing {
        let Tally { wins, ties, losses, .. } = self.total(entry);
        Standing { rank, name: self.entry(entry).name.clone(), wins, ties, losses }
    }
}
