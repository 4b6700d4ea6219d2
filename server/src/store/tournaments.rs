//! Writes tournaments, and reads them back with their standings.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Row, params};
use ttt_protocol::{Kind, Standing};

use super::rows::{NameColumn, WordColumn, read_ending, read_match, read_shape};
use super::words::StoredWord;
use super::{Store, StoreError};
use crate::journal::date_now;
use ttt_hub::Date;
use ttt_hub::EntryId;
use ttt_hub::Scoreboard;
use ttt_hub::TournamentId;
use ttt_hub::records::Bracket;
use ttt_hub::records::EntryRecord;
use ttt_hub::records::FinalTable;
use ttt_hub::records::TournamentRecord;
use ttt_hub::records::{Format, MatchRecord};
use ttt_hub::{KeyHash, MatchId};

const ENTRY_COLUMNS: &str = "tournament, entry, name, key, kind, after_match";

pub(crate) struct Summary {
    pub record: TournamentRecord,
    pub opened: Date,
    pub entrants: u64,
    /// Those that have ended.
    pub games: u64,
}

fn read_tournament(row: &Row) -> rusqlite::Result<TournamentRecord> {
    let draw = row.get::<_, Option<String>>("entries")?.unwrap_or_default();
    Ok(TournamentRecord {
        id: TournamentId(row.get("id")?),
        word: row.get::<_, NameColumn>("word")?.0,
        shape: read_shape(row)?,
        move_time: row.get::<_, Option<_>>("move_time_ms")?.map(Duration::from_millis),
        format: match (row.get("games")?, row.get("left_ms")?) {
            (Some(games), _) => Format::RoundRobin { games },
            (None, Some(ms)) => Format::Arena { left: Duration::from_millis(ms) },
            (None, None) => Format::Knockout,
        },
        draw: draw.split(' ').filter_map(|entry| entry.parse().ok()).map(EntryId).collect(),
        phase: row.get::<_, WordColumn<_>>("phase")?.0,
    })
}

impl Store {
    pub(super) fn write_tournament(&self, record: &TournamentRecord) -> Result<usize, StoreError> {
        let TournamentRecord { id, word, shape, move_time, format, phase, draw } = record;
        let millis = |time: Duration| time.as_millis() as u64;
        let (games, left) = match *format {
            Format::RoundRobin { games } => (Some(games), None),
            Format::Arena { left } => (None, Some(millis(left))),
            Format::Knockout => (None, None),
        };
        if !draw.is_empty() {
            let entries: Vec<String> = draw.iter().map(|entry| entry.0.to_string()).collect();
            self.execute("REPLACE INTO draws VALUES (?, ?)", params![id.0, entries.join(" ")])?;
        }
        self.execute(
            "INSERT INTO tournaments VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?10)
             ON CONFLICT DO UPDATE SET word = ?2, size = ?4, win = ?5, move_time_ms = ?6, games = ?7,
                 left_ms = ?8, phase = ?9, changed = ?10",
            params![
                id.0,
                word.as_str(),
                word.folded(),
                shape.size(),
                shape.win(),
                move_time.map(millis),
                games,
                left,
                phase.word(),
                date_now()
            ],
        )
    }

    pub(super) fn write_entry(
        &self,
        id: TournamentId,
        entry: &EntryRecord,
    ) -> Result<usize, StoreError> {
        let key = entry.key.map(|key| key.0);
        let [table, other] = if entry.is_removed {
            ["removed_entrants", "entrants"]
        } else {
            ["entrants", "removed_entrants"]
        };
        self.execute(
            &format!("DELETE FROM {other} WHERE tournament = ? AND entry = ?"),
            params![id.0, entry.id.0],
        )?;
        self.execute(
            &format!("REPLACE INTO {table} ({ENTRY_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)"),
            params![
                id.0,
                entry.id.0,
                entry.name.as_str(),
                key,
                entry.kind.word(),
                entry.after_match.0
            ],
        )
    }

    /// The table is stored, so that showing it again never means counting the games again.
    pub(super) fn write_final_table(
        &self,
        id: TournamentId,
        lines: &[(EntryId, Standing)],
    ) -> Result<usize, StoreError> {
        self.execute("DELETE FROM recorded_entrants WHERE tournament = ?", [id.0])?;
        for (entry, line) in lines {
            self.execute(
                "UPDATE entrants SET rank = ?, wins = ?, ties = ?, losses = ?, final_table = 'unsent'
                 WHERE tournament = ? AND entry = ?",
                params![line.rank, line.wins, line.ties, line.losses, id.0, entry.0],
            )?;
        }
        Ok(lines.len())
    }

    pub(super) fn set_table_owed(
        &self,
        key: KeyHash,
        state: Option<&str>,
    ) -> Result<usize, StoreError> {
        let change =
            "UPDATE entrants SET final_table = ? WHERE key = ? AND final_table IS NOT NULL";
        self.execute(change, params![state, key.0])
    }

    /// The latest final table that this entrant may have missed, and whether it was sent.
    pub(super) fn table_owed_to(
        &mut self,
        key: KeyHash,
    ) -> Result<Option<(Arc<FinalTable>, bool)>, StoreError> {
        let query = "SELECT tournament, final_table = 'sent' AS was_sent FROM entrants
                     WHERE key = ? AND final_table IS NOT NULL ORDER BY tournament";
        let owed = self.query(query, [key.0], |row| {
            Ok((TournamentId(row.get("tournament")?), row.get("was_sent")?))
        })?;
        let Some(&(id, was_sent)) = owed.last() else { return Ok(None) };
        if self.last_table.as_ref().is_none_or(|table| table.id != id) {
            self.last_table = Some(Arc::new(self.final_table(id)?));
        }
        Ok(self.last_table.clone().map(|table| (table, was_sent)))
    }

    /// Oldest first.
    pub(crate) fn tournaments(&self) -> Result<Vec<TournamentRecord>, StoreError> {
        self.query(
            "SELECT * FROM tournaments LEFT JOIN draws USING (id) ORDER BY id",
            [],
            read_tournament,
        )
    }

    pub(crate) fn tournament_summaries(&self) -> Result<Vec<Summary>, StoreError> {
        let query = "SELECT *,
                (SELECT count(*) FROM entrants WHERE tournament = tournaments.id) AS entered,
                (SELECT count(*) FROM matches JOIN endings USING (id) WHERE tournament = tournaments.id) AS ended
            FROM tournaments LEFT JOIN draws USING (id) ORDER BY id";
        self.query(query, [], |row| {
            let opened = row.get("opened")?;
            let entrants = row.get("entered")?;
            let games = row.get("ended")?;
            Ok(Summary { record: read_tournament(row)?, opened, entrants, games })
        })
    }

    fn tournament(&self, id: TournamentId) -> Result<TournamentRecord, StoreError> {
        let query = "SELECT * FROM tournaments LEFT JOIN draws USING (id) WHERE id = ?";
        Ok(self.db.query_row(query, [id.0], read_tournament)?)
    }

    pub(super) fn final_table(&self, id: TournamentId) -> Result<FinalTable, StoreError> {
        let record = self.tournament(id)?;
        let standings = self.standings(id)?.into_iter().map(|(standing, _)| standing).collect();
        let games = self.knockout_games(&record)?;
        Ok(FinalTable { id, bracket: self.bracket(&record)?, room: record.word, standings, games })
    }

    fn knockout_games(
        &self,
        record: &TournamentRecord,
    ) -> Result<Vec<Arc<MatchRecord>>, StoreError> {
        if record.draw.is_empty() {
            return Ok(Vec::new());
        }
        let query = "SELECT *, 'X' AS host FROM matches JOIN endings USING (id) WHERE tournament = ? ORDER BY id";
        self.query(query, [record.id.0], |row| read_match(row).map(Arc::new))
    }

    pub(crate) fn bracket(&self, record: &TournamentRecord) -> Result<Bracket, StoreError> {
        if record.draw.is_empty() {
            return Ok(Bracket::new());
        }
        Ok(ttt_hub::bracket(&record.draw, &self.scoreboard(record.id)?))
    }

    /// Best first: the stored table if there is one, and otherwise a count of the games so far.
    pub(crate) fn standings(&self, id: TournamentId) -> Result<Vec<(Standing, Kind)>, StoreError> {
        let query =
            "SELECT * FROM entrants WHERE tournament = ? AND rank IS NOT NULL ORDER BY rank, entry";
        let stored = self.query(query, [id.0], |row| {
            let standing = Standing {
                rank: row.get("rank")?,
                name: row.get::<_, NameColumn>("name")?.0,
                wins: row.get("wins")?,
                ties: row.get("ties")?,
                losses: row.get("losses")?,
            };
            Ok((standing, row.get::<_, WordColumn<_>>("kind")?.0))
        })?;
        if !stored.is_empty() {
            return Ok(stored);
        }
        let scoreboard = self.scoreboard(id)?;
        let with_kind = |(entry, standing)| (standing, scoreboard.entry(entry).kind);
        Ok(ttt_hub::standings(&self.tournament(id)?, &scoreboard)
            .into_iter()
            .map(with_kind)
            .collect())
    }

    /// Counts the games one at a time, so that memory does not grow with their number.
    pub(super) fn scoreboard(&self, id: TournamentId) -> Result<Scoreboard, StoreError> {
        let query = format!(
            "SELECT {ENTRY_COLUMNS}, false AS is_removed FROM entrants WHERE tournament = ?1
             UNION ALL SELECT {ENTRY_COLUMNS}, true FROM removed_entrants WHERE tournament = ?1"
        );
        let entries = self.query(&query, [id.0], |row| {
            Ok(EntryRecord {
                id: EntryId(row.get("entry")?),
                name: row.get::<_, NameColumn>("name")?.0,
                key: row.get::<_, Option<_>>("key")?.map(KeyHash),
                kind: row.get::<_, WordColumn<_>>("kind")?.0,
                after_match: MatchId(row.get("after_match")?),
                is_removed: row.get("is_removed")?,
            })
        })?;
        let by_name: HashMap<&str, &EntryRecord> =
            entries.iter().map(|entry| (entry.name.as_str(), entry)).collect();
        let mut scoreboard = Scoreboard::default();
        for entry in &entries {
            scoreboard.set(entry.clone());
        }
        let query = "SELECT entry, round FROM retirements WHERE tournament = ?";
        for (entry, round) in self.query(query, [id.0], |row| Ok((row.get(0)?, row.get(1)?)))? {
            scoreboard.retire(EntryId(entry), round);
        }
        let query = "SELECT id, x, o, winner, reason, x_micros, o_micros
                     FROM matches LEFT JOIN endings USING (id) LEFT JOIN thinking USING (id)
                     WHERE tournament = ? ORDER BY id";
        self.query(query, [id.0], |row| {
            let match_id = MatchId(row.get("id")?);
            let entry = |column| -> rusqlite::Result<Option<EntryId>> {
                let entry = by_name.get(row.get_ref(column)?.as_str()?);
                Ok(entry.filter(|entry| entry.after_match < match_id).map(|entry| entry.id))
            };
            // A game with an entry that an older server deleted counts for nobody.
            if let (Some(x), Some(o)) = (entry("x")?, entry("o")?) {
                scoreboard.note_start([x, o]);
                let time = |column| {
                    row.get::<_, Option<u64>>(column)
                        .map(|micros| Duration::from_micros(micros.unwrap_or(0)))
                };
                // A live match has its own time, until it ends.
                if let Some(ending) = read_ending(row)? {
                    scoreboard.note_play(
                        [x, o],
                        [time("x_micros")?, time("o_micros")?],
                        Some(ending),
                    );
                }
            }
            Ok(())
        })?;
        let record = self.tournament(id)?;
        scoreboard.games = self.knockout_games(&record)?;
        if record.draw.iter().any(|&drawn| !entries.iter().any(|entry| entry.id == drawn)) {
            return Err(StoreError::Damaged(format!(
                "the draw of tournament {} has an unknown entry",
                id.0
            )));
        }
        Ok(scoreboard)
    }
}
