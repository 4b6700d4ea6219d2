//! From an accepted socket to events for the hub, and back.

pub(crate) mod admission;
pub(crate) mod connection;
pub(crate) mod framed;
pub(crate) mod heartbeat;

#[cfg(feature = "standalone")]
pub(crate) mod counter;
#[cfg(feature = "standalone")]
pub(crate) mod first_bytes;
#[cfg(feature = "standalone")]
pub(crate) mod invitation;
#[cfg(test)]
pub(crate) mod tests;
