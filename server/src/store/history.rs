//! Reads the past for the instructor's commands. It is read a page at a time. That keeps memory
//! flat, and a reader who pauses does not stop the server from reusing its log.

use std::ops::Range;

use rusqlite::params;
use ttt_protocol::Name;

use super::rows::{NameColumn, read_match};
use super::{Store, StoreError};
use ttt_hub::records::MatchRecord;
use ttt_hub::{Date, Meetings};
use ttt_sheets::Student;

/// A last sighting of those who have not left: they are connected, or were when the server stopped.
pub(super) const STILL_HERE: &str =
    "SELECT date, name, FALSE FROM players, last_seen WHERE away_since IS NULL";

pub(crate) struct StoredMatch {
    pub record: MatchRecord,
    pub started: Date,
    /// The word of its tournament.
    pub tournament: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Sighting {
    pub date: Date,
    pub name: Name,
    /// Otherwise the player was leaving.
    pub joined: bool,
}

impl Store {
    /// Visits each match that began in the period, finished or not. With `word`, it visits only
    /// those of the tournaments that have had that word.
    pub(crate) fn for_each_match<E: From<StoreError>>(
        &self,
        period: &Range<Date>,
        word: Option<&Name>,
        mut visit: impl FnMut(StoredMatch) -> Result<(), E>,
    ) -> Result<(), E> {
        let query = "SELECT matches.*, coalesce(moves, '') AS moves, winner, reason, 'X' AS host, word
                     FROM matches LEFT JOIN endings USING (id)
                     LEFT JOIN main.tournaments ON tournaments.id = tournament
                     WHERE matches.id > ?1 AND started >= ?2 AND started < ?3 AND (?4 IS NULL OR folded_word = ?4)
                     ORDER BY matches.id LIMIT 1000";
        let mut after = 0;
        loop {
            let page = self.query(
                query,
                params![after, period.start, period.end, word.map(Name::folded)],
                |row| {
                    Ok(StoredMatch {
                        record: read_match(row)?,
                        started: row.get("started")?,
                        tournament: row.get("word")?,
                    })
                },
            )?;
            let Some(last) = page.last() else { return Ok(()) };
            after = last.record.id.0;
            page.into_iter().try_for_each(&mut visit)?;
        }
    }

    /// Who has played whom since this date.
    pub(crate) fn meetings_since(&self, date: Date) -> Result<Meetings, StoreError> {
        let query = "SELECT DISTINCT x, o FROM matches WHERE started >= ? AND x_key NOT NULL AND o_key NOT NULL";
        let mut meetings = Meetings::default();
        self.query(query, [date], |row| {
            meetings.add(&row.get::<_, NameColumn>("x")?.0, &row.get::<_, NameColumn>("o")?.0);
            Ok(())
        })?;
        Ok(meetings)
    }

    /// All who have joined under a roster, as they stood on it then.
    pub(crate) fn students(&self) -> Result<Vec<Student>, StoreError> {
        self.query("SELECT * FROM students", [], |row| {
            let name = row.get::<_, NameColumn>("name")?.0;
            Ok(Student { name, id: row.get("id")?, login: row.get("login")? })
        })
    }

    /// Nothing waits for a reader here, so one query will do.
    pub(crate) fn for_each_sighting(
        &self,
        period: &Range<Date>,
        mut visit: impl FnMut(Sighting),
    ) -> Result<(), StoreError> {
        self.query(
            &format!(
                "SELECT * FROM (SELECT * FROM sightings UNION ALL {STILL_HERE})
                 WHERE date >= ? AND date < ?"
            ),
            [period.start, period.end],
            |row| {
                let name = row.get::<_, NameColumn>("name")?.0;
                visit(Sighting { date: row.get("date")?, name, joined: row.get("joined")? });
                Ok(())
            },
        )?;
        Ok(())
    }
}
