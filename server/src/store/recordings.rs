//! The students' recorded AIs, and the copies with which games and tournaments began.

use std::collections::BTreeMap;
use std::sync::Arc;

use rusqlite::params;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use ttt_hub::classroom::RecordedAi;
use ttt_hub::{EntryId, MatchId, TournamentId};
use ttt_protocol::{Name, Recording};

use super::{Store, StoreError};

pub(super) struct RecordingColumn(pub Arc<Recording>);

impl FromSql for RecordingColumn {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let pairs = value.as_blob()?.chunks_exact(2);
        let sets: Vec<u16> = pairs.map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect();
        let recording = Recording::try_from(sets).map_err(FromSqlError::other)?;
        recording.check().map_err(FromSqlError::other)?;
        Ok(RecordingColumn(Arc::new(recording)))
    }
}

pub(super) fn bytes_of(recording: &Recording) -> Vec<u8> {
    recording.sets().iter().flat_map(|set| set.to_le_bytes()).collect()
}

impl Store {
    pub(super) fn write_ai(&self, author: &Name, ai: &RecordedAi) -> Result<usize, StoreError> {
        self.execute(
            "REPLACE INTO ais VALUES ((SELECT id FROM lessons WHERE is_current), ?, ?, ?)",
            params![author.folded(), ai.name.as_str(), bytes_of(&ai.recording)],
        )
    }

    pub(super) fn recorded_seats(&self) -> Result<BTreeMap<MatchId, Arc<Recording>>, StoreError> {
        let seats = self.query("SELECT * FROM recorded_seats", [], |row| {
            Ok((MatchId(row.get("id")?), row.get::<_, RecordingColumn>("recording")?.0))
        })?;
        Ok(seats.into_iter().collect())
    }

    pub(super) fn recorded_entrants(
        &self,
        id: TournamentId,
    ) -> Result<BTreeMap<EntryId, Arc<Recording>>, StoreError> {
        let query = "SELECT * FROM recorded_entrants WHERE tournament = ?";
        let entrants = self.query(query, [id.0], |row| {
            Ok((EntryId(row.get("entry")?), row.get::<_, RecordingColumn>("recording")?.0))
        })?;
        Ok(entrants.into_iter().collect())
    }
}
