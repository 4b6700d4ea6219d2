//! What every request may need.

use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::time::Instant;

use super::downloads::Downloads;
use crate::net::admission::Admission;
use crate::net::invitation::Inviter;
use ttt_hub::view::wall_layout::WallLayout;

pub(super) struct Site {
    pub admission: Arc<Admission>,
    pub inviter: Inviter,
    pub downloads: Downloads,
    pub wall: Mutex<SharedWall>,
}

/// All the open walls show one view, so each of them costs the hub nothing more.
#[derive(Default)]
pub(super) struct SharedWall {
    pub layout: WallLayout,
    /// The latest view as JSON, and when it was made.
    pub latest: Option<(Instant, Arc<str>)>,
}
