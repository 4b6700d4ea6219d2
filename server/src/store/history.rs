//! Reads finished matches back.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::rows::{MATCH_COLUMNS, read_match};
use super::{Store, StoreError};
use crate::record::{MatchId, MatchRecord};

pub(crate) struct Finished {
    pub record: MatchRecord,
    pub started: SystemTime,
    /// The word of its tournament.
    pub tournament: Option<String>,
}

impl Store {
    /// The next few finished matches. Reading a page at a time keeps memory flat, and means that
    /// a reader who pauses does not stop the server from recycling its log.
    pub(crate) fn finished_after(&self, id: MatchId) -> Result<Vec<Finished>, StoreError> {
        let query = format!(
            "SELECT moves, {MATCH_COLUMNS}, started,
                    (SELECT word FROM tournaments WHERE tournaments.id = tournament)
             FROM endings JOIN matches USING (id)
             WHERE id > ? ORDER BY id LIMIT 1000"
        );
        let mut statement = self.db.prepare_cached(&query)?;
        let at = statement.column_index("started")?;
        let page = statement.query_map([id], |row| {
            let started = UNIX_EPOCH + Duration::from_secs(row.get::<_, u32>(at)?.into());
            Ok(Finished { record: read_match(row)?, started, tournament: row.get(at + 1)? })
        })?;
        Ok(page.collect::<Result<_, _>>()?)
    }
}
