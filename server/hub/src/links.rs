//! Who is connected, and whose link has gone quiet. Nothing else in the hub says so.

use foldhash::{HashMap, HashSet};

use crate::ids::{ConnId, PlayerId};

#[derive(Default)]
pub(crate) struct Links {
    connections: HashMap<PlayerId, ConnId>,
    /// Connected players from whom a pong is overdue.
    quiet: HashSet<PlayerId>,
}

impl Links {
    pub(crate) fn count(&self) -> usize {
        self.connections.len()
    }

    pub(crate) fn connection_of(&self, player: PlayerId) -> Option<ConnId> {
        self.connections.get(&player).copied()
    }

    pub(crate) fn is_connected(&self, player: PlayerId) -> bool {
        self.connections.contains_key(&player)
    }

    /// Whether the player is connected, and their link works as far as we can tell.
    pub(crate) fn is_reachable(&self, player: PlayerId) -> bool {
        self.is_connected(player) && !self.quiet.contains(&player)
    }

    pub(crate) fn connect(&mut self, player: PlayerId, conn: ConnId) {
        self.connections.insert(player, conn);
    }

    /// Returns the connection that the player had.
    pub(crate) fn disconnect(&mut self, player: PlayerId) -> Option<ConnId> {
        self.quiet.remove(&player);
        self.connections.remove(&player)
    }

    pub(crate) fn note_quiet(&mut self, player: PlayerId) {
        self.quiet.insert(player);
    }

    pub(crate) fn note_heard(&mut self, player: PlayerId) {
        self.quiet.remove(&player);
    }
}
