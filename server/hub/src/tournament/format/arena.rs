//! An arena: whoever is free is paired, until the time is up.

use ttt_protocol::Mark;

use super::rules::{Field, Outlook, Rules};
use crate::ids::EntryId;

pub(super) struct Arena;

impl Rules for Arena {
    /// The longest waiting meets the opponent whom they have met least.
    fn next_games(&self, now: &Field) -> Vec<[EntryId; 2]> {
        let Field { scoreboard, entries, live_games } = now;
        let Some((&first, others)) = entries.free().split_first() else { return Vec::new() };
        let meetings = |&&other: &&EntryId| {
            (scoreboard.between(first, other).begun(), scoreboard.have_just_met(first, other))
        };
        let Some(&second) = others.iter().min_by_key(meetings) else { return Vec::new() };
        // Two who have just met wait for other opponents, if any are coming.
        let others_may_come = *live_games > 0 || entries.is_anyone_resting();
        if scoreboard.have_just_met(first, second) && others.len() == 1 && others_may_come {
            return Vec::new();
        }
        let mut pair = scoreboard.x_in_turn(first, second);
        pair.sort_by_key(|&entry| scoreboard.total(entry).begun_as[Mark::X]);
        vec![pair]
    }

    fn outlook(&self, _: &Field, _: EntryId) -> Outlook {
        Outlook::MayPlay
    }
}
