//! Writes tournaments, and reads them back with their games.

use std::collections::HashMap;
use std::time::Duration;

use rusqlite::{OptionalExtension, Row, params};
use ttt_protocol::Name;

use super::rows::{Named, Worded, read_ending, read_shape};
use super::words::Word;
use super::{Store, StoreError};
use crate::record::{Format, KeyHash, Over, SavedTournament, TournamentId, TournamentRecord};

const COLUMNS: &str = "id, word, size, win, move_time_ms, games, left_ms, phase";

fn read_tournament(row: &Row) -> rusqlite::Result<TournamentRecord> {
    Ok(TournamentRecord {
        id: row.get(0)?,
        word: row.get::<_, Named>(1)?.0,
        shape: read_shape(row, 2)?,
        move_time: row.get::<_, Option<_>>(4)?.map(Duration::from_millis),
        format: match row.get(5)? {
            Some(games) => Format::RoundRobin { games },
            None => Format::Arena { left: Duration::from_millis(row.get(6)?) },
        },
        phase: row.get::<_, Worded<_>>(7)?.0,
    })
}

impl Store {
    pub(super) fn write_tournament(&self, record: &TournamentRecord) -> Result<(), StoreError> {
        let TournamentRecord { id, word, shape, move_time, format, phase } = record;
        let millis = |time: Duration| time.as_millis() as u64;
        let (games, left) = match *format {
            Format::RoundRobin { games } => (Some(games), None),
            Format::Arena { left } => (None, Some(millis(left))),
        };
        self.execute(
            &format!("REPLACE INTO tournaments ({COLUMNS}, folded_word) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"),
            params![id, word.as_str(), shape.size(), shape.win(), move_time.map(millis), games, left, phase.word(), word.folded()],
        )
    }

    pub(crate) fn tournament(&self, word: &Name) -> Result<Option<TournamentRecord>, StoreError> {
        let query = format!("SELECT {COLUMNS} FROM tournaments WHERE folded_word = ?");
        Ok(self
            .db
            .prepare_cached(&query)?
            .query_row([word.folded()], read_tournament)
            .optional()?)
    }

    pub(super) fn unfinished_tournaments(&self) -> Result<Vec<SavedTournament>, StoreError> {
        let mut query = self.db.prepare(&format!(
            "SELECT {COLUMNS} FROM tournaments WHERE phase != 'finished' ORDER BY id"
        ))?;
        query.query_map([], read_tournament)?.map(|record| self.with_games(record?)).collect()
    }

    /// Only an entrant is worth the counting of a whole tournament.
    pub(super) fn outcome_for(
        &self,
        record: TournamentRecord,
        key: KeyHash,
    ) -> Result<Over, StoreError> {
        let query = "SELECT 1 FROM entrants WHERE tournament = ? AND key = ?";
        if !self.db.prepare_cached(query)?.exists(params![record.id, key.0])? {
            return Ok(Over::WithoutThem);
        }
        Ok(Over::Table {
            room: record.word.clone(),
            standings: self.with_games(record)?.standings(),
        })
    }

    pub(crate) fn with_games(
        &self,
        record: TournamentRecord,
    ) -> Result<SavedTournament, StoreError> {
        // One read transaction, so that every game's players are among the entrants.
        let _snapshot =
            self.db.is_autocommit().then(|| self.db.unchecked_transaction()).transpose()?;
        let entrants = self.entrants(record.id)?;
        let entries: HashMap<_, _> =
            entrants.iter().enumerate().map(|(entry, (name, _))| (name.as_str(), entry)).collect();
        let mut query = self.db.prepare(
            "SELECT x, o, winner, reason FROM matches LEFT JOIN endings USING (id)
             WHERE tournament = ? ORDER BY id",
        )?;
        let games = query.query_map([record.id], |row| {
            let entry = |at| {
                entries
                    .get(row.get_ref(at)?.as_str()?)
                    .copied()
                    .ok_or(rusqlite::Error::QueryReturnedNoRows)
            };
            Ok(([entry(0)?, entry(1)?], read_ending(row, 2)?))
        })?;
        let games = games.collect::<Result<_, _>>()?;
        Ok(SavedTournament { record, entrants, games })
    }

    fn entrants(&self, id: TournamentId) -> rusqlite::Result<Vec<(Name, Option<KeyHash>)>> {
        let mut query = self
            .db
            .prepare("SELECT name, key FROM entrants WHERE tournament = ? ORDER BY entry")?;
        query
            .query_map([id], |row| {
                Ok((row.get::<_, Named>(0)?.0, row.get::<_, Option<_>>(1)?.map(KeyHash)))
            })?
            .collect()
    }
}
