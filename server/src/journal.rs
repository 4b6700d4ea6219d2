//! Where the hub's records go.

use std::time::{SystemTime, UNIX_EPOCH};

use ttt_hub::records::Past;
use ttt_hub::{Date, KeyHash, MatchId, Record};
use ttt_sheets::Student;

pub(crate) fn date_now() -> Date {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as Date
}

/// Where records are kept.
pub(crate) trait Journal: Send + 'static {
    type Error: std::fmt::Display + Send;

    fn write(&mut self, record: &Record) -> Result<(), Self::Error>;
    /// Notes who a name stands for on the roster, whose spelling may change later.
    fn write_student(&mut self, student: &Student) -> Result<(), Self::Error>;
    fn has_uncommitted(&self) -> bool;
    /// Makes all that has been written survive a crash or a power cut. It waits for the disk.
    fn commit(&mut self) -> Result<(), Self::Error>;
    /// Sees all that has been written, committed or not.
    fn recall(&mut self, key: KeyHash, last_match: Option<MatchId>) -> Result<Past, Self::Error>;
}
