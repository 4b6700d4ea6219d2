//! SQLite storage: the journal that the server writes, and the history that commands read.

mod checkpoint;
mod error;
pub(crate) mod folder;
mod history;
mod open;
mod rows;
mod tournaments;
pub(crate) mod words;

use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, OptionalExtension, Params, params};
use ttt_protocol::Name;

pub(crate) use self::error::StoreError;
pub(crate) use self::history::Finished;
pub(crate) use self::rows::moves_text;
use self::rows::{MATCH_COLUMNS, read_match};
use self::words::Word;
use crate::engine::Journal;
use crate::event::Hello;
use crate::record::{MatchRecord, Past, Phase, Record, Saved, TournamentRecord};

pub(crate) struct Store {
    checkpointer: Option<checkpoint::Checkpointer>,
    db: Connection,
}

impl Store {
    /// Reads only what is live, however long the history.
    pub(crate) fn saved(&self) -> Result<Saved, StoreError> {
        let last_id = |table| {
            self.db.query_row(&format!("SELECT coalesce(max(id), 0) FROM {table}"), [], |row| {
                row.get(0)
            })
        };
        let tournaments = self.unfinished_tournaments()?;
        let query = format!(
            "SELECT live.moves, {MATCH_COLUMNS} FROM live CROSS JOIN matches USING (id)
             LEFT JOIN endings USING (id) ORDER BY live.id"
        );
        let live: Vec<_> =
            self.db.prepare(&query)?.query_map([], read_match)?.collect::<Result<_, _>>()?;
        let is_over = |record: &&MatchRecord| {
            let orphaned = record
                .tournament
                .is_some_and(|id| tournaments.iter().all(|saved| saved.record.id != id));
            orphaned || record.ending.or(record.game.ending()).is_some()
        };
        if let Some(over) = live.iter().find(is_over) {
            return Err(StoreError::Damaged(format!("match {} is both live and over", over.id)));
        }
        Ok(Saved {
            last_match_id: last_id("matches")?,
            live,
            last_tournament_id: last_id("tournaments")?,
            tournaments,
        })
    }

    fn finished_tournament(&self, room: &Name) -> Result<Option<TournamentRecord>, StoreError> {
        Ok(self.tournament(room)?.filter(|record| record.phase == Phase::Finished))
    }

    fn execute(&self, statement: &str, values: impl Params) -> Result<(), StoreError> {
        self.db.prepare_cached(statement)?.execute(values)?;
        Ok(())
    }

    fn insert_match(&self, record: &MatchRecord) -> Result<(), StoreError> {
        let MatchRecord { id, seats: [x, o], ties, game, rematch_first, room, tournament, .. } =
            record;
        let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        self.execute(
            "INSERT INTO matches (id, started, x, x_kind, x_key, x_wins, o, o_kind, o_key, o_wins,
                                  ties, size, win, first, rematch_first, room, tournament)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                started,
                x.name.as_str(),
                x.kind.word(),
                x.key.map(|key| key.0),
                x.wins,
                o.name.as_str(),
                o.kind.word(),
                o.key.map(|key| key.0),
                o.wins,
                ties,
                game.shape().size(),
                game.shape().win(),
                game.first().word(),
                rematch_first.word(),
                room.as_ref().map(|word| word.as_str()),
                tournament,
            ],
        )?;
        self.execute("INSERT INTO live VALUES (?, '')", [id])
    }

    fn ended_match(&self, id: u64) -> Result<Option<MatchRecord>, StoreError> {
        // The id comes from a client, and may be too large for SQLite.
        let Ok(id) = i64::try_from(id) else { return Ok(None) };
        let query = format!(
            "SELECT moves, {MATCH_COLUMNS} FROM endings JOIN matches USING (id) WHERE id = ?"
        );
        Ok(self.db.prepare_cached(&query)?.query_row([id], read_match).optional()?)
    }
}

impl Journal for Store {
    type Error = StoreError;

    fn write(&mut self, record: &Record) -> Result<(), StoreError> {
        if self.db.is_autocommit() {
            self.execute("BEGIN IMMEDIATE", [])?;
        }
        match record {
            Record::Started(record) => self.insert_match(record),
            Record::Moved { id, game } => self
                .execute("UPDATE live SET moves = ? WHERE id = ?", params![moves_text(game), id]),
            Record::Ended { id, game, ending } => {
                self.execute(
                    "INSERT INTO endings (moves, winner, reason, id) VALUES (?, ?, ?, ?)",
                    params![
                        moves_text(game),
                        ending.winner.map(Word::word),
                        ending.reason.word(),
                        id
                    ],
                )?;
                self.execute("DELETE FROM live WHERE id = ?", [id])
            }
            Record::Tournament(record) => self.write_tournament(record),
            Record::Entrant { tournament, entry, name, key } => self.execute(
                "REPLACE INTO entrants VALUES (?, ?, ?, ?)",
                params![tournament, entry, name.as_str(), key.map(|key| key.0)],
            ),
        }
    }

    fn commit(&mut self) -> Result<(), StoreError> {
        if !self.db.is_autocommit() {
            self.execute("COMMIT", [])?;
            self.checkpointer.iter_mut().for_each(|checkpointer| checkpointer.note_commit());
        }
        Ok(())
    }

    fn recall(&self, hello: &Hello) -> Result<Past, StoreError> {
        let ended = hello.last_match.map(|id| self.ended_match(id)).transpose()?.flatten();
        let over =
            hello.request.room().map(|room| self.finished_tournament(room)).transpose()?.flatten();
        Ok(Past {
            ended: ended.filter(|record| record.side_of(hello.key).is_some()),
            tournament: over.map(|record| self.outcome_for(record, hello.key)).transpose()?,
        })
    }

    fn has_finished(&self, room: &Name) -> Result<bool, StoreError> {
        Ok(self.finished_tournament(room)?.is_some())
    }
}
