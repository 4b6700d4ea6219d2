//! A tournament's standings. They are never stored: they are counted from its matches.

use ttt_protocol::{Ending, Name, Standing};

/// An entrant's place in the order of entry.
pub(crate) type Entry = usize;

/// A line for each entry. The ranks in them mean nothing until they are asked for.
#[derive(Debug, Default)]
pub(crate) struct Scoreboard(Vec<Standing>);

fn half_points(line: &Standing) -> u32 {
    2 * line.wins + line.ties
}

impl Scoreboard {
    pub(crate) fn add(&mut self, name: Name) {
        self.0.push(Standing { rank: 0, name, wins: 0, ties: 0, losses: 0 });
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().map(|line| &line.name)
    }

    pub(crate) fn name(&self, entry: Entry) -> &Name {
        &self.0[entry].name
    }

    /// `sides` is X's entry, then O's. A match with no result counts for neither.
    pub(crate) fn score(&mut self, sides: [Entry; 2], ending: Ending) {
        match ending.winner {
            Some(winner) => {
                self.0[sides[winner as usize]].wins += 1;
                self.0[sides[winner.other() as usize]].losses += 1;
            }
            None if ending.is_tie() => sides.into_iter().for_each(|entry| self.0[entry].ties += 1),
            None => {}
        }
    }

    pub(crate) fn standing(&self, entry: Entry) -> Standing {
        let line = &self.0[entry];
        let ahead = self.0.iter().filter(|other| half_points(other) > half_points(line)).count();
        Standing { rank: ahead as u32 + 1, ..line.clone() }
    }

    /// Best first.
    pub(crate) fn table(&self) -> Vec<Standing> {
        let mut table = self.0.clone();
        table.sort_by_key(|line| std::cmp::Reverse(half_points(line)));
        let mut rank = 1;
        for equals in table.chunk_by_mut(|a, b| half_points(a) == half_points(b)) {
            equals.iter_mut().for_each(|line| line.rank = rank);
            rank += equals.len() as u32;
        }
        table
    }
}
