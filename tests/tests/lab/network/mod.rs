//! Links that drop, lie or are encrypted.

mod forged_messages;
mod killed_server;
mod outages;
mod password_and_limits;
mod resuming;
mod separate_machines;
mod tls;
mod unreachable_server;
