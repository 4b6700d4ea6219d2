//! Who has played whom in a tournament, and with what results.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use ttt_protocol::{Ending, Mark, Standing};

use crate::journal::{EntryId, EntryRecord};

/// One entry's games, against one opponent or against all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// The games begun as X, and as O.
    pub begun_as: [u32; 2],
    wins: u32,
    ties: u32,
    losses: u32,
}

impl Tally {
    pub(crate) fn begun(self) -> u32 {
        self.begun_as[Mark::X] + self.begun_as[Mark::O]
    }

    fn half_points(self) -> u32 {
        2 * self.wins + self.ties
    }

    fn subtract(&mut self, part: Tally) {
        for side in Mark::BOTH {
            self.begun_as[side] -= part.begun_as[side];
        }
        self.wins -= part.wins;
        self.ties -= part.ties;
        self.losses -= part.losses;
    }
}

#[derive(Debug)]
pub(crate) struct ScoreLine {
    pub entry: EntryRecord,
    pub total: Tally,
    pub last_opponent: Option<EntryId>,
    against: HashMap<EntryId, Tally>,
}

impl ScoreLine {
    pub(crate) fn against(&self, opponent: EntryId) -> Tally {
        self.against.get(&opponent).copied().unwrap_or_default()
    }

    fn standing(&self, rank: usize) -> Standing {
        let Tally { wins, ties, losses, .. } = self.total;
        Standing { rank: rank as u32, name: self.entry.name.clone(), wins, ties, losses }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scoreboard {
    pub lines: BTreeMap<EntryId, ScoreLine>,
}

impl Scoreboard {
    pub(crate) fn add(&mut self, entry: EntryRecord) {
        let total = Tally::default();
        let against = HashMap::default();
        self.lines.insert(entry.id, ScoreLine { entry, total, last_opponent: None, against });
    }

    /// From now on, the entry's games count for nobody.
    pub(crate) fn remove(&mut self, entry: EntryId) {
        self.lines.remove(&entry);
        for line in self.lines.values_mut() {
            line.total.subtract(line.against.remove(&entry).unwrap_or_default());
        }
    }

    /// `sides` is X's entry, then O's.
    pub(crate) fn note_start(&mut self, sides: [EntryId; 2]) {
        self.count(sides, |tally, side| tally.begun_as[side] += 1);
    }

    /// A match with no result counts for neither side.
    pub(crate) fn note_ending(&mut self, sides: [EntryId; 2], ending: Ending) {
        self.count(sides, |tally, side| {
            tally.wins += u32::from(ending.winner == Some(side));
            tally.ties += u32::from(ending.is_tie());
            tally.losses += u32::from(ending.winner == Some(side.other()));
        });
    }

    fn count(&mut self, sides: [EntryId; 2], add_to: impl Fn(&mut Tally, Mark)) {
        for side in Mark::BOTH {
            let opponent = sides[side.other()];
            if self.lines.contains_key(&opponent)
                && let Some(line) = self.lines.get_mut(&sides[side])
            {
                add_to(&mut line.total, side);
                add_to(line.against.entry(opponent).or_default(), side);
                line.last_opponent = Some(opponent);
            }
        }
    }

    pub(crate) fn standing(&self, entry: EntryId) -> Standing {
        let line = &self.lines[&entry];
        let is_ahead = |other: &&ScoreLine| other.total.half_points() > line.total.half_points();
        line.standing(1 + self.lines.values().filter(is_ahead).count())
    }

    /// Best first. Equal points share a rank.
    pub(crate) fn standings(&self) -> Vec<(EntryId, Standing)> {
        let mut lines: Vec<&ScoreLine> = self.lines.values().collect();
        lines.sort_by_key(|line| Reverse(line.total.half_points()));
        let mut standings = Vec::new();
        for equals in lines.chunk_by(|a, b| a.total.half_points() == b.total.half_points()) {
            let rank = standings.len() + 1;
            standings.extend(equals.iter().map(|line| (line.entry.id, line.standing(rank))));
        }
        standings
    }
}
