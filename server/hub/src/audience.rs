//! The watchers. They are updated a few at a time, so that no crowd can delay a move.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use ttt_protocol::{Name, ServerMessage, Snapshot};

use crate::clock::Timer;
use crate::event::Watcher;
use crate::ids::{ConnId, MatchId};
use crate::matches::{Match, Matches};
use crate::outgoing::{Outgoing, Wait};
use crate::records::FinalTable;
use crate::world::World;

pub const TIME_TO_READ_A_RESULT: Duration = Duration::from_secs(2);
/// About this many messages go to watchers at a time, with a pause after them.
const MESSAGES_A_BATCH: usize = 10;
pub const PAUSE_BETWEEN_WATCHERS: Duration = Duration::from_millis(5);
/// A watcher who is further behind than this skips to the latest board.
const MAX_UNSENT: usize = 48;

/// What a watcher is looking at.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Watching {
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
pub(crate) struct Audience {
    watchers: BTreeMap<ConnId, (Watcher, Watching)>,
    groups: BTreeMap<Watching, Group>,
    /// The watchers with unsent messages, in the order in which they will be served.
    with_unsent: VecDeque<ConnId>,
    last_offered: MatchId,
}

impl Audience {
    pub(crate) fn len(&self) -> usize {
        self.watchers.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.watchers.is_empty() && self.groups.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ConnId, &Watcher)> {
        self.watchers.iter().map(|(&conn, (watcher, _))| (conn, watcher))
    }

    pub(crate) fn watching(&self, conn: ConnId) -> Option<&Watching> {
        self.watchers.get(&conn).map(|(_, watching)| watching)
    }

    /// `first` is the match to begin with, if there is one for this watcher.
    pub(crate) fn add(
        &mut self,
        conn: ConnId,
        watcher: Watcher,
        first: Option<Snapshot>,
        world: &mut World,
    ) {
        let watching = match (&watcher.follow, &first) {
            (Some(name), _) => Watching::Player(name.folded()),
            (None, Some(snapshot)) => Watching::Match(MatchId(snapshot.id)),
            (None, None) => Watching::NextMatch,
        };
        world.reply(conn, match_or_wait(first, watcher.follow.clone()));
        self.groups.entry(watching.clone()).or_default().insert(conn, Unsent::default());
        self.watchers.insert(conn, (watcher, watching));
    }

    pub(crate) fn remove(&mut self, conn: ConnId) -> Option<Watcher> {
        let (watcher, watching) = self.watchers.remove(&conn)?;
        let group = self.groups.get_mut(&watching)?;
        group.remove(&conn);
        if group.is_empty() {
            self.groups.remove(&watching);
        }
        Some(watcher)
    }

    /// Gives each live match in turn, so that watchers spread over them.
    pub(crate) fn take_next(&mut self, matches: &Matches, world: &World) -> Option<Snapshot> {
        let next = matches.beside(self.last_offered, true)?;
        self.last_offered = next.record().id;
        Some(next.snapshot(None, world))
    }

    /// Shows a match that has started, changed or ended to all who want it.
    pub(crate) fn show(&mut self, shown: &Match, world: &mut World) {
        if self.is_empty() {
            return;
        }
        let id = shown.record().id;
        let snapshot = shown.snapshot(None, world);
        let has_ended = snapshot.ending.is_some();
        let names = snapshot.seats.each_ref().map(|seat| seat.name.clone());
        let message = Arc::new(Outgoing::Message(ServerMessage::Match(snapshot)));
        if !has_ended {
            self.move_group(&Watching::NextMatch, Watching::Match(id));
        } else if self.groups.contains_key(&Watching::Match(id)) {
            world.real_clock.set(Timer::NextMatch(id), TIME_TO_READ_A_RESULT);
        }
        self.queue(&Watching::Match(id), &message, world);
        for name in names {
            let followers = Watching::Player(name.folded());
            self.queue(&followers, &message, world);
            if has_ended && self.groups.contains_key(&followers) {
                self.queue(
                    &followers,
                    &Arc::new(Outgoing::Wait(Wait::Match(Some(name)), None)),
                    world,
                );
            }
        }
    }

    /// Shows the watchers of a finished match another one, or makes them wait.
    pub(crate) fn show_next_match(&mut self, from: MatchId, matches: &Matches, world: &mut World) {
        world.real_clock.cancel(Timer::NextMatch(from));
        let next = self.take_next(matches, world);
        let to =
            next.as_ref().map_or(Watching::NextMatch, |next| Watching::Match(MatchId(next.id)));
        let message = Arc::new(match_or_wait(next, None));
        self.queue(&Watching::Match(from), &message, world);
        self.move_group(&Watching::Match(from), to);
    }

    pub(crate) fn show_table(&mut self, table: &FinalTable, world: &mut World) {
        let FinalTable { room, standings, .. } = table.clone();
        let mut groups: Vec<Watching> = self.groups.keys().cloned().collect();
        groups.retain(|watching| !matches!(watching, Watching::Player(_)));
        groups.extend(standings.iter().map(|line| Watching::Player(line.name.folded())));
        let message = Arc::new(Outgoing::Message(ServerMessage::PastTable { room, standings }));
        for watching in &groups {
            self.queue(watching, &message, world);
        }
    }

    fn move_group(&mut self, from: &Watching, to: Watching) {
        let Some(group) = self.groups.remove(from) else { return };
        for conn in group.keys() {
            self.watchers.entry(*conn).and_modify(|(_, watching)| *watching = to.clone());
        }
        self.groups.entry(to).or_default().extend(group);
    }

    fn queue(&mut self, watching: &Watching, message: &Arc<Outgoing>, world: &mut World) {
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
        world.real_clock.set_once(Timer::Watchers, PAUSE_BETWEEN_WATCHERS);
    }

    pub(crate) fn send_batch(&mut self, world: &mut World) {
        let mut sent = 0;
        while sent < MESSAGES_A_BATCH
            && let Some(conn) = self.with_unsent.pop_front()
        {
            let group = self.watchers.get(&conn).and_then(|(_, at)| self.groups.get_mut(at));
            if let Some(unsent) = group.and_then(|group| group.get_mut(&conn)) {
                let Unsent { messages, table, .. } = std::mem::take(unsent);
                for message in messages.into_iter().chain(table) {
                    world.reply_shared(conn, message);
                    sent += 1;
                }
            }
        }
        if !self.with_unsent.is_empty() {
            world.real_clock.set(Timer::Watchers, PAUSE_BETWEEN_WATCHERS);
        }
    }
}

fn match_or_wait(snapshot: Option<Snapshot>, followed: Option<Name>) -> Outgoing {
    match snapshot {
        Some(snapshot) => Outgoing::Message(ServerMessage::Match(snapshot)),
        None => Outgoing::Wait(Wait::Match(followed), None),
    }
}
