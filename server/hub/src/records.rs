//! The facts that the hub wants stored, and what it gets back later.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ttt_protocol::{
    Challenge, Ending, Game, Kind, Mark, Name, Reason, Recording, Request, Seat, Shape, Snapshot,
    Standing, Text,
};

use crate::classroom::{RecordedAi, StudentRecord};
use crate::ids::{Date, EntryId, KeyHash, MatchId, TournamentId};

/// One change to what is stored.
#[derive(Debug)]
pub enum Record {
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
    /// A move in a match of a knockout is over, and X and O have used this much more time.
    Thought(MatchId, [Duration; 2]),
    /// The move under way in a match of a knockout has taken this long so far.
    Thinking(MatchId, Duration),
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
    /// That tournament ended because nobody came back after this date. So nobody is owed its table.
    Lapsed(TournamentId, Date),
    /// The final table has been sent to this entrant, but may not have arrived.
    TableSent(KeyHash),
    /// This entrant needs the final table no more.
    TableSeen(KeyHash),
    /// A player is new, has come or gone, or wants something else.
    Player(Box<PlayerRecord>),
    /// Nothing is held for this player any more.
    Departed(KeyHash),
    /// A player's news and its date, or its end.
    News(KeyHash, Option<(Text, Date)>),
    /// A challenge is new, or has reached its player.
    Challenge(Box<ChallengeRecord>),
    ChallengeEnded(u64),
    /// Someone was connected at this date.
    Seen(Date),
    Joined(Name, Date),
    Left(Name, Date),
    Banned(Ban),
    Unbanned(Name),
    /// The instructor has sent this player away, who may not have heard it.
    SentAway(KeyHash, SentAway),
    /// That is over, or the player knows of it.
    Readmitted(KeyHash),
    Paused(Pause),
    Resumed,
    /// A student of the coding hour is new, or has changed.
    Student(Box<StudentRecord>),
    /// This student has a new recording.
    Ai(Name, RecordedAi),
    /// The recording that plays the guest's side of this match, until it ends.
    RecordedSeat(MatchId, Arc<Recording>),
    /// The recording that plays for this entry, until its tournament ends.
    RecordedEntry(TournamentId, EntryId, Arc<Recording>),
}

/// What a player wants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intent {
    /// The game that they last asked for.
    pub request: Request,
    /// Whether the hub is to find them that game whenever they have none.
    pub wants_game: bool,
    /// It counts only while they have an entry.
    pub interest: Interest,
}

/// What an entrant wants of their tournament.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, strum::EnumIter, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Interest {
    /// Their next game, or their wait, is the tournament's.
    #[default]
    Following,
    /// They have one other game first.
    Excused,
    /// They have moved on, and are called back only if they must play.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub struct PlayerRecord {
    pub key: KeyHash,
    pub name: Name,
    pub kind: Kind,
    pub intent: Intent,
    /// `None` while they are connected.
    pub away_since: Option<Date>,
}

#[derive(Clone, Debug)]
pub struct ChallengeRecord {
    pub id: u64,
    pub from: KeyHash,
    /// `None` while nobody of that name has come.
    pub to: Option<KeyHash>,
    pub wish: Challenge,
}

/// The time that has been spent in a live match of a knockout.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThinkingRecord {
    /// On X's finished moves, and O's.
    pub totals: [Duration; 2],
    /// On the move under way.
    pub turn: Duration,
}

/// The instructor has stopped the games.
#[derive(Debug)]
pub struct Pause {
    pub message: Option<Text>,
    /// The time that the mover has left, in each match that has a clock.
    pub clocks: Vec<(MatchId, Duration)>,
}

/// How a game ends that makes way for another. Only a tournament's games end so for any other cause.
pub(crate) const CALLED_OFF: Ending = Ending { winner: None, reason: Reason::Forfeit };

/// The facts of a match: enough to continue it after a restart.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchRecord {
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
pub struct SeatRecord {
    pub name: Name,
    pub kind: Kind,
    /// An AI has none.
    pub key: Option<KeyHash>,
    /// Wins against this opponent before this match.
    pub wins: u32,
}

impl SeatRecord {
    /// Whether a student's recorded AI has this seat.
    pub(crate) fn is_recorded(&self) -> bool {
        self.kind == Kind::Program && self.key.is_none()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TournamentRecord {
    pub id: TournamentId,
    pub word: Name,
    pub format: Format,
    pub shape: Shape,
    pub move_time: Option<Duration>,
    pub phase: Phase,
    /// A knockout's entries, in the order of its bracket. It is empty until the start.
    pub draw: Vec<EntryId>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, strum::EnumIter,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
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

impl Format {
    /// The games that each entrant of a round robin must play. No other format knows beforehand.
    pub fn games_each(self, entrants: usize) -> u64 {
        let Format::RoundRobin { games } = self else { return 0 };
        u64::from(games) * entrants.saturating_sub(1) as u64
    }

    pub fn games_in_all(self, entrants: usize) -> u64 {
        self.games_each(entrants) * entrants as u64 / 2
    }

    pub fn time_left(self) -> Option<Duration> {
        if let Format::Arena { left } = self { Some(left) } else { None }
    }

    /// The work of the other formats grows with the square of their size.
    pub fn max_entrants(self) -> usize {
        if self == Format::Knockout { 1000 } else { 500 }
    }
}

/// A knockout's rounds are numbered from 0.
pub type Round = usize;

pub const GAMES_A_PAIRING: u32 = 2;

/// What decided a pairing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Games,
    Time,
    Forfeit,
    Bye,
}

/// Two entrants of a knockout, of whom one goes on. It is decided once `by` is set.
///
/// A side or the winner that is still `None` then is nobody: there was a bye, or both have left.
/// With names, this is the shape of `standings --bracket --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Pairing<Entrant> {
    pub a: Option<Entrant>,
    pub b: Option<Entrant>,
    pub winner: Option<Entrant>,
    pub by: Option<By>,
    /// The first side's thinking time and the second's, where those decided it.
    #[serde(skip)]
    pub thinking: Option<[Duration; 2]>,
}

/// The rounds, from the first. Pairings 2n and 2n + 1 of a round lead to pairing n of the next.
pub type Bracket = Vec<Vec<Pairing<Name>>>;

pub fn champion(bracket: &Bracket) -> Option<&Name> {
    bracket.last()?.first()?.winner.as_ref()
}

#[derive(
    Clone, Copy, Debug, PartialEq, strum::EnumIter, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Phase {
    Open,
    Running,
    /// No more games start.
    Closing,
    Finished,
}

#[derive(Clone, Debug)]
pub struct EntryRecord {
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
pub struct FinalTable {
    pub id: TournamentId,
    pub room: Name,
    pub standings: Vec<Standing>,
    pub bracket: Bracket,
    /// The games of that bracket.
    pub games: Vec<Arc<MatchRecord>>,
}

impl FinalTable {
    /// Whether any game counted. A knockout can be decided without one.
    pub fn has_results(&self) -> bool {
        !self.bracket.is_empty() || self.standings.iter().any(|line| line.wins + line.ties > 0)
    }
}

pub const BAN_HOURS: Date = 12;
pub const BAN_SECONDS: Date = BAN_HOURS * 60 * 60;

#[derive(Clone, Debug)]
pub struct Ban {
    pub name: Name,
    /// `None` if the name's user had already gone.
    pub key: Option<KeyHash>,
    pub until: Date,
}

/// A kick, a ban or a removal from a tournament.
#[derive(Clone, Debug)]
pub struct SentAway {
    /// The word of the tournament, for a removal.
    pub tournament: Option<Name>,
}

/// What the hub has forgotten, but a joining player may need.
#[derive(Default)]
pub struct Past {
    /// The match that the player last saw, if it has ended.
    pub ended: Option<MatchRecord>,
    /// A final table that the player may have missed.
    pub table: Option<Arc<FinalTable>>,
    pub table_was_sent: bool,
    pub sent_away: Option<SentAway>,
}

impl MatchRecord {
    /// The first of a series, with X as its host, in no room and no tournament.
    pub fn new(id: MatchId, seats: [SeatRecord; 2], game: Game) -> MatchRecord {
        MatchRecord {
            id,
            seats,
            ties: 0,
            game,
            ending: None,
            host: Mark::X,
            room: None,
            tournament: None,
        }
    }

    pub fn side_of(&self, key: KeyHash) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.seats[mark].key == Some(key))
    }

    pub fn was_called_off(&self) -> bool {
        self.tournament.is_none() && self.ending == Some(CALLED_OFF)
    }

    /// A side's wins, counting this match.
    pub fn wins(&self, mark: Mark) -> u32 {
        let won = self.ending.is_some_and(|ending| ending.winner == Some(mark));
        self.seats[mark].wins + u32::from(won)
    }

    /// The ties, counting this match.
    pub fn all_ties(&self) -> u32 {
        self.ties + u32::from(self.ending.is_some_and(Ending::is_tie))
    }

    /// The match as `you` sees it, without its clocks.
    pub fn snapshot(&self, you: Option<Mark>) -> Snapshot {
        let seat = |mark| {
            let SeatRecord { name, kind, .. } = &self.seats[mark];
            Seat { name: name.clone(), kind: *kind, wins: self.wins(mark), held_ms: None }
        };
        Snapshot {
            id: self.id.0,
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
