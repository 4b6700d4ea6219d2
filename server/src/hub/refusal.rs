//! Why a player's message or the instructor's command changed nothing.

use ttt_protocol::{IllegalMove, Name};

use crate::journal::MatchId;

/// `add` and `remove` take several names, so they read a bare full name as two.
const QUOTATION_TIP: &str = "A name with a space needs quotation marks.";

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("match {0} is over, or is not yours")]
    NotYourMatch(MatchId),
    #[error("that move was meant for another turn; look at the board again")]
    WrongTurn,
    #[error("you already have a game, or are waiting for one")]
    AlreadyBusy,
    #[error("that message is not for a player who has joined")]
    NotForPlayers,
    #[error("there is nothing for a watcher to do now")]
    NotForWatchers,
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum InstructionError {
    #[error("there is no player called {0}; ttt-server status lists the names. {QUOTATION_TIP}")]
    UnknownPlayer(Name),
    #[error("nobody called {0} is banned; check the spelling")]
    NotBanned(Name),
    #[error(
        "there is no tournament called {0} that is open or running; see ttt-server tournament \
         list, or make it with ttt-server tournament open"
    )]
    UnknownRoom(Name),
    #[error("the draw of {0} is made, so nobody can be added; open another tournament")]
    DrawIsMade(Name),
    #[error("the tournament {0} has already started; see its standings, or stop it")]
    AlreadyStarted(Name),
    #[error(
        "the tournament {0} is ending, and starts no more games; open it again when it is over"
    )]
    Ending(Name),
    #[error(
        "a tournament needs two entrants, and {room} has {count}; wait for students to join with \
         --room, or use ttt-server tournament add"
    )]
    TooFew { room: Name, count: usize },
    #[error("that makes {count} entrants, and the limit is {limit}; open a second tournament")]
    TooManyEntrants { count: usize, limit: usize },
    #[error(
        "that makes {games} games, and the limit of a round robin is 1,000,000; open it with fewer \
         --games, as an arena with --for, or with --knockout"
    )]
    TooManyGames { games: u64 },
    #[error("{name} is in the tournament {room}; remove them from it first")]
    InAnother { name: Name, room: Name },
    #[error(
        "{name} is not entered in {room}; ttt-server tournament standings lists the names. \
         {QUOTATION_TIP}"
    )]
    NotEntered { name: Name, room: Name },
}

/// What was done, in words for the instructor.
pub(crate) type InstructionResult = Result<String, InstructionError>;
