//! The ttt server. Run the `ttt-server` binary, or host games in your own process with
//! [`Embedded`].

// The embedded server leaves out the callers of what only an instructor or a restart needs.
#![cfg_attr(not(feature = "standalone"), allow(dead_code))]

mod ai;
mod driver;
mod embedded;
mod hub;
mod instructor;
mod journal;
mod net;

#[cfg(feature = "standalone")]
mod listen;
#[cfg(feature = "standalone")]
mod store;
#[cfg(feature = "standalone")]
mod system;
#[cfg(feature = "standalone")]
mod tls;
#[cfg(feature = "standalone")]
mod web;

pub use embedded::Embedded;
#[cfg(feature = "standalone")]
pub use instructor::commands::main;
