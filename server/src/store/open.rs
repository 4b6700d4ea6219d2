//! Opens the database, and changes nothing in one that is not ours to change.

use std::io;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::checkpoint::{Checkpointer, MAX_LOG_PAGES};
use super::folder::{DATABASE, private_file};
use super::{Store, StoreError};
use crate::record::Saved;

const SCHEMA_VERSION: u32 = 1;
/// "ttt!", to tell our database from another program's.
const APPLICATION_ID: u32 = 0x7474_7421;
const SMALLEST_PAGE: u64 = 512;

impl Store {
    /// For the server, which has claimed the folder. Also returns what the hub starts from.
    pub(crate) fn open(folder: &Path) -> Result<(Store, Saved), StoreError> {
        // Look before opening for writing, because even closing a writer can change the file.
        let saved = match Store::read_only(folder) {
            Ok(store) => Some(store.saved()?),
            Err(StoreError::Missing) => None,
            Err(error) => return Err(error),
        };
        let path = folder.join(DATABASE);
        // SQLite gives its log the permissions of this file.
        private_file(&path)?;
        let db = Connection::open(&path)?;
        // Commits survive a killed process. Only a power cut can take back the last of them.
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = OFF",
        )?;
        if saved.is_none() {
            create_schema(&db)?;
        }
        db.pragma_update(None, "wal_autocheckpoint", MAX_LOG_PAGES)?;
        let checkpointer = Some(Checkpointer::start(Connection::open(path)?));
        Ok((Store { db, checkpointer }, saved.unwrap_or_default()))
    }

    /// For commands, with the server running or not.
    pub(crate) fn read_only(folder: &Path) -> Result<Store, StoreError> {
        let path = folder.join(DATABASE);
        // SQLite would take a stump of a file for an empty database, and discard its log.
        match (length(&path)?, length(&folder.join(format!("{DATABASE}-wal")))?) {
            (0, 0) => return Err(StoreError::Missing),
            (..SMALLEST_PAGE, _) => {
                return Err(StoreError::Damaged("it has been cut short".into()));
            }
            _ => {}
        }
        let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
        match (pragma("application_id")?, pragma("user_version")?) {
            (APPLICATION_ID, SCHEMA_VERSION) => Ok(Store { db, checkpointer: None }),
            (APPLICATION_ID, newer) if newer > SCHEMA_VERSION => Err(StoreError::Newer(newer)),
            // The first start was cut short before it had made any table.
            (0, 0) if pragma("schema_version")? == 0 => Err(StoreError::Missing),
            _ => Err(StoreError::Damaged("it is not a ttt database".into())),
        }
    }

    #[cfg(test)]
    pub(crate) fn in_memory() -> Store {
        let db = Connection::open_in_memory().unwrap();
        create_schema(&db).unwrap();
        Store { db, checkpointer: None }
    }

    /// Forgets what has not been committed, as a crash would.
    #[cfg(test)]
    pub(crate) fn crash(&self) {
        if !self.db.is_autocommit() {
            self.db.execute_batch("ROLLBACK").unwrap();
        }
    }
}

fn length(path: &Path) -> io::Result<u64> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(0),
        other => Ok(other?.len()),
    }
}

fn create_schema(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(&format!(
        "BEGIN; {} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION}; COMMIT",
        include_str!("schema.sql")
    ))
}
