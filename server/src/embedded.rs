//! The real server inside another program.

use std::net::Ipv4Addr;
use std::sync::Arc;

use tokio::io::DuplexStream;

use crate::driver::{Driver, Engine};
use crate::journal::NoJournal;
use crate::net::admission::{Admission, Peer};
use crate::net::framed;
use ttt_hub::Hub;
use ttt_hub::Saved;
use ttt_hub::Settings;

const PIPE_BYTES: usize = 4096;

/// A server with no sockets, files, move clocks or heartbeats. It needs a tokio runtime, and
/// stops when it and all its connections have been dropped.
pub struct Embedded(Arc<Admission>);

impl Embedded {
    /// The same `seed` gives the same draws and the same moves from the AI.
    pub fn start(seed: Option<u64>) -> Embedded {
        let settings = Settings { move_time: None, ..Settings::DEFAULT };
        let hub = Hub::new(settings, seed.unwrap_or_else(rand::random), Saved::default());
        let (driver, run) = Driver::new(Engine { hub, journal: NoJournal });
        tokio::spawn(run);
        Embedded(Arc::new(Admission { driver, password: None, roster: None, heartbeats: false }))
    }

    /// Opens a connection, which speaks the same bytes as one over TCP.
    pub fn connect(&self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(PIPE_BYTES);
        let admission = self.0.clone();
        let peer = Peer::new(Ipv4Addr::LOCALHOST.into(), 1, None);
        tokio::spawn(async move { framed::serve(ours, &admission, peer).await });
        theirs
    }
}
