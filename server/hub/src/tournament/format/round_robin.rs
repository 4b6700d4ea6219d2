//! A round robin: each pair plays the same number of games.

use super::rules::{Field, GAMES_A_BATCH, Outlook, Rules};
use crate::ids::EntryId;
use crate::records::Format;

pub(super) struct RoundRobin {
    pub games: u32,
}

impl Rules for RoundRobin {
    fn next_games(&self, now: &Field) -> Vec<[EntryId; 2]> {
        let owe_a_game = |a, b| now.scoreboard.between(a, b).begun() < self.games;
        if let Some([a, b]) = now.entries.find_free_pair(owe_a_game) {
            return vec![now.scoreboard.x_in_turn(a, b)];
        }
        // An absent entrant loses nothing while any other game can still be played.
        if now.live_games > 0 {
            return Vec::new();
        }
        let owes_games = |&entry: &EntryId| self.outlook(now, entry) == Outlook::MustPlay;
        let owing: Vec<EntryId> = now.entries.ids().filter(owes_games).collect();
        if !owing.iter().all(|&entry| now.entries.is_free_or_gone(entry)) {
            return Vec::new();
        }
        let mut games = Vec::new();
        for (position, &a) in owing.iter().enumerate() {
            for &b in &owing[position + 1..] {
                if games.len() == GAMES_A_BATCH {
                    return games;
                }
                if owe_a_game(a, b) {
                    games.push(now.scoreboard.x_in_turn(a, b));
                }
            }
        }
        games
    }

    fn outlook(&self, now: &Field, entry: EntryId) -> Outlook {
        let games = Format::RoundRobin { games: self.games }.games_each(now.entries.len());
        let owes_games = u64::from(now.scoreboard.total(entry).begun()) < games;
        if owes_games { Outlook::MustPlay } else { Outlook::Done }
    }
}
