//! A time limit that stands still while ttt is suspended, as by Ctrl-Z or a closed lid.

use std::time::Duration;

use tokio::time::{Instant, sleep};

const STEP: Duration = Duration::from_millis(100);

pub(crate) async fn sleep_while_awake(mut left: Duration) {
    while !left.is_zero() {
        let began = Instant::now();
        sleep(left.min(STEP)).await;
        if began.elapsed() < 3 * STEP {
            left = left.saturating_sub(began.elapsed());
        }
    }
}

/// `None` if the time ran out.
pub(super) async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        done = work => Some(done),
        () = sleep_while_awake(limit) => None,
    }
}
