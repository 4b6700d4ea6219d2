//! The numbers that stand for things. Each has a type of its own, so that none is taken for another.

use std::time::Duration;

use sha2::{Digest, Sha256};
use ttt_protocol::Key;

/// The time since the server started.
pub type Time = Duration;

/// Seconds since 1970, in UTC.
pub type Date = i64;

/// A connection. Whoever accepts the connections numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnId(pub u64);

/// A player, who keeps this from one connection to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlayerId(pub u64);

/// A match. They are numbered from 1, in the order in which they begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MatchId(pub u64);

/// A tournament. They are numbered from 1, in the order in which they are opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TournamentId(pub u64);

/// An entry in one tournament. They are numbered from 0, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(pub u32);

/// All that the server keeps of a player's key. Keys are random, so a fast hash is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyHash(pub [u8; 32]);

impl KeyHash {
    pub fn of(key: Key) -> KeyHash {
        KeyHash(Sha256::digest(key.0).into())
    }
}
