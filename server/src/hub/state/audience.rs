//! The watchers, and which match each is looking at.

use std::collections::{BTreeMap, BTreeSet};

use ttt_protocol::Name;

use crate::event::{ConnId, Watcher};
use crate::record::MatchId;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gaze {
    On(MatchId),
    /// Waiting for any match.
    Idle,
    /// Waiting for the player with this folded name.
    Expecting(String),
}

#[derive(Debug, Default)]
pub(crate) struct Audience {
    watchers: BTreeMap<ConnId, (Watcher, Gaze)>,
    by_gaze: BTreeSet<(Gaze, ConnId)>,
    /// The match last handed out, so that watchers spread over the room.
    pub last_offered: MatchId,
}

impl Audience {
    pub(crate) fn len(&self) -> usize {
        self.watchers.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.watchers.is_empty() && self.by_gaze.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Watcher> {
        self.watchers.values().map(|(watcher, _)| watcher)
    }

    pub(crate) fn get(&self, conn: ConnId) -> Option<&(Watcher, Gaze)> {
        self.watchers.get(&conn)
    }

    pub(crate) fn follows(&self, conn: ConnId) -> Option<&Name> {
        self.get(conn)?.0.follow.as_ref()
    }

    pub(crate) fn with(&self, gaze: Gaze) -> Vec<ConnId> {
        let range = (gaze.clone(), ConnId(0))..=(gaze, ConnId(u64::MAX));
        self.by_gaze.range(range).map(|&(_, conn)| conn).collect()
    }

    pub(crate) fn add(&mut self, conn: ConnId, watcher: Watcher) {
        self.watchers.insert(conn, (watcher, Gaze::Idle));
        self.by_gaze.insert((Gaze::Idle, conn));
    }

    pub(crate) fn turn(&mut self, conn: ConnId, to: Gaze) {
        if let Some((_, gaze)) = self.watchers.get_mut(&conn) {
            self.by_gaze.remove(&(std::mem::replace(gaze, to.clone()), conn));
            self.by_gaze.insert((to, conn));
        }
    }

    pub(crate) fn remove(&mut self, conn: ConnId) {
        if let Some((_, gaze)) = self.watchers.remove(&conn) {
            self.by_gaze.remove(&(gaze, conn));
        }
    }
}
