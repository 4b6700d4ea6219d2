//! The ttt server. It is a library only so that its binary can be one line.

mod driver;
#[cfg(test)]
mod hub_tests;
mod instructor;
mod journal;
mod lesson;
mod listen;
mod net;
mod roster;
mod store;
mod system;
mod tls;
mod uploads;
mod waking;
mod web;

pub use instructor::start::main;
