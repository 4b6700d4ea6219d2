//! From an accepted socket to events for the hub, and back.

pub(crate) mod connection;
pub(crate) mod door;
pub(crate) mod framed;

#[cfg(feature = "standalone")]
pub(crate) mod listen;
#[cfg(feature = "standalone")]
pub(crate) mod quota;
#[cfg(test)]
mod tests;
