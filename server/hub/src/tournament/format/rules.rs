//! The questions that a format must answer.

use crate::ids::EntryId;
use crate::records::Round;
use crate::tournament::entries::{Briefing, Entries};
use crate::tournament::scoreboard::Scoreboard;

/// No more games than this are forfeited at once.
pub(crate) const GAMES_A_BATCH: usize = 100;

pub(crate) trait Rules: Send {
    /// Who plays next? X comes first. A game with an entrant who is gone is forfeited.
    fn next_games(&self, now: &Field) -> Vec<[EntryId; 2]>;

    /// Is it over for this entrant? The tournament ends when it is over for all.
    fn outlook(&self, now: &Field, entry: EntryId) -> Outlook;

    /// What is this entrant's rank?
    fn rank(&self, scoreboard: &Scoreboard, entry: EntryId) -> u32 {
        scoreboard.rank_by_points(entry)
    }

    /// What can this entrant be told, besides their rank?
    fn briefing(&self, _: &Field, _: EntryId) -> Briefing {
        Briefing::default()
    }

    /// In a format with rounds, which is the first that is not decided for this entrant?
    fn undecided_round(&self, _: EntryId) -> Option<Round> {
        None
    }
}

/// All that the rules may look at.
pub(crate) struct Field<'a> {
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
    /// Knocked out.
    Out,
}
