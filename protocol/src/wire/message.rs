//! Everything that is said after the greeting. Variants are only ever appended.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::announcement::Announcement;
use super::lobby::{Challenge, Invitation, LobbyJoin, LobbyPage};
use super::request::{Join, Request};
use super::work::{Lesson, Report, WorkStatus};
use super::{name::Name, snapshot::Snapshot, text::Text};
use crate::{Password, Square, Standing};

/// What a client can say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, VariantNames)]
#[non_exhaustive]
pub enum ClientMessage {
    /// The answer to [`ServerMessage::Ping`].
    Pong,
    /// A player's first message.
    Join(Join),
    /// `ply` counts the moves already made, so a repeated or late move cannot be played.
    Move {
        /// The [`Snapshot::id`] of the match.
        match_id: u64,
        /// The number of moves already made.
        ply: u8,
        /// The square to take.
        square: Square,
    },
    /// Asks for a rematch, or failing that for another game.
    Again,
    /// Gives up this match but stays, as a program does when it fails.
    Forfeit {
        /// The [`Snapshot::id`] of the match.
        match_id: u64,
    },
    /// Resigns any live match and leaves.
    Quit,
    /// A watcher's first message. With `follow`, only that player's matches are shown.
    Watch {
        /// What the instructor sees. It reserves nothing.
        name: Name,
        /// The server's password, if it has one.
        password: Option<Password>,
        /// The player to follow.
        follow: Option<Name>,
    },
    /// Shows a watcher the next live match, or the one before.
    Switch {
        /// `true` for the next match.
        forward: bool,
    },
    /// A player's first message, in place of [`ClientMessage::Join`]. The rest need it.
    JoinLobby(LobbyJoin),
    /// Asks for a page of the lobby's list.
    Look {
        /// Lists only those whose names have this in them.
        part: Text,
        /// Leaves out this many at the start.
        skip: u32,
    },
    /// Asks for this game, in place of the one asked for before.
    Seek(Request),
    /// Leaves a match, or stops waiting or watching, and stays.
    ToLobby {
        /// The live match to give up. A match that began while this was on its way is then safe.
        resigns: Option<u64>,
    },
    /// Shows this player's matches, until the next [`ClientMessage::ToLobby`]. It is only for a
    /// client that shows the list.
    Follow(Name),
    /// Challenges a person, in place of any earlier challenge.
    Challenge(Challenge),
    /// Takes the player's challenge back.
    Withdraw,
    /// Answers a challenge or an offer.
    Answer {
        /// The [`Invitation::id`].
        id: u64,
        /// `false` declines it.
        accept: bool,
    },
    /// A [`ClientMessage::JoinLobby`] that also asks for the assignment. The rest need it.
    JoinWork(LobbyJoin),
    /// How far the student is.
    Report(Report),
    /// Raises the student's hand, or with `false` lowers it.
    Hand(bool),
    /// A piece of the student's [`Recording`](crate::Recording). Each follows on from the last.
    Recording {
        /// The index of its first position. With 0, a new recording begins.
        from: u32,
        /// The answers in that position and the next ones.
        sets: Vec<u16>,
    },
}

/// What the server can say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, VariantNames)]
#[non_exhaustive]
pub enum ServerMessage {
    /// Asks whether the link still works. Answer with [`ClientMessage::Pong`].
    Ping,
    /// The client is in, under this name.
    Welcome {
        /// It may differ from the one asked for, by a number or by the roster.
        name: Name,
    },
    /// `whom` completes "Waiting for …".
    Waiting {
        /// Whom or what the client waits for.
        whom: Text,
        /// How soon the AI takes the empty seat, if it will.
        ai_in_ms: Option<u64>,
    },
    /// A match has started, resumed, changed or ended.
    Match(Snapshot),
    /// The last message changed nothing, for this reason.
    Refused(Text),
    /// A sentence to show the player.
    Notice(Text),
    /// The server's last message. `redial` tells whether it is worth coming back unchanged.
    Goodbye {
        /// Whether the same join may work later.
        redial: bool,
        /// The cause, and what to do about it.
        reason: Text,
    },
    /// The last opponent has asked for a rematch.
    RematchOffered,
    /// The player is in this tournament, with these entrants.
    Entrants {
        /// The tournament's word.
        room: Name,
        /// All who have entered, in order.
        names: Vec<Name>,
    },
    /// Where the player stands after a tournament game, and among how many.
    Rank {
        /// The player's own line.
        standing: Standing,
        /// The number of entrants.
        of: u32,
    },
    /// The tournament is over, with this final table.
    Table {
        /// The tournament's word.
        room: Name,
        /// The lines, best first.
        standings: Vec<Standing>,
    },
    /// Where the player stands now, and an arena's time left. It comes when the rank changes.
    Progress {
        /// The player's own line.
        standing: Standing,
        /// The number of entrants.
        of: u32,
        /// How much longer an arena starts games.
        left_ms: Option<u64>,
    },
    /// A final table to look at. Unlike [`ServerMessage::Table`], it does not end the visit.
    PastTable {
        /// The tournament's word.
        room: Name,
        /// The lines, best first.
        standings: Vec<Standing>,
    },
    /// Where the player is in a knockout, in words that stay true until the next of these.
    Round(Text),
    /// A page of the lobby's list. For a client that shows the list, the player is now in the lobby.
    Lobby(LobbyPage),
    /// The player has no game, and waits for none.
    Idle,
    /// The player now watches this one's matches.
    Following(Name),
    /// All the player's challenges and offers. It comes whenever they change.
    Challenges {
        /// The player's own challenge.
        sent: Option<Challenge>,
        /// Those that the player can answer, oldest first.
        received: Vec<Invitation>,
    },
    /// From the instructor. A player who has not asked for the lobby gets its words as a notice.
    Announcement(Announcement),
    /// The instructor's line is to be shown no longer.
    LineTakenDown,
    /// The assignment. It answers [`ClientMessage::JoinWork`], just after the welcome.
    Lesson(Box<Lesson>),
    /// The student's hand and AI. It comes whenever they change.
    Work(WorkStatus),
}
