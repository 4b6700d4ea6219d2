//! The watchers. They are updated a few at a time, so that no crowd can delay a move.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use ttt_protocol::{Name, ServerMessage, Snapshot};

use super::deadlines::Timer;
use super::event::{ConnId, Watcher};
use super::matches::Matches;
use super::output::{Outgoing, Output, shared};
use crate::journal::{FinalTable, MatchId};

pub(super) const TIME_TO_READ_A_RESULT: Duration = Duration::from_secs(2);
/// About this many messages go to watchers at a time, with a pause after them.
const MESSAGES_A_BATCH: usize = 10;
pub(super) const PAUSE: Duration = Duration::from_millis(5);
/// A watcher who is further behind than this skips to the latest board.
const MAX_UNSENT: usize = 48;

/// What a watcher is looking at.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Watching {
    Match(MatchId),
    /// Whichever match starts next.
    NextMatch,
    /// Every match of the player with this folded name.
    Player(String),
}

#[derive(Debug, Default)]
struct Unsent {
    messages: Vec<Arc<Outgoing>>,
    table: Option<Arc<Outgoing>>,
    skipping: bool,
}

type Group = BTreeMap<ConnId, Unsent>;

#[derive(Debug, Default)]
pub(super) struct Audience {
    watchers: BTreeMap<ConnId, (Watcher, Watching)>,
    groups: BTreeMap<Watching, Group>,
    /// The watchers with unsent messages, in the order in which they will be served.
    with_unsent: VecDeque<ConnId>,
    last_offered: MatchId,
}

impl Audience {
    pub(super) fn len(&self) -> usize {
        self.watchers.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.watchers.is_empty() && self.groups.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Watcher> {
        self.watchers.values().map(|(watcher, _)| watcher)
    }

    pub(super) fn watching(&self, conn: ConnId) -> Option<&Watching> {
        self.watchers.get(&conn).map(|(_, watching)| watching)
    }

    /// `first` is the match to begin with, if there is one for this watcher.
    pub(super) fn add(
        &mut self,
        conn: ConnId,
        watcher: Watcher,
        first: Option<Snapshot>,
        out: &mut Output,
    ) {
        let watching = match (&watcher.follow, &first) {
            (Some(name), _) => Watching::Player(name.folded()),
            (None, Some(snapshot)) => Watching::Match(snapshot.id),
            (None, None) => Watching::NextMatch,
        };
        let waiting = || waiting_message(watcher.follow.as_ref());
        out.reply(conn, first.map_or_else(waiting, ServerMessage::Match));
        self.groups.entry(watching.clone()).or_default().insert(conn, Unsent::default());
        self.watchers.insert(conn, (watcher, watching));
    }

    pub(super) fn remove(&mut self, conn: ConnId) -> Option<Watcher> {
        let (watcher, watching) = self.watchers.remove(&conn)?;
        let group = self.groups.get_mut(&watching)?;
        group.remove(&conn);
        if group.is_empty() {
            self.groups.remove(&watching);
        }
        Some(watcher)
    }

    /// Gives each live match in turn, so that watchers spread over them.
    pub(super) fn take_next(&mut self, matches: &Matches, out: &Output) -> Option<Snapshot> {
        let next = matches.beside(self.last_offered, true)?;
        self.last_offered = next.record().id;
        Some(next.snapshot(None, out))
    }

    /// Shows a match that has started, changed or ended to all who want it.
    pub(super) fn show(&mut self, snapshot: Snapshot, out: &mut Output) {
        let id = snapshot.id;
        let has_ended = snapshot.ending.is_some();
        let names = snapshot.seats.each_ref().map(|seat| seat.name.clone());
        let message = shared(ServerMessage::Match(snapshot));
        if !has_ended {
            self.move_group(&Watching::NextMatch, Watching::Match(id));
        } else if self.groups.contains_key(&Watching::Match(id)) {
            out.timers.set(Timer::NextMatch(id), TIME_TO_READ_A_RESULT);
        }
        self.queue(&Watching::Match(id), &message, out);
        for name in names {
            let followers = Watching::Player(name.folded());
            self.queue(&followers, &message, out);
            if has_ended && self.groups.contains_key(&followers) {
                self.queue(&followers, &shared(waiting_message(Some(&name))), out);
            }
        }
    }

    /// Shows the watchers of a finished match another one, or makes them wait.
    pub(super) fn show_next_match(&mut self, from: MatchId, matches: &Matches, out: &mut Output) {
        out.timers.cancel(Timer::NextMatch(from));
        let next = self.take_next(matches, out);
        let to = next.as_ref().map_or(Watching::NextMatch, |next| Watching::Match(next.id));
        let message = shared(next.map_or_else(|| waiting_message(None), ServerMessage::Match));
        self.queue(&Watching::Match(from), &message, out);
        self.move_group(&Watching::Match(from), to);
    }

    pub(super) fn show_table(&mut self, table: &FinalTable, out: &mut Output) {
        let FinalTable { room, standings, .. } = table.clone();
        let mut groups: Vec<Watching> = self.groups.keys().cloned().collect();
        groups.retain(|watching| !matches!(watching, Watching::Player(_)));
        groups.extend(standings.iter().map(|line| Watching::Player(line.name.folded())));
        let message = shared(ServerMessage::PastTable { room, standings });
        groups.iter().for_each(|watching| self.queue(watching, &message, out));
    }

    fn move_group(&mut self, from: &Watching, to: Watching) {
        let Some(group) = self.groups.remove(from) else { return };
        for conn in group.keys() {
            self.watchers.entry(*conn).and_modify(|(_, watching)| *watching = to.clone());
        }
        self.groups.entry(to).or_default().extend(group);
    }

    fn queue(&mut self, watching: &Watching, message: &Arc<Outgoing>, out: &mut Output) {
        let Some(group) = self.groups.get_mut(watching) else { return };
        let is_table = matches!(**message, Outgoing::Message(ServerMessage::PastTable { .. }));
        for (&conn, unsent) in group {
            if unsent.messages.is_empty() && unsent.table.is_none() {
                self.with_unsent.push_back(conn);
            }
            if is_table {
                unsent.table = Some(message.clone());
                continue;
            }
            if unsent.skipping || unsent.messages.len() == MAX_UNSENT {
                unsent.skipping = true;
                unsent.messages.clear();
            }
            unsent.messages.push(message.clone());
        }
        out.timers.set_once(Timer::Watchers, PAUSE);
    }

    pub(super) fn send_batch(&mut self, out: &mut Output) {
        let mut sent = 0;
        while sent < MESSAGES_A_BATCH
            && let Some(conn) = self.with_unsent.pop_front()
        {
            let group = self.watchers.get(&conn).and_then(|(_, at)| self.groups.get_mut(at));
            if let Some(unsent) = group.and_then(|group| group.get_mut(&conn)) {
                let Unsent { messages, table, .. } = std::mem::take(unsent);
                for message in messages.into_iter().chain(table) {
                    out.reply_shared(conn, message);
                    sent += 1;
                }
            }
        }
        if !self.with_unsent.is_empty() {
            out.timers.set(Timer::Watchers, PAUSE);
        }
    }
}

fn waiting_message(followed: Option<&Name>) -> ServerMessage {
    let whom = match followed {
        Some(name) => format!("{name} to start a match"),
        None => "a match to start".into(),
    };
    ServerMessage::Waiting { whom: whom.into(), ai_in_ms: None }
}
