//! Ends a connection whose messages are refused again and again.

use std::time::Duration;

use tokio::time::Instant;

use crate::hub::dismissal::Dismissal;

const MAX_REFUSALS: u32 = 100;
const WINDOW: Duration = Duration::from_secs(10);

pub(super) struct Refusals {
    since: Instant,
    count: u32,
}

impl Refusals {
    pub(super) fn new() -> Refusals {
        Refusals { since: Instant::now(), count: 0 }
    }

    pub(super) fn add(&mut self) -> Result<(), Dismissal> {
        if self.since.elapsed() >= WINDOW {
            *self = Refusals::new();
        }
        self.count += 1;
        if self.count > MAX_REFUSALS {
            return Err(Dismissal::Flood { count: MAX_REFUSALS, seconds: WINDOW.as_secs() });
        }
        Ok(())
    }
}
