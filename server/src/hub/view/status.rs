//! The instructor's view of the room. This is the shape of `status --json`.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use ttt_protocol::Name;

#[derive(Serialize, Deserialize)]
pub(crate) struct Status {
    pub players: Vec<PlayerStatus>,
    pub matches: Vec<MatchStatus>,
    pub tournaments: Vec<TournamentStatus>,
    pub failures: Vec<FailureStatus>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PlayerStatus {
    pub name: Name,
    pub state: State,
    pub opponent: Option<Name>,
    pub kind: ClientKind,
    pub address: Option<IpAddr>,
    pub games: u32,
    pub seconds_since_move: Option<u64>,
    /// Why this player may need help.
    pub stuck: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Waiting,
    Playing,
    Away,
    Idle,
    Watching,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ClientKind {
    Terminal,
    Browser,
    Program,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MatchStatus {
    pub id: u64,
    pub x: Name,
    pub o: Name,
    pub ply: u8,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TournamentStatus {
    pub room: Name,
    pub started: bool,
    pub entrants: usize,
    pub live_games: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FailureStatus {
    pub address: IpAddr,
    pub name: Option<Name>,
    pub reason: String,
    pub times: u32,
    pub seconds_ago: u64,
}

impl Status {
    /// Those who seem stuck first, then by name.
    pub(crate) fn sorted(mut self) -> Status {
        self.players.sort_by_cached_key(|player| (player.stuck.is_none(), player.name.folded()));
        self
    }
}
