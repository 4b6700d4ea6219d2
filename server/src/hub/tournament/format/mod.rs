//! The formats of tournaments. Entries, absence, rest between games and the final table are the
//! same for all of them, so a format answers only the questions of [`Rules`].

mod arena;
pub(crate) mod knockout;
mod round_robin;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttt_protocol::Standing;

use super::entries::Entries;
use super::scoreboard::Scoreboard;
use crate::journal::{EntryId, Round, TournamentRecord};

/// No more games than this are forfeited at once.
pub(super) const GAMES_A_BATCH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Format {
    /// Each pair plays this many games.
    RoundRobin {
        games: u32,
    },
    /// Games start for this much longer.
    Arena {
        left: Duration,
    },
    Knockout,
}

/// They keep nothing that the record and the scoreboard do not say, so a restart loses nothing.
/// They are made again after each result.
pub(super) fn rules(record: &TournamentRecord, scoreboard: &Scoreboard) -> Box<dyn Rules> {
    match record.format {
        Format::RoundRobin { games } => Box::new(round_robin::RoundRobin { games }),
        Format::Arena { .. } => Box::new(arena::Arena),
        Format::Knockout => Box::new(knockout::Knockout::new(&record.draw, scoreboard)),
    }
}

/// The order of the entrants, in a format that needs one.
pub(super) fn draw(
    record: &TournamentRecord,
    scoreboard: &Scoreboard,
    seed: [u8; 32],
) -> Vec<EntryId> {
    match record.format {
        Format::Knockout => knockout::draw(scoreboard, seed, record.id),
        Format::RoundRobin { .. } | Format::Arena { .. } => Vec::new(),
    }
}

pub(super) trait Rules: Send {
    /// Who plays next? X comes first. A game with an entrant who is gone is forfeited.
    fn next_games(&self, now: &Situation) -> Vec<[EntryId; 2]>;

    /// Is it over for this entrant? The tournament ends when it is over for all.
    fn outlook(&self, now: &Situation, entry: EntryId) -> (Outlook, Words);

    /// What is the ranking?
    fn rank(&self, scoreboard: &Scoreboard, entry: EntryId) -> u32 {
        scoreboard.rank_by_points(entry)
    }

    /// Has this entrant been knocked out?
    fn is_out(&self, _: EntryId) -> bool {
        false
    }

    /// In a format with rounds, which is the first that is not decided for this entrant?
    fn undecided_round(&self, _: EntryId) -> Option<Round> {
        None
    }
}

/// All that the rules may look at.
pub(super) struct Situation<'a> {
    pub scoreboard: &'a Scoreboard,
    pub entries: &'a Entries,
    pub live_games: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outlook {
    /// The tournament cannot end without more games from this entrant.
    MustPlay,
    MayPlay,
    /// No game is left, unless the instructor adds someone.
    Done,
    Out,
}

/// For a format that can tell an entrant more than their rank.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Words {
    /// Why they went on or out. It may be empty.
    pub news: String,
    pub round: String,
    /// It completes "Waiting for …".
    pub waits_for: String,
}

impl Format {
    /// The games that each entrant must play.
    pub(crate) fn games_each(self, entrants: usize) -> u64 {
        let Format::RoundRobin { games } = self else { return 0 };
        u64::from(games) * entrants.saturating_sub(1) as u64
    }

    pub(crate) fn time_left(self) -> Option<Duration> {
        if let Format::Arena { left } = self { Some(left) } else { None }
    }

    pub(super) fn set_time_left(&mut self, time: Duration) {
        if let Format::Arena { left } = self {
            *left = time;
        }
    }

    pub(crate) fn counts_thinking(self) -> bool {
        self == Format::Knockout
    }

    /// The work of the other formats grows with the square of their size.
    pub(crate) fn max_entrants(self) -> usize {
        if self == Format::Knockout { 1000 } else { 500 }
    }

    pub(crate) fn describe(self, entrants: usize) -> String {
        let each = self.games_each(entrants);
        match self {
            Format::RoundRobin { games } => format!(
                "each pair plays {games} games, which is {each} games each and {} in all",
                each * entrants as u64 / 2
            ),
            Format::Arena { left } if left.as_millis().is_multiple_of(60_000) => {
                format!("games start for {} min", left.as_secs() / 60)
            }
            Format::Arena { left } => format!("games start for {} s", left.as_secs_f64()),
            Format::Knockout => knockout::describe(entrants),
        }
    }
}

/// Best first.
pub(crate) fn standings(
    record: &TournamentRecord,
    scores: &Scoreboard,
) -> Vec<(EntryId, Standing)> {
    let rules = rules(record, scores);
    scores.standings(|entry| rules.rank(scores, entry))
}
