//! Tournaments. `hooks` and `lobby_hooks` are where they meet a player's visit, and `lifecycle` is one tournament.

pub(crate) mod all;
mod attendance;
pub(crate) mod entries;
mod final_table;
pub(crate) mod format;
pub(crate) mod hooks;
pub(crate) mod lifecycle;
mod lobby_hooks;
pub(crate) mod scoreboard;
mod steering;
mod telling;
mod visits;
mod waiting;
