//! The ttt server. Run the `ttt-server` binary, or host games in your own process with
//! [`Embedded`].

mod driver;
mod embedded;
#[cfg(test)]
mod hub_tests;
mod instructor;
mod journal;
mod listen;
mod net;
mod roster;
mod store;
mod system;
mod tls;
mod web;

pub use embedded::Embedded;
pub use instructor::start::main;
