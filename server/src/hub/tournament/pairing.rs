//! Chooses which free entrants play each other.

use ttt_protocol::Mark;

use super::scoreboard::Scoreboard;
use crate::journal::EntryId;

#[derive(Debug, Default)]
pub(super) struct FreeEntries {
    /// Longest waiting first.
    entries: Vec<EntryId>,
    /// No two of the first `tried` owe each other a game, so only the others need be tried.
    tried: usize,
}

impl FreeEntries {
    pub(super) fn add(&mut self, entry: EntryId) {
        self.entries.push(entry);
    }

    pub(super) fn remove(&mut self, entry: EntryId) {
        if let Some(index) = self.entries.iter().position(|&free| free == entry) {
            self.entries.remove(index);
            if index < self.tried {
                self.tried -= 1;
            }
        }
    }

    /// Two who have begun fewer than `games` games with each other. X comes first.
    pub(super) fn for_round_robin(
        &mut self,
        scoreboard: &Scoreboard,
        games: u32,
    ) -> Option<[EntryId; 2]> {
        while let Some(&newcomer) = self.entries.get(self.tried) {
            let line = &scoreboard.lines[&newcomer];
            let owes = |other: &&EntryId| line.against(**other).begun() < games;
            if let Some(&waiting) = self.entries[..self.tried].iter().find(owes) {
                return Some(x_in_turn(scoreboard, waiting, newcomer));
            }
            self.tried += 1;
        }
        None
    }

    /// The longest waiting, and the opponent whom they have met least. X comes first. Two who have
    /// just met wait for other opponents, unless `nobody_else` is coming.
    pub(super) fn for_arena(
        &self,
        scoreboard: &Scoreboard,
        nobody_else: bool,
    ) -> Option<[EntryId; 2]> {
        let (&first, others) = self.entries.split_first()?;
        let line = &scoreboard.lines[&first];
        let just_met = |other| {
            line.last_opponent == Some(other)
                && scoreboard.lines[&other].last_opponent == Some(first)
        };
        let &second = others.iter().min_by_key(|&&it| (line.against(it).begun(), just_met(it)))?;
        if just_met(second) && others.len() == 1 && !nobody_else {
            return None;
        }
        let mut pair = x_in_turn(scoreboard, first, second);
        pair.sort_by_key(|entry| scoreboard.lines[entry].total.begun_as[Mark::X]);
        Some(pair)
    }
}

/// Puts first whichever of the two has been X less often against the other.
pub(super) fn x_in_turn(scoreboard: &Scoreboard, a: EntryId, b: EntryId) -> [EntryId; 2] {
    let [as_x, as_o] = scoreboard.lines[&a].against(b).begun_as;
    if as_x <= as_o { [a, b] } else { [b, a] }
}
