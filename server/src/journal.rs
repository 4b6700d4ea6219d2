//! What the hub wants kept, what it gets back later, and the trait that keeps it.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use sha2::{Digest, Sha256};
use ttt_protocol::{Ending, Game, Key, Kind, Mark, Name, Seat, Shape, Snapshot, Standing};

use crate::hub::tournament::format::Format;
use crate::hub::tournament::format::knockout::Bracket;
use crate::instructor::roster::Student;

pub(crate) type MatchId = u64;
pub(crate) type TournamentId = u64;
/// Entries are numbered in the order in which they were made.
pub(crate) type EntryId = u32;
/// A knockout's rounds are numbered from 0.
pub(crate) type Round = usize;
/// Seconds since 1970, in UTC.
pub(crate) type Date = i64;

/// The hub never calls this. It is given any date that it needs.
pub(crate) fn date_now() -> Date {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as Date
}

/// Where records are kept.
pub(crate) trait Journal: Send + 'static {
    type Error: std::fmt::Display + Send;

    fn write(&mut self, record: &Record) -> Result<(), Self::Error>;
    fn has_uncommitted(&self) -> bool;
    /// Makes all that has been written survive a crash or a power cut. It waits for the disk.
    fn commit(&mut self) -> Result<(), Self::Error>;
    /// Sees all that has been written, committed or not.
    fn recall(&mut self, key: KeyHash, last_match: Option<MatchId>) -> Result<Past, Self::Error>;
}

/// Offline play touches no files.
pub(crate) struct NoJournal;

impl Journal for NoJournal {
    type Error = Infallible;

    fn write(&mut self, _: &Record) -> Result<(), Infallible> {
        Ok(())
    }

    fn has_uncommitted(&self) -> bool {
        false
    }

    fn commit(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn recall(&mut self, _: KeyHash, _: Option<MatchId>) -> Result<Past, Infallible> {
        Ok(Past::default())
    }
}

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
    /// X and O have used this much more time in a match of a knockout.
    Thought(MatchId, [Duration; 2]),
    /// No rematch can follow this finished match, so a restart need not bring it back.
    Closed(MatchId),
    /// A tournament's game was forfeited without being played.
    Unplayed(Box<MatchRecord>, Ending),
    /// A tournament is new, or has changed.
    Tournament(TournamentRecord),
    /// A tournament was stopped before its start.
    Cancelled(TournamentId),
    /// An entry is new, has a new player, or has been removed.
    Entry(TournamentId, EntryRecord),
    /// A knockout's entrant goes no further than this round, whatever their games say.
    Retired(TournamentId, EntryId, Round),
    /// An entrant has gone before the start.
    EntryWithdrawn(TournamentId, EntryId),
    /// A tournament has ended, with this line for each entry.
    FinalTable(TournamentId, Vec<(EntryId, Standing)>),
    /// The final table has been sent to this entrant, but may not have arrived.
    TableSent(KeyHash),
    /// This entrant needs the final table no more.
    TableSeen(KeyHash),
    /// Who a name stood for on the roster, whose spelling may change later.
    Student(Box<Student>),
    Joined(Name),
    Left(Name),
    Banned(Ban),
    Unbanned(Name),
    /// The instructor has sent this player away, who may not have heard it.
    SentAway(KeyHash, SentAway),
    /// That is over, or the player knows of it.
    Readmitted(KeyHash),
}

/// The facts of a match: enough to continue it after a restart.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MatchRecord {
    pub id: MatchId,
    /// X's seat, then O's.
    pub seats: [SeatRecord; 2],
    /// Ties between these two before this match.
    pub ties: u32,
    pub game: Game,
    pub ending: Option<Ending>,
    /// The side whose wishes came first. It is kept only while a rematch can follow.
    pub host: Mark,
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TournamentRecord {
    pub id: TournamentId,
    pub word: Name,
    pub format: Format,
    pub shape: Shape,
    pub move_time: Option<Duration>,
    pub phase: Phase,
    /// A knockout's entries, in the order of its bracket. It is empty until the start.
    pub draw: Vec<EntryId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Phase {
    Open,
    Running,
    /// No more games start.
    Closing,
    Finished,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryRecord {
    pub id: EntryId,
    pub name: Name,
    /// `None` after a kick, until the name's next user takes the entry over.
    pub key: Option<KeyHash>,
    pub kind: Kind,
    /// Only later matches count. An earlier entry with this name may have been deleted.
    pub after_match: MatchId,
    /// The instructor has taken it out, so its games count for nobody.
    pub is_removed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct FinalTable {
    pub id: TournamentId,
    pub room: Name,
    pub standings: Vec<Standing>,
    pub bracket: Bracket,
}

impl FinalTable {
    /// Whether any game counted. A knockout can be decided without one.
    pub(crate) fn has_results(&self) -> bool {
        !self.bracket.is_empty() || self.standings.iter().any(|line| line.wins + line.ties > 0)
    }
}

pub(crate) const BAN_HOURS: Date = 12;
pub(crate) const BAN_SECONDS: Date = BAN_HOURS * 60 * 60;

#[derive(Clone, Debug)]
pub(crate) struct Ban {
    pub name: Name,
    /// `None` if the name's user had already gone.
    pub key: Option<KeyHash>,
    pub until: Date,
}

/// A kick, a ban or a removal from a tournament.
#[derive(Clone, Debug)]
pub(crate) struct SentAway {
    /// The word of the tournament, for a removal.
    pub tournament: Option<Name>,
}

/// What the hub has forgotten, but a joining player may need.
#[derive(Default)]
pub(crate) struct Past {
    /// The match that the player last saw, if it has ended.
    pub ended: Option<MatchRecord>,
    /// A final table that the player may have missed.
    pub table: Option<Arc<FinalTable>>,
    pub table_was_sent: bool,
    pub sent_away: Option<SentAway>,
}

impl MatchRecord {
    /// The first of a series, with X as its host, in no room and no tournament.
    pub(crate) fn new(id: MatchId, seats: [SeatRecord; 2], game: Game) -> MatchRecord {
        let (ending, room, tournament) = (None, None, None);
        MatchRecord { id, seats, ties: 0, game, ending, host: Mark::X, room, tournament }
    }

    pub(crate) fn side_of(&self, key: KeyHash) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.seats[mark].key == Some(key))
    }

    /// A side's wins, counting this match.
    pub(crate) fn wins(&self, mark: Mark) -> u32 {
        let won = self.ending.is_some_and(|ending| ending.winner == Some(mark));
        self.seats[mark].wins + u32::from(won)
    }

    /// The ties, counting this match.
    pub(crate) fn all_ties(&self) -> u32 {
        self.ties + u32::from(self.ending.is_some_and(Ending::is_tie))
    }

    /// The match as `you` sees it, without its clocks.
    pub(crate) fn snapshot(&self, you: Option<Mark>) -> Snapshot {
        let seat = |mark| {
            let SeatRecord { name, kind, .. } = &self.seats[mark];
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
