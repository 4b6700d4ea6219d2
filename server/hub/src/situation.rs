//! What a player's screen should show, apart from a match and the lobby's list.
//!
//! The hub works a situation out from its state, compares it with the one that the connection was
//! last told, and sends the parts that differ. A new connection has been told nothing, so it gets
//! all of it. A sentence can then not outlive its cause, or be lost with a link.

use std::sync::Arc;
use std::time::Duration;

use ttt_protocol::{Announcement, Challenge, Invitation, Name, ServerMessage, Standing, Text};

use crate::clock::millis;
use crate::event::LobbyUse;
use crate::ids::{Time, TournamentId};
use crate::outgoing::{Decision, Notice, Outgoing, Stage, Wait};
use crate::players::Player;
use crate::records::Format;

/// The default is that of a player who is in a game, and whom nothing else concerns.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Situation {
    pub announcements: Announcements,
    pub entry: Option<Box<Entry>>,
    /// A tournament that the player could enter.
    pub open_tournament: Option<Name>,
    /// Their own challenge, and those that they can answer. A client with no lobby has none.
    pub challenges: Option<(Option<Challenge>, Vec<Invitation>)>,
    /// The latest thing that has happened to them.
    pub news: Option<Text>,
    pub activity: Activity,
}

/// What the instructor has put on every screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Announcements {
    /// The pause, with its message if it has one.
    pub pause: Option<Option<Text>>,
    /// The line from `say`, and when it was said.
    pub line: Option<(Text, Time)>,
}

/// The player's part in a tournament.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub tournament: TournamentId,
    pub room: Name,
    pub names: Arc<Vec<Name>>,
    pub has_started: bool,
    pub standing: Option<Standing>,
    /// A screen counts an arena's time down by itself, so it is not given one that stands still.
    pub is_time_running: bool,
    pub stage: Option<Stage>,
    pub decision: Option<Decision>,
}

/// The number counts the player's changes of place, so that a request always gets an answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Activity {
    /// They play, watch or look at a result, and a snapshot has said so.
    #[default]
    AtBoard,
    /// They look at a result, and their opponent wants a rematch.
    RematchOffered,
    Idle(u32),
    Waiting(u32, Wait),
    AtTable(TournamentId),
}

/// What the messages need, but is no reason to send one when it changes.
pub(crate) struct Details<'a> {
    pub player: &'a Player,
    /// The time of the games.
    pub now: Time,
    /// The format of the player's tournament.
    pub format: Option<Format>,
    /// How much longer it starts games, if it is an arena.
    pub time_left: Option<Duration>,
    /// Whether the tournament that they could enter has started.
    pub has_open_one_started: bool,
}

impl Announcements {
    /// The pause and the line, in that order.
    pub(crate) fn all(&self) -> Vec<Announcement> {
        let line = self.line.clone().map(|(line, _)| Announcement::Said(line));
        self.pause.clone().map(Announcement::Paused).into_iter().chain(line).collect()
    }

    /// A student's own client may know only the first messages of the protocol, so it gets notices.
    pub(crate) fn changes_since(&self, told: &Announcements, as_notices: bool) -> Vec<Outgoing> {
        let mut changes = Vec::new();
        if self.pause != told.pause {
            changes.push(self.pause.clone().map_or(Announcement::Resumed, Announcement::Paused));
        }
        let mut messages = Vec::new();
        if self.line != told.line {
            match &self.line {
                Some((line, _)) => changes.push(Announcement::Said(line.clone())),
                None if as_notices => {}
                None => messages.push(Outgoing::Message(ServerMessage::LineTakenDown)),
            }
        }
        for change in changes {
            messages.push(if as_notices {
                Outgoing::Notice(Notice::Announcement(change))
            } else {
                Outgoing::Message(ServerMessage::Announcement(change))
            });
        }
        messages
    }
}

impl Situation {
    /// The messages that turn a screen which was `told` that into one which shows this.
    pub(crate) fn changes_since(&self, told: &Situation, details: &Details) -> Vec<Outgoing> {
        let has_no_lobby = details.player.lobby == LobbyUse::None;
        let mut messages = self.announcements.changes_since(&told.announcements, has_no_lobby);
        let tournament_of =
            |situation: &Situation| situation.entry.as_ref().map(|entry| entry.tournament);
        let is_same_tournament = tournament_of(self) == tournament_of(told);
        // A client forgets its tournament at a welcome, or at the final table.
        if !is_same_tournament
            && told.entry.is_some()
            && !matches!(self.activity, Activity::AtTable(_))
        {
            let name = details.player.name.clone();
            messages.push(Outgoing::Message(ServerMessage::Welcome { name }));
        }
        if let Some(entry) = &self.entry {
            let told = told.entry.as_deref().filter(|_| is_same_tournament);
            entry.add_changes(told, details, &mut messages);
        }
        if self.challenges != told.challenges
            && let Some((sent, received)) = self.challenges.clone()
        {
            messages.push(Outgoing::Message(ServerMessage::Challenges { sent, received }));
        }
        messages.extend(self.change_of_open_tournament(told, details).map(Outgoing::Notice));
        if self.news != told.news {
            messages.extend(self.news.clone().map(ServerMessage::Notice).map(Outgoing::Message));
        }
        // A notice takes the offer of a rematch off a screen.
        let is_offer_hidden = self.activity == Activity::RematchOffered && !messages.is_empty();
        if self.activity != told.activity || is_offer_hidden {
            self.add_activity(details, &mut messages);
        }
        messages
    }

    fn change_of_open_tournament(&self, told: &Situation, details: &Details) -> Option<Notice> {
        // Someone who has just left a tournament knows of that one, and a list shows the others.
        let knows_of = |room: &Name| {
            let has_list = details.player.lobby == LobbyUse::OnScreen;
            told.entry.as_ref().is_some_and(|left| left.room == *room || has_list)
        };
        match (&self.open_tournament, &told.open_tournament) {
            (Some(room), old) if old.as_ref() != Some(room) && !knows_of(room) => {
                Some(Notice::TournamentOpen {
                    room: room.clone(),
                    has_started: details.has_open_one_started,
                    is_in_lobby: details.player.lobby == LobbyUse::OnScreen,
                })
            }
            (None, Some(room)) if self.entry.is_none() => {
                Some(Notice::TournamentClosed(room.clone()))
            }
            _ => None,
        }
    }

    fn add_activity(&self, details: &Details, messages: &mut Vec<Outgoing>) {
        match &self.activity {
            Activity::AtBoard => {}
            Activity::RematchOffered => {
                messages.push(Outgoing::Message(ServerMessage::RematchOffered))
            }
            Activity::Idle(_) => messages.push(Outgoing::Message(ServerMessage::Idle)),
            Activity::Waiting(_, wait) => {
                let mut ai_in = None;
                match wait {
                    Wait::Rejoin => messages.push(Outgoing::Notice(Notice::TimedOutTwice)),
                    Wait::Stranger { ai_at, .. } => {
                        ai_in = ai_at.map(|at| at.saturating_sub(details.now))
                    }
                    _ => {}
                }
                messages.push(Outgoing::Wait(wait.clone(), ai_in));
            }
            Activity::AtTable(_) => {
                if let Some(table) = &details.player.table {
                    let (room, standings) = (table.room.clone(), table.standings.clone());
                    messages.push(Outgoing::Message(ServerMessage::Table { room, standings }));
                }
            }
        }
    }
}

impl Entry {
    fn add_changes(&self, told: Option<&Entry>, details: &Details, messages: &mut Vec<Outgoing>) {
        let (room, entrants) = (self.room.clone(), self.names.len());
        if told.is_none_or(|told| told.names != self.names) {
            let names = self.names.to_vec();
            messages.push(Outgoing::Message(ServerMessage::Entrants { room: room.clone(), names }));
        }
        if let Some(format) = details.format
            && self.has_started
            && told.is_some_and(|told| !told.has_started)
        {
            messages.push(Outgoing::Notice(Notice::Started { room, entrants, format }));
        }
        if let Some(stage) = &self.stage
            && told.is_none_or(|told| told.stage != self.stage)
        {
            if told.is_none_or(|told| told.decision != self.decision) {
                messages.extend(self.decision.clone().map(Notice::Decided).map(Outgoing::Notice));
            }
            messages.push(Outgoing::Stage(stage.clone()));
        }
        let has_same_progress = |told: &Entry| {
            told.standing == self.standing
                && told.names == self.names
                && told.is_time_running == self.is_time_running
        };
        if let Some(standing) = self.standing.clone()
            && !told.is_some_and(has_same_progress)
        {
            let progress = ServerMessage::Progress {
                standing,
                of: entrants as u32,
                left_ms: details.time_left.map(millis),
            };
            messages.push(Outgoing::Message(progress));
        }
    }
}
