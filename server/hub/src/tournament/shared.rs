//! All that passes between the hub and a tournament.

use std::time::Duration;

use ttt_protocol::{Ending, Kind, Name, Standing};

use crate::classroom::RecordedAi;
use crate::clock::TournamentTimer;
use crate::ids::{Date, EntryId, KeyHash, MatchId, PlayerId};
use crate::matches::Sides;
use crate::presence::Presence;
use crate::records::{FinalTable, MatchRecord, Record, TournamentRecord};

/// Something that has happened, and concerns a tournament.
pub(crate) enum Event<'a> {
    /// It is opened, or gets other settings before its start.
    Opened(TournamentRecord),
    /// This player gets a new entry, or the one under their name. Only matches after `last_match` count.
    Entered {
        player: PlayerId,
        key: KeyHash,
        name: Name,
        kind: Kind,
        last_match: MatchId,
    },
    /// A student's recorded AI gets an entry, which needs no player.
    RecordedEntered {
        ai: RecordedAi,
        last_match: MatchId,
    },
    /// Before the start the entry is deleted. After it, the name's next user can take it over.
    Withdrawn(EntryId),
    /// The instructor takes these out at one moment, so that none goes on because of another's removal.
    Removed(&'a [EntryId]),
    /// The instructor brings a removed entry back. It has no player yet.
    TakenBack(EntryId),
    /// How the entrant is now. They are ready if they wait for a game here.
    Seen {
        entry: EntryId,
        presence: Presence,
        is_ready: bool,
        kind: Kind,
    },
    /// The entrant has shown that they are at their screen, so their time-outs are forgiven.
    Woke(EntryId),
    /// The seed decides a knockout's draw.
    Started {
        seed: [u8; 32],
    },
    /// No more games start.
    Stopped,
    /// None of its players has been here since this date, so nobody wins anything more.
    Lapsed(Date),
    /// One of its games has ended, with these thinking times.
    GameEnded(&'a MatchRecord, [Duration; 2]),
    /// The entrant is looking at the result of a game, in this tournament or not.
    SawResult(EntryId),
    Timer(TournamentTimer),
    /// It is time to work out everyone's rank. That is too slow to do after every game.
    Refresh,
    /// The hub has nothing left to tell, so games may start. Their numbers follow `last_match`.
    Settled {
        last_match: MatchId,
    },
}

/// Something that a tournament asks the hub to do.
#[derive(Debug)]
pub(crate) enum Effect {
    Store(Record),
    /// Seat these two.
    Play(Box<MatchRecord>, Sides),
    /// This game is lost without being played, because an entrant is gone.
    Forfeit(Box<MatchRecord>, Ending),
    /// This player's entry has changed, or is gone.
    Changed(PlayerId),
    /// This player has finished a game, and now stands so, among this many.
    Ranked(PlayerId, Standing, u32),
    /// Another share of its entrants is here. `is_news` if it has begun or stopped waiting for them.
    Attendance {
        is_news: bool,
    },
    /// It is over. One that had not started has no table.
    End(Option<Box<FinalTable>>),
}
