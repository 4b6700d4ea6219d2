//! The real server inside another program, for offline play.

use std::net::Ipv4Addr;
use std::sync::Arc;

use tokio::io::DuplexStream;

use crate::driver::Driver;
use crate::engine::{Engine, NoJournal};
use crate::hub::{Hub, Settings};
use crate::net::{
    door::{Door, Visit},
    framed,
};
use crate::record::Saved;

const PIPE_BYTES: usize = 4096;

/// A server with no sockets, files, move clocks or heartbeats. It needs a tokio runtime, and
/// stops when it and all its connections have been dropped.
pub struct Embedded(Arc<Door>);

impl Embedded {
    /// The same `seed` gives the same draws and the same moves from the AI.
    pub fn start(seed: Option<u64>) -> Embedded {
        let settings = Settings { move_time: None, ..Settings::default() };
        let hub = Hub::new(settings, seed.unwrap_or_else(rand::random), Saved::default());
        let (driver, run) = Driver::new(Engine { hub, journal: NoJournal });
        tokio::spawn(run);
        Embedded(Arc::new(Door { driver, password: None, heartbeats: false }))
    }

    /// Opens a connection, which speaks the same bytes as one over TCP.
    pub fn connect(&self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(PIPE_BYTES);
        let door = self.0.clone();
        let visit = Visit::begin(Ipv4Addr::LOCALHOST.into());
        tokio::spawn(async move { framed::serve(ours, &door, visit, None).await });
        theirs
    }
}
