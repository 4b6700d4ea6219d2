//! Makes a new database, or brings an older one up to date. Each is one transaction, so a kill
//! at any moment leaves the file as it was.

use super::{Store, StoreError};
use crate::journal::Journal;
use ttt_hub::Record;
use ttt_hub::records::Phase;

pub(super) const SCHEMA_VERSION: u32 = 5;
/// "ttt!", to tell our database from another program's.
pub(super) const APPLICATION_ID: u32 = 0x7474_7421;
const SCHEMA: &str = include_str!("sql/schema.sql");
const READ_SCHEMA_1: &str = include_str!("sql/migrations/read_schema_1.sql");
const TABLES_OF_SCHEMA_2: &str = include_str!("sql/migrations/2.sql");
const CHANGED_TABLES: [&str; 3] = ["current_matches", "tournaments", "entrants"];
/// Each later schema only adds tables.
const ADDED_TABLES: [(u32, &str); 3] = [
    (3, include_str!("sql/migrations/3.sql")),
    (4, include_str!("sql/migrations/4.sql")),
    (5, include_str!("sql/migrations/5.sql")),
];

fn tables_added_since(version: u32) -> String {
    ADDED_TABLES
        .iter()
        .filter(|(added_in, _)| *added_in > version)
        .map(|(_, tables)| *tables)
        .collect()
}

impl Store {
    pub(super) fn create_schema(&mut self) -> Result<(), StoreError> {
        self.db.execute_batch(&format!("BEGIN IMMEDIATE; {SCHEMA}"))?;
        self.commit_schema()
    }

    /// Lets an older file be read like a new one, without changing it.
    pub(super) fn read_older_schema(&self, version: u32) -> Result<(), StoreError> {
        let views = if version == 1 { READ_SCHEMA_1 } else { "" };
        let empty_tables = tables_added_since(version).replace("CREATE TABLE", "CREATE TEMP TABLE");
        Ok(self.db.execute_batch(&format!("PRAGMA temp_store = MEMORY; {views} {empty_tables}"))?)
    }

    pub(super) fn migrate(&mut self, version: u32) -> Result<(), StoreError> {
        self.db.execute_batch(&format!("BEGIN IMMEDIATE; {}", tables_added_since(version)))?;
        if version == 1 {
            self.change_tables_of_schema_1()?;
        }
        self.commit_schema()
    }

    fn change_tables_of_schema_1(&mut self) -> Result<(), StoreError> {
        self.db.execute_batch(READ_SCHEMA_1)?;
        for table in CHANGED_TABLES {
            self.db.execute_batch(&format!(
                "CREATE TEMP TABLE new_{table} AS SELECT * FROM {table}"
            ))?;
        }
        for view in CHANGED_TABLES.into_iter().chain(["sightings", "bans", "last_ids"]) {
            self.db.execute_batch(&format!("DROP VIEW temp.{view}"))?;
        }
        self.db.execute_batch(&format!(
            "DROP TABLE live; DROP TABLE entrants; DROP TABLE tournaments; {TABLES_OF_SCHEMA_2}
             ALTER TABLE matches DROP COLUMN rematch_first"
        ))?;
        for table in CHANGED_TABLES {
            let copy =
                format!("INSERT INTO {table} SELECT * FROM new_{table}; DROP TABLE new_{table}");
            self.db.execute_batch(&copy)?;
        }
        for record in
            self.tournaments()?.into_iter().filter(|record| record.phase == Phase::Finished)
        {
            let lines = ttt_hub::standings(&record, &self.scoreboard(record.id)?);
            self.write(&Record::FinalTable(record.id, lines))?;
        }
        // Nobody knows who saw these tables, so none may end a visit by surprise.
        self.db.execute_batch(
            "UPDATE entrants SET final_table = 'sent' WHERE final_table IS NOT NULL",
        )?;
        Ok(())
    }

    fn commit_schema(&mut self) -> Result<(), StoreError> {
        self.db.pragma_update(None, "application_id", APPLICATION_ID)?;
        self.db.pragma_update(None, "user_version", SCHEMA_VERSION)?;
        self.commit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn columns(store: &Store) -> Vec<String> {
        let query = "SELECT tables.name || ' ' || columns.name || ' ' || columns.type || columns.pk || columns.\"notnull\"
                     FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
                     UNION SELECT name FROM sqlite_schema ORDER BY 1";
        store.query(query, [], |row| row.get(0)).unwrap()
    }

    #[test]
    fn every_migration_ends_at_todays_schema() {
        for version in 1..SCHEMA_VERSION {
            let folder = tempfile::tempdir().unwrap();
            let fixture =
                format!("{}/../tests/fixtures/schema-{version}/ttt.db", env!("CARGO_MANIFEST_DIR"));
            std::fs::copy(fixture, folder.path().join("ttt.db")).unwrap();
            assert_eq!(
                columns(&Store::open(folder.path()).unwrap().0),
                columns(&Store::in_memory())
            );
        }
    }
}
