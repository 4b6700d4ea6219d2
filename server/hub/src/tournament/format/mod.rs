//! The formats of tournaments. Entries, absence, rest between games and the final table are the
//! same for all of them, so a format answers only the questions in `rules.rs`.

mod arena;
pub(crate) mod knockout;
mod round_robin;
pub(crate) mod rules;

use ttt_protocol::Standing;

use self::rules::Rules;
use super::scoreboard::Scoreboard;
use crate::ids::EntryId;
use crate::records::{Format, TournamentRecord};

/// The rules as they stand, which are made again after each result. They keep nothing that the
/// record and the scoreboard do not say, so a restart loses nothing.
pub(crate) fn rules_of(record: &TournamentRecord, scoreboard: &Scoreboard) -> Box<dyn Rules> {
    match record.format {
        Format::RoundRobin { games } => Box::new(round_robin::RoundRobin { games }),
        Format::Arena { .. } => Box::new(arena::Arena),
        Format::Knockout => Box::new(knockout::Knockout::new(&record.draw, scoreboard)),
    }
}

/// The order of the entrants, in a format that needs one.
pub(crate) fn draw(
    record: &TournamentRecord,
    scoreboard: &Scoreboard,
    seed: [u8; 32],
) -> Vec<EntryId> {
    match record.format {
        Format::Knockout => knockout::draw(scoreboard, seed, record.id),
        Format::RoundRobin { .. } | Format::Arena { .. } => Vec::new(),
    }
}

/// A tournament's table, best first.
pub fn standings(record: &TournamentRecord, scoreboard: &Scoreboard) -> Vec<(EntryId, Standing)> {
    let rules = rules_of(record, scoreboard);
    scoreboard.standings(|entry| rules.rank(scoreboard, entry))
}
