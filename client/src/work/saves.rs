//! Notices each save of a file. It looks at the path again and again, which works for every editor,
//! also for one that renames a new file over the old, and on a network drive.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use tokio::time::{Instant, sleep};

const LOOK_EVERY: Duration = Duration::from_millis(25);
/// An editor may empty or remove the file just before it writes it.
const TIME_TO_FINISH_A_SAVE: Duration = Duration::from_millis(400);
/// Some drives keep a file's time only to two seconds, so for this long its bytes are compared too.
const TIME_OF_DOUBT: Duration = Duration::from_millis(2500);
const COMPARE_EVERY: Duration = Duration::from_millis(250);
/// This is more than any file that is checked may have.
const MOST_BYTES_READ: u64 = 6 << 20;

/// The file's length and the time of its last change. It is `None` while there is no such file.
type Stamp = Option<(u64, Option<SystemTime>)>;

pub(super) struct Saves {
    path: PathBuf,
    /// What was last reported. It is `None` before the first time.
    stamp: Option<Stamp>,
    bytes: Option<Vec<u8>>,
    reported_at: Instant,
    compared_at: Instant,
}

impl Saves {
    pub(super) fn of(path: PathBuf) -> Saves {
        let now = Instant::now();
        Saves { path, stamp: None, bytes: None, reported_at: now, compared_at: now }
    }

    /// Waits for a save, and returns the file's bytes, or `None` if it cannot be read. The first
    /// call does not wait for one. Safe to cancel.
    pub(super) async fn next(&mut self) -> Option<Vec<u8>> {
        let mut last_whole = Instant::now();
        loop {
            let stamp = self.read_stamp();
            let is_whole = stamp.is_some_and(|(length, _)| length > 0);
            if is_whole || self.stamp == Some(stamp) {
                last_whole = Instant::now();
            }
            let is_settled = is_whole || last_whole.elapsed() >= TIME_TO_FINISH_A_SAVE;
            if is_settled && (self.stamp != Some(stamp) || self.has_changed_unseen()) {
                self.stamp = Some(stamp);
                self.bytes = stamp.and_then(|_| self.read_bytes());
                self.reported_at = Instant::now();
                return self.bytes.clone();
            }
            sleep(LOOK_EVERY).await;
        }
    }

    fn has_changed_unseen(&mut self) -> bool {
        if self.reported_at.elapsed() > TIME_OF_DOUBT || self.compared_at.elapsed() < COMPARE_EVERY
        {
            return false;
        }
        self.compared_at = Instant::now();
        self.read_bytes() != self.bytes
    }

    fn read_stamp(&self) -> Stamp {
        let file = fs::metadata(&self.path).ok().filter(fs::Metadata::is_file)?;
        Some((file.len(), file.modified().ok()))
    }

    fn read_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(&self.path).ok()?.take(MOST_BYTES_READ).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}
