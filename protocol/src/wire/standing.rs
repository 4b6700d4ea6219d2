//! A tournament's table.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::name::Name;

/// One entrant's line in the table. Equal points share a rank.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// Counted from 1.
    pub rank: u32,
    /// The entrant.
    pub name: Name,
    /// Games won.
    pub wins: u32,
    /// Games tied.
    pub ties: u32,
    /// Games lost.
    pub losses: u32,
}

impl Standing {
    /// One for a win, and a half for a tie.
    pub fn points(&self) -> f64 {
        f64::from(self.wins) + f64::from(self.ties) / 2.0
    }

    /// The games that had a result.
    pub fn games(&self) -> u64 {
        u64::from(self.wins) + u64::from(self.ties) + u64::from(self.losses)
    }

    /// The share of those that were won, rounded.
    pub fn percent_won(&self) -> u64 {
        (200 * u64::from(self.wins) + self.games()).checked_div(2 * self.games()).unwrap_or(0)
    }

    /// The table as text. Names come last, so that wide ones cannot upset the columns.
    pub fn table(standings: &[Standing]) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            f.write_str("Rank  Points  Wins  Ties  Losses  Games   Won  Name")?;
            standings.iter().try_for_each(|line @ Standing { rank, name, wins, ties, losses }| {
                write!(
                    f,
                    "\n{rank:>4}  {:>6.1}  {wins:>4}  {ties:>4}  {losses:>6}  {:>5}  {:>3}%  {name}",
                    line.points(), line.games(), line.percent_won()
                )
            })
        })
    }
}
