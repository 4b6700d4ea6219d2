//! What the hub tells players. These values say what has happened, and `words.rs` words them.

use std::time::Duration;

use ttt_protocol::{Announcement, BadRecording, IllegalMove, Name, ServerMessage, Shape};

use crate::ids::{MatchId, Time};
use crate::records::{By, Format};

/// Something for a connection to send.
#[derive(Debug)]
pub enum Outgoing {
    /// A message with no sentence in it.
    Message(ServerMessage),
    /// A wait, and how soon the AI ends it.
    Wait(Wait, Option<Duration>),
    Notice(Notice),
    Stage(Stage),
    Refusal(Refusal),
    /// The last thing that a connection sends.
    Goodbye(Dismissal),
}

/// What a player or a watcher is waiting for.
#[derive(Clone, Debug, PartialEq)]
pub enum Wait {
    /// Any other player. Someone may be waiting too, but for `other_board`.
    Stranger {
        other_board: Option<Shape>,
        ai_at: Option<Time>,
    },
    /// The second player in this room.
    Room(Name),
    /// This player's answer to an offer.
    Rematch(Name),
    /// A watcher's next match, which may have to be this player's.
    Match(Option<Name>),
    TournamentStart,
    NextOpponent,
    /// The opponent in a knockout's pairing.
    Opponent {
        name: Name,
        is_away: bool,
    },
    /// The winner of another pairing, of which these sides are known.
    Winner {
        round: usize,
        sides: Vec<Name>,
    },
    AbsentEntrants,
    LastGames,
    FinalTable {
        is_out: bool,
    },
    /// The entrant's own return, after they sat idle.
    Rejoin,
    /// The opening of this tournament, which was cancelled.
    Reopening(Name),
}

/// News that asks for no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    OldGameResumes,
    UnmetWishes {
        wishes: Vec<Wish>,
        is_between_strangers: bool,
    },
    RoomFull(Name),
    /// No rematch can follow, because the opponent has gone this way.
    OpponentWent {
        name: Name,
        to: Parting,
        had_offer: bool,
    },
    /// The player's game has begun for this reason.
    Began(Cause),
    OwnOfferLapsed,
    OfferLapsed(Name),
    /// The player's game ends with no result, because they have another.
    CalledOff,
    /// The player's challenge cannot be delivered yet, for this reason.
    ChallengeWaits(Refusal),
    ChallengeDelivered(Name),
    ChallengeEnded(Refusal),
    Declined(Name),
    Unanswered(Name),
    /// The player need not answer this one's challenge or offer any more.
    NoLongerAsking(Name, Option<Unasked>),
    /// A tournament that the player could enter.
    TournamentOpen {
        room: Name,
        has_started: bool,
        /// Their screen has a lobby, from which they can.
        is_in_lobby: bool,
    },
    TournamentClosed(Name),
    TournamentSetsOptions,
    Entered(Name),
    LeftTournament(Name),
    TakenOut(Name),
    Started {
        room: Name,
        entrants: usize,
        format: Format,
    },
    /// The tournament needs `entrant`, so their other game is called off after this long.
    EndsSoon {
        room: Name,
        entrant: Name,
        time: Duration,
    },
    Announcement(Announcement),
    TournamentWaits(Name),
    TournamentGoesOn(Name),
    TimedOutTwice,
    Decided(Decision),
    Cancelled(Name),
}

/// Where the other player of a finished game has gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parting {
    Away,
    Lobby,
    AnotherGame,
}

/// Why a game has begun that its player did not ask for just then.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// Nobody came before the countdown ended.
    Countdown,
    Accepted(Name),
    /// This player has taken an offer that the hub made for us.
    Offer(Name),
    Paired(Name),
    LeftOver,
}

/// Why a challenger has stopped waiting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unasked {
    TakenBack,
    Lapsed,
    Left,
    Playing,
}

/// An option of a request that the server may be unable to follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    Board,
    Mark,
    FirstMove,
}

/// Why an entrant went on in a knockout, or out of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Bye,
    NoOpponent,
    /// Both gave the last game up.
    NeitherGoesOn {
        opponent: Name,
    },
    /// `thinking` has the entrant's own time first.
    Played {
        opponent: Name,
        has_won: bool,
        by: By,
        thinking: [Duration; 2],
    },
}

/// Where an entrant is in a knockout.
#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    /// `number` counts from 1. `game` is the opponent, and the number of the game against them.
    Round {
        number: usize,
        of: usize,
        game: Option<(Name, u32)>,
    },
    Champion,
    /// The instructor has stopped it while they were still in.
    Stopped,
    Out {
        rank: u32,
        entrants: u32,
    },
}

/// Why a client's message changed nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    NotYourMatch(MatchId),
    /// The match ended before the move could be played.
    MoveTooLate,
    WrongTurn,
    AlreadyBusy,
    GameHasBegun,
    NotForPlayers,
    NotForWatchers,
    Illegal(IllegalMove),
    /// A join with this request would be turned away.
    Barred(Dismissal),
    NotHere {
        name: Name,
        nearest: Option<Name>,
    },
    /// What was typed is the first name of all these.
    Ambiguous(Vec<Name>),
    NotPlaying(Name),
    OwnName,
    /// This recorded AI has been challenged on a larger board.
    OnlyClassic(Name),
    NotWorking,
    BadReport,
    PieceOutOfOrder,
    BadRecording(BadRecording),
    OwnBusy(Busy),
    Busy(Name, Busy),
    AlreadyChallenged(Name),
    /// The same player may be challenged again after this long.
    TooSoon(Name, Duration),
    TooManyChallenges(Name),
    ChallengeOver,
}

/// Why a player can neither make nor take a challenge.
#[derive(Clone, Debug, PartialEq)]
pub enum Busy {
    Program,
    NoLobby,
    Playing(Name),
    InTournament(Name),
}

/// Why a visit ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Dismissal {
    Quit,
    /// A newer connection has the same key.
    Replaced,
    NameTaken(Name),
    NameReserved,
    /// A student has come to work, and the server has no assignment.
    NoLesson,
    /// No server could follow the request, for this reason.
    BadRequest(&'static str),
    RoomFull,
    /// The tournament takes no more entrants.
    Late,
    TournamentFull(usize),
    ServerFull(usize),
    AddressFull(usize),
    Kicked,
    Banned,
    /// The instructor has taken the player out of this tournament.
    Removed(Name),
    /// The server has not been running, as when its laptop was shut.
    ServerSlept,
    Shutdown,
    /// The server cannot go on, for this cause.
    Failed(String),
}

impl Dismissal {
    /// Whether it is worth coming back unchanged.
    pub fn invites_redial(&self) -> bool {
        matches!(self, Dismissal::ServerSlept | Dismissal::Shutdown | Dismissal::Failed(_))
    }

    pub fn is_by_instructor(&self) -> bool {
        matches!(self, Dismissal::Kicked | Dismissal::Banned | Dismissal::Removed(_))
    }
}

/// Why `status` shows that a player may need help.
pub(crate) enum Stuck {
    Away,
    QuietLink,
    Refusals(u32),
    TimedOutTwice,
    NotMoving(Duration),
    /// The room's word is nearly that of the tournament `meant`.
    MisspeltRoom {
        word: Name,
        meant: Name,
    },
    InRoom {
        word: Name,
        waited: Duration,
    },
    InQueue(Duration),
    AtCancelled,
}
