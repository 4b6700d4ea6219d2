//! What every request may need.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::time::Instant;

use super::downloads::Downloads;
use crate::net::admission::Admission;
use crate::net::invitation::Inviter;
use crate::uploads::Uploads;
use ttt_hub::view::wall_layout::WallLayout;

pub(super) struct Site {
    pub admission: Arc<Admission>,
    pub inviter: Inviter,
    pub downloads: Downloads,
    /// `None` without `--check-uploads`.
    pub uploads: Option<Uploads>,
    pub wall: Mutex<SharedWall>,
}

impl Site {
    /// What a student types. It needs no escaping, because `--advertise` takes no character that
    /// means anything in HTML.
    pub(super) fn command(&self) -> String {
        let password = if self.admission.password.is_some() { " --password PASSWORD" } else { "" };
        self.inviter.best().command + password
    }
}

/// The walls that show the same page share one view, so each costs the hub nothing more.
#[derive(Default)]
pub(super) struct SharedWall {
    pub layout: WallLayout,
    /// For each page that is held, and for none: when the latest view was made, and its JSON.
    pub views: HashMap<Option<usize>, (Instant, Arc<str>)>,
}
