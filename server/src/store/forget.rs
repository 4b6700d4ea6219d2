//! Deletes the past, so that its names are in no file.

use super::{Store, StoreError};
use ttt_hub::Date;
use ttt_hub::records::BAN_SECONDS;

/// An unfinished tournament keeps its games, because its standings are counted from them.
const OLD_MATCHES: &str = "SELECT id FROM matches JOIN endings USING (id) WHERE started < ?1
    AND (tournament IS NULL OR tournament IN (SELECT id FROM tournaments WHERE phase = 'finished'))";
/// A tournament goes when all of its games do.
const OLD_TOURNAMENTS: &str = "SELECT id FROM tournaments WHERE phase = 'finished' AND opened < ?1
    AND NOT EXISTS (SELECT 1 FROM matches WHERE tournament = tournaments.id AND started >= ?1)";
const OLD_PLAYERS: &str =
    "SELECT key FROM players WHERE coalesce(away_since, (SELECT date FROM last_seen)) < ?1";
const OLD_NAMES: &str = "SELECT DISTINCT name FROM sightings WHERE date < ?1";
const OLD_PROGRESS: &str =
    "FROM progress WHERE coalesce(away_since, (SELECT date FROM last_seen)) < ?1";
const OLD_BUT_UNFINISHED: &str =
    "SELECT id FROM tournaments WHERE phase != 'finished' AND opened < ?1
    UNION ALL SELECT id FROM current_matches JOIN matches USING (id)
    WHERE started < ?1 AND id NOT IN (SELECT id FROM endings)";

/// How much is from before a date.
pub(crate) struct Old {
    pub matches: u64,
    pub tournaments: u64,
    /// The names in the attendance.
    pub names: u64,
    /// The students with progress in some lesson.
    pub students: u64,
    /// Matches and tournaments that stay, because they have not finished.
    pub unfinished: u64,
}

impl Store {
    pub(crate) fn count_before(&self, date: Date) -> Result<Old, StoreError> {
        let count = |rows: &str| {
            self.db.query_row(&format!("SELECT count(*) AS old FROM ({rows})"), [date], |row| {
                row.get("old")
            })
        };
        Ok(Old {
            matches: count(OLD_MATCHES)?,
            tournaments: count(OLD_TOURNAMENTS)?,
            names: count(OLD_NAMES)?,
            students: count(&format!("SELECT DISTINCT folded_name {OLD_PROGRESS}"))?,
            unfinished: count(OLD_BUT_UNFINISHED)?,
        })
    }

    pub(crate) fn forget_before(self, date: Date, now: Date) -> Result<(), StoreError> {
        self.db.execute_batch("BEGIN IMMEDIATE")?;
        self.execute("INSERT INTO last_ids VALUES (?, ?)", self.last_ids()?)?;
        for statement in [
            format!("DELETE FROM matches WHERE id IN ({OLD_MATCHES})"),
            format!("DELETE FROM tournaments WHERE id IN ({OLD_TOURNAMENTS})"),
            "DELETE FROM sightings WHERE date < ?1".into(),
            "DELETE FROM sent_away WHERE date < ?1".into(),
            format!("DELETE {OLD_PROGRESS}"),
            "DELETE FROM news WHERE date < ?1".into(),
            format!(
                "DELETE FROM challenges WHERE from_key IN ({OLD_PLAYERS}) OR to_key IN ({OLD_PLAYERS})"
            ),
            format!("DELETE FROM players WHERE key IN ({OLD_PLAYERS})"),
        ] {
            self.execute(&statement, [date])?;
        }
        // A ban goes if it has run out, or was made before the date.
        self.execute("DELETE FROM bans WHERE until <= ?", [now.max(date + BAN_SECONDS)])?;
        // A deleted row stays in the file's free pages and in the log, until both are rewritten.
        self.db.execute_batch(
            "DELETE FROM endings WHERE id NOT IN (SELECT id FROM matches);
             DELETE FROM current_matches WHERE id NOT IN (SELECT id FROM matches);
             DELETE FROM entrants WHERE tournament NOT IN (SELECT id FROM tournaments);
             DELETE FROM removed_entrants WHERE tournament NOT IN (SELECT id FROM tournaments);
             DELETE FROM retirements WHERE tournament NOT IN (SELECT id FROM tournaments);
             DELETE FROM draws WHERE id NOT IN (SELECT id FROM tournaments);
             DELETE FROM thinking WHERE id NOT IN (SELECT id FROM matches);
             DELETE FROM ais WHERE (lesson, folded_name) NOT IN (SELECT lesson, folded_name FROM progress);
             DELETE FROM students WHERE name NOT IN
                 (SELECT name FROM sightings UNION SELECT x FROM matches UNION SELECT o FROM matches);
             COMMIT; VACUUM",
        )?;
        let is_busy: bool =
            self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get("busy"))?;
        if is_busy {
            return Err(StoreError::StillRead);
        }
        Ok(())
    }
}
