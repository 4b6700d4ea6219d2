//! Everyone who is connected or has a seat held, found by key, name or connection.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::ops::{Index, IndexMut};

use ttt_protocol::{Kind, Name, Request};

use crate::event::{ConnId, Time};
use crate::record::{KeyHash, MatchId, SeatRecord, TournamentId};
use crate::scoreboard::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlayerId(u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Activity {
    Idle,
    /// In the open queue, a room or a tournament.
    Waiting,
    Playing(MatchId),
    /// Still at the board of a finished match.
    Finished {
        id: MatchId,
        wants_rematch: bool,
    },
}

#[derive(Debug)]
pub(crate) struct Player {
    pub name: Name,
    pub key: KeyHash,
    pub kind: Kind,
    pub address: Option<IpAddr>,
    pub request: Request,
    pub activity: Activity,
    /// The room in which this player has one of the two places.
    pub room: Option<Name>,
    /// The tournament that this player is here for.
    pub entry: Option<(TournamentId, Entry)>,
    /// Tournament games lost on time, one after the other.
    pub time_outs: u32,
    pub games: u32,
    pub waiting_since: Time,
    pub last_move: Option<Time>,
    /// Refusals and forfeits since the last good move.
    pub refusals: u32,
    conn: Option<ConnId>,
}

impl Player {
    pub(crate) fn conn(&self) -> Option<ConnId> {
        self.conn
    }

    pub(crate) fn seat(&self) -> SeatRecord {
        SeatRecord { name: self.name.clone(), kind: self.kind, key: Some(self.key), wins: 0 }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Players {
    all: BTreeMap<PlayerId, Box<Player>>,
    by_key: HashMap<KeyHash, PlayerId>,
    by_name: HashMap<String, PlayerId>,
    by_conn: foldhash::HashMap<ConnId, PlayerId>,
    added: u64,
}

impl Players {
    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.all.iter().map(|(&id, player)| (id, &**player))
    }

    pub(crate) fn with_key(&self, key: KeyHash) -> Option<PlayerId> {
        self.by_key.get(&key).copied()
    }

    pub(crate) fn named(&self, name: &Name) -> Option<PlayerId> {
        self.by_name.get(&name.folded()).copied()
    }

    pub(crate) fn on(&self, conn: ConnId) -> Option<PlayerId> {
        self.by_conn.get(&conn).copied()
    }

    /// `name` with a number that makes it free.
    pub(crate) fn renumber(&self, name: &Name) -> Name {
        // Past a classful of namesakes, stop searching from the start: that is quadratic.
        let mut names = (2..50).chain(self.added..).map(|number| name.numbered(number));
        names.find(|name| self.named(name).is_none()).expect("numbers outnumber players")
    }

    /// The player with this key; a new one, not yet connected, if there is none.
    pub(crate) fn find_or_add(&mut self, key: KeyHash, name: Name, kind: Kind) -> PlayerId {
        *self.by_key.entry(key).or_insert_with(|| {
            self.added += 1;
            let id = PlayerId(self.added);
            self.by_name.insert(name.folded(), id);
            let player = Player {
                name,
                key,
                kind,
                address: None,
                request: Request::default(),
                activity: Activity::Idle,
                room: None,
                entry: None,
                time_outs: 0,
                games: 0,
                waiting_since: Time::ZERO,
                last_move: None,
                refusals: 0,
                conn: None,
            };
            self.all.insert(id, Box::new(player));
            id
        })
    }

    /// Sets or clears a player's connection, and returns the one before.
    pub(crate) fn connect(&mut self, id: PlayerId, conn: Option<ConnId>) -> Option<ConnId> {
        let old = std::mem::replace(&mut self[id].conn, conn);
        old.and_then(|old| self.by_conn.remove(&old));
        conn.and_then(|conn| self.by_conn.insert(conn, id));
        old
    }

    /// Forgets a player who is not connected.
    pub(crate) fn remove(&mut self, id: PlayerId) {
        if let Some(player) = self.all.remove(&id) {
            self.by_key.remove(&player.key);
            self.by_name.remove(&player.name.folded());
        }
    }

    #[cfg(test)]
    pub(crate) fn is_empty(&self) -> bool {
        self.all.len() + self.by_key.len() + self.by_name.len() + self.by_conn.len() == 0
    }
}

impl Index<PlayerId> for Players {
    type Output = Player;

    fn index(&self, id: PlayerId) -> &Player {
        &self.all[&id]
    }
}

impl IndexMut<PlayerId> for Players {
    fn index_mut(&mut self, id: PlayerId) -> &mut Player {
        self.all.get_mut(&id).expect("nothing refers to a player who has been removed")
    }
}
