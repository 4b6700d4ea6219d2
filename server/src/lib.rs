//! The ttt server. Run the `ttt-server` binary, or host games in your own process with
//! [`Embedded`].

// The embedded server leaves out the callers of what only an instructor or a restart needs.
#![cfg_attr(not(feature = "standalone"), allow(dead_code))]

mod ai;
mod command;
mod dismissal;
mod driver;
mod embedded;
mod engine;
mod event;
mod hub;
mod net;
mod record;
mod scoreboard;
mod status;
mod wall;

#[cfg(feature = "standalone")]
mod cli;
#[cfg(feature = "standalone")]
mod store;
#[cfg(feature = "standalone")]
mod web;

#[cfg(feature = "standalone")]
pub use cli::main;
pub use embedded::Embedded;
