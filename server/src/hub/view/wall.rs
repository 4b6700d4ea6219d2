//! The whole room, as the projector shows it. Nothing private may be added here: no address, and
//! no word of a room that is not a tournament.

use ttt_protocol::{Name, Snapshot, Standing};

/// Every list is cut to what a screen can show, however full the server.
pub(crate) struct Wall {
    pub matches: Vec<Snapshot>,
    pub live: usize,
    /// Counted from 0.
    pub page: usize,
    pub pages: usize,
    pub waiting: Vec<Name>,
    pub all_waiting: usize,
    pub results: Vec<Snapshot>,
    pub tournaments: Vec<WallTournament>,
}

pub(crate) struct WallTournament {
    pub room: Name,
    pub phase: &'static str,
    pub entrants: usize,
    pub standings: Vec<Standing>,
}
