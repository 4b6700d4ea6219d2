//! What the hub wants kept, and what it gets back later.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ttt_protocol::{Ending, Game, Key, Kind, Mark, Name, Seat, Shape, Snapshot, Standing};

use crate::scoreboard::{Entry, Scoreboard};

pub(crate) type MatchId = u64;
pub(crate) type TournamentId = u64;

/// All that the server keeps of a key. Keys are random, so a fast hash is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KeyHash(pub [u8; 32]);

impl KeyHash {
    pub(crate) fn of(key: Key) -> KeyHash {
        KeyHash(Sha256::digest(key.0).into())
    }
}

#[derive(Debug)]
pub(crate) enum Record {
    Started(Box<MatchRecord>),
    Moved {
        id: MatchId,
        game: Game,
    },
    Ended {
        id: MatchId,
        game: Game,
        ending: Ending,
    },
    /// A tournament is new, or has changed.
    Tournament(TournamentRecord),
    /// An entry is new, or has changed hands.
    Entrant {
        tournament: TournamentId,
        entry: Entry,
        name: Name,
        key: Option<KeyHash>,
    },
}

/// The facts of a match: enough to carry on with it after a restart.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MatchRecord {
    pub id: MatchId,
    /// X's seat, then O's.
    pub seats: [SeatRecord; 2],
    /// Ties between these two before this match.
    pub ties: u32,
    pub game: Game,
    pub ending: Option<Ending>,
    pub rematch_first: RematchFirst,
    pub room: Option<Name>,
    pub tournament: Option<TournamentId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SeatRecord {
    pub name: Name,
    pub kind: Kind,
    /// The AI has none.
    pub key: Option<KeyHash>,
    /// Wins against this opponent before this match.
    pub wins: u32,
}

/// Who moves first in a rematch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RematchFirst {
    Same,
    Other,
    Drawn,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TournamentRecord {
    pub id: TournamentId,
    pub word: Name,
    pub format: Format,
    pub shape: Shape,
    pub move_time: Option<Duration>,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Format {
    /// Each pair plays this many games.
    RoundRobin { games: u32 },
    /// Games start for this much longer.
    Arena { left: Duration },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Phase {
    Open,
    Running,
    /// No more games start.
    Closing,
    Finished,
}

pub(crate) struct SavedTournament {
    pub record: TournamentRecord,
    pub entrants: Vec<(Name, Option<KeyHash>)>,
    /// Each game's X and O, in the order in which they began.
    pub games: Vec<([Entry; 2], Option<Ending>)>,
}

impl SavedTournament {
    pub(crate) fn standings(&self) -> Vec<Standing> {
        let mut scoreboard = Scoreboard::default();
        self.entrants.iter().for_each(|(name, _)| scoreboard.add(name.clone()));
        for (sides, ending) in
            self.games.iter().filter_map(|&(sides, ending)| Some((sides, ending?)))
        {
            scoreboard.score(sides, ending);
        }
        scoreboard.table()
    }
}

/// What a restarted hub starts from.
#[derive(Default)]
pub(crate) struct Saved {
    pub last_match_id: MatchId,
    pub live: Vec<MatchRecord>,
    pub last_tournament_id: TournamentId,
    pub tournaments: Vec<SavedTournament>,
}

/// What the hub has forgotten, but a joining player may need.
#[derive(Default)]
pub(crate) struct Past {
    /// The match that the player last saw, if it has ended.
    pub ended: Option<MatchRecord>,
    /// Set if the room asked for was a tournament that has finished.
    pub tournament: Option<Over>,
}

pub(crate) enum Over {
    WithoutThem,
    Table { room: Name, standings: Vec<Standing> },
}

impl MatchRecord {
    pub(crate) fn side_of(&self, key: KeyHash) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.seats[mark as usize].key == Some(key))
    }

    /// A side's wins, counting this match.
    pub(crate) fn wins(&self, mark: Mark) -> u32 {
        let won = self.ending.is_some_and(|ending| ending.winner == Some(mark));
        self.seats[mark as usize].wins + u32::from(won)
    }

    /// The ties, counting this match.
    pub(crate) fn all_ties(&self) -> u32 {
        self.ties + u32::from(self.ending.is_some_and(Ending::is_tie))
    }

    /// The match as `you` sees it, without its clocks.
    pub(crate) fn snapshot(&self, you: Option<Mark>) -> Snapshot {
        let seat = |mark| {
            let SeatRecord { name, kind, .. } = &self.seats[mark as usize];
            Seat { name: name.clone(), kind: *kind, wins: self.wins(mark), held_ms: None }
        };
        Snapshot {
            id: self.id,
            you,
            seats: Mark::BOTH.map(seat),
            ties: self.all_ties(),
            game: self.game.clone(),
            ending: self.ending,
            clock_ms: None,
            tournament: self.tournament.is_some(),
        }
    }
}
