//! From an accepted socket to events for the hub, and back.

pub(crate) mod admission;
pub(crate) mod connection;
pub(crate) mod counter;
pub(crate) mod first_bytes;
pub(crate) mod framed;
pub(crate) mod goodbye;
pub(crate) mod heartbeat;
pub(crate) mod invitation;
pub(crate) mod pace;
#[cfg(test)]
pub(crate) mod tests;
