//! Time limits that are fair. They stand still while ttt is suspended, as by Ctrl-Z or a closed
//! lid, and while a program waits for a busy processor.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::system::{ProcessorUse, processor_use};

const STEP: Duration = Duration::from_millis(100);

/// Whichever of the two is reached first ends the time.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub time: Duration,
    /// Only the time for which the program really runs. Not every system can measure it.
    pub running: Duration,
}

impl Limit {
    pub(crate) fn of(time: Duration) -> Limit {
        Limit { time, running: Duration::MAX }
    }

    /// The figure to name when it has been reached.
    pub(crate) fn shortest(self) -> Duration {
        self.time.min(self.running)
    }
}

/// Returns when the limit is reached.
pub(crate) async fn wait_out(limit: Limit) {
    let mut awake = Duration::ZERO;
    let mut used = ProcessorUse::default();
    // Most calls end within one step, and so never pay for a measurement.
    let mut last: Option<ProcessorUse> = None;
    loop {
        // Many threads can wait at once, so the waiting alone could stop the time for ever.
        let counted = awake.saturating_sub(used.waiting).max(used.running.min(awake));
        if counted >= limit.time || used.running >= limit.running {
            return;
        }
        let began = Instant::now();
        sleep((limit.time - counted).min(STEP)).await;
        if began.elapsed() < 3 * STEP {
            awake += began.elapsed();
        }
        let now = processor_use();
        if let Some(last) = last {
            used.running += now.running.saturating_sub(last.running);
            used.waiting += now.waiting.saturating_sub(last.waiting);
        }
        last = Some(now);
    }
}

/// `None` if the time ran out.
pub(crate) async fn within<T>(limit: Limit, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        done = work => Some(done),
        () = wait_out(limit) => None,
    }
}
