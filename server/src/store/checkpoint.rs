//! Copies the write-ahead log into the database on a thread of its own. Left to the loop, each
//! copy would delay every game for as long as the disk takes to sync.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use rusqlite::Connection;

const COMMITS_BETWEEN: u32 = 100;
/// The log can only start over when nothing is being added to it, so the loop must still do the
/// last of the copying. It does that when the log has this many pages, and little is left.
pub(super) const MAX_LOG_PAGES: u32 = 10_000;

pub(super) struct Checkpointer {
    commits: u32,
    worker: Option<(SyncSender<()>, JoinHandle<()>)>,
}

impl Checkpointer {
    pub(super) fn start(db: Connection) -> Checkpointer {
        let (wake, woken) = sync_channel(0);
        // A failure here loses nothing, and the loop will meet its cause too.
        let work = move || {
            while woken.recv().is_ok() {
                let _ = db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
            }
        };
        Checkpointer { commits: 0, worker: Some((wake, std::thread::spawn(work))) }
    }

    pub(super) fn note_commit(&mut self) {
        self.commits += 1;
        if self.commits >= COMMITS_BETWEEN
            && self.worker.as_ref().is_some_and(|(wake, _)| wake.try_send(()).is_ok())
        {
            self.commits = 0;
        }
    }
}

/// Only the last connection to close removes the log, so this one must close first.
impl Drop for Checkpointer {
    fn drop(&mut self) {
        if let Some((wake, thread)) = self.worker.take() {
            drop(wake);
            let _ = thread.join();
        }
    }
}
