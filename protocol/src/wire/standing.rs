//! A tournament's table.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::name::Name;

/// One entrant's line in the table. Equal points share a rank.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub rank: u32,
    pub name: Name,
    pub wins: u32,
    pub ties: u32,
    pub losses: u32,
}

impl Standing {
    /// One for a win, and a half for a tie.
    pub fn points(&self) -> f64 {
        f64::from(self.wins) + f64::from(self.ties) / 2.0
    }

    /// The table as text. Names come last, so that wide ones cannot upset the columns.
    pub fn table(standings: &[Standing]) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            f.write_str("Rank  Points  Wins  Ties  Losses  Name")?;
            standings.iter().try_for_each(|line @ Standing { rank, name, wins, ties, losses }| {
                write!(
                    f,
                    "\n{rank:>4}  {:>6.1}  {wins:>4}  {ties:>4}  {losses:>6}  {name}",
                    line.points()
                )
            })
        })
    }
}
