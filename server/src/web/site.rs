//! What every request may need.

use std::collections::HashMap;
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

/// The walls that show the same page share one view, so each costs the hub nothing more.
#[derive(Default)]
pub(super) struct SharedWall {
    pub layout: WallLayout,
    /// For each page that is held, and for none: when the latest view was made, and its JSON.
    pub views: HashMap<Option<usize>, (Instant, Arc<str>)>,
}
