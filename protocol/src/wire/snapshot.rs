//! All there is to know about a match. Starting, moving and resuming all send one of these.

use serde::{Deserialize, Serialize};

use super::{level::Level, name::Name};
use crate::{Ending, Game, Mark, Reason};

/// A whole match, as one receiver sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The match's number on its server.
    pub id: u64,
    /// The receiver's side; `None` for a watcher.
    pub you: Option<Mark>,
    /// X's seat, then O's.
    pub seats: [Seat; 2],
    /// Ties between these two so far.
    pub ties: u32,
    /// The board and its moves.
    pub game: Game,
    /// `None` while the match is live.
    pub ending: Option<Ending>,
    /// The time left for this move, if it is timed.
    pub clock_ms: Option<u64>,
    /// The next game follows by itself; there is no rematch to ask for.
    pub tournament: bool,
}

/// One side's player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    /// The player's name, or the AI's.
    pub name: Name,
    /// What makes the moves.
    pub kind: Kind,
    /// Wins against this opponent so far.
    pub wins: u32,
    /// While the player is away, how much longer the seat is held.
    pub held_ms: Option<u64>,
}

/// What makes a seat's moves.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// A person at a terminal.
    Terminal,
    /// A person at a browser.
    Browser,
    /// A student's program.
    Program,
    /// The server's own player.
    Ai(Level),
}

impl Snapshot {
    /// The seat of the side with this mark.
    pub fn seat(&self, mark: Mark) -> &Seat {
        &self.seats[mark]
    }

    /// The side to move, until the match ends.
    pub fn turn(&self) -> Option<Mark> {
        self.ending.is_none().then(|| self.game.turn())
    }

    /// A sentence that explains an ending which the board does not show.
    pub fn explanation(&self) -> Option<String> {
        let Ending { winner, reason } = self.ending?;
        let what = match reason {
            Reason::Line | Reason::Full => return None,
            Reason::Forfeit if winner.is_none() && !self.tournament => {
                return Some("The game was called off, to make way for another.".into());
            }
            Reason::Resigned | Reason::Forfeit if winner.is_none() => {
                return Some("The game was given up before both sides had moved.".into());
            }
            Reason::Resigned => "resigned",
            Reason::Time => "ran out of time",
            Reason::Absent => "stayed absent for too long",
            Reason::Forfeit => "forfeited the game",
        };
        let who = winner.map_or("Everyone", |mark| self.seat(mark.other()).name.as_str());
        Some(format!("{who} {what}."))
    }

    /// The running score, as a sentence.
    pub fn score(&self) -> String {
        let [x, o] = &self.seats;
        format!("Score: {} {}, {} {}, ties {}.", x.name, x.wins, o.name, o.wins, self.ties)
    }
}
