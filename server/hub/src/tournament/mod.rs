//! A tournament is a machine of its own. It takes an `Event` and returns `Effect`s, which are both in
//! `shared.rs`. It knows nothing of connections, queues or screens, so it can be read and tested alone.
//!
//! `lifecycle` is one tournament, `games` starts and scores its games, `waiting` is what it does in
//! an outage, and `format` has what differs between a round robin, an arena and a knockout.

pub(crate) mod all;
mod attendance;
pub(crate) mod entries;
pub(crate) mod format;
pub(crate) mod games;
pub(crate) mod lifecycle;
mod recorded;
pub(crate) mod scoreboard;
pub(crate) mod shared;
#[cfg(test)]
mod tests;
mod waiting;
