//! Opens the database, and changes nothing in one that is not ours to change.

use std::io;
use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::folder::{DATABASE, LOG, private_file, sync_folders_above};
use super::migrate::{APPLICATION_ID, SCHEMA_VERSION};
use super::{Store, StoreError};
use crate::system::SQLITE_WITHOUT_LOCKS;
use ttt_hub::Saved;

const SMALLEST_PAGE: u64 = 512;
/// SQLite takes 512 bytes, which must hold the names of its own files too.
const MAX_FOLDER_PATH: usize = 496;

impl Store {
    /// For whoever has locked the folder. Also returns what the hub starts from.
    pub(crate) fn open(folder: &Path) -> Result<(Store, Saved), StoreError> {
        // Look before opening for writing, because even closing a writer can change the file.
        let found = match Store::read_only(folder) {
            Ok(store) => Some((version(&store.db)?, store.saved()?)),
            Err(StoreError::Missing) => None,
            Err(error) => return Err(error),
        };
        let path = folder.join(DATABASE);
        // SQLite gives its log the permissions of this file.
        private_file(&path)?;
        let mut store = Store::new(Connection::open(&path)?);
        // Each commit waits for the disk, so it survives a power cut. macOS needs `fullfsync` too.
        store.db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA foreign_keys = OFF",
        )?;
        let saved = match found {
            Some((SCHEMA_VERSION, saved)) => saved,
            Some((older, saved)) => store.migrate(older).map(|()| saved)?,
            None => store.create_schema().and_then(|()| store.saved())?,
        };
        // SQLite syncs the files in the folder, but the folder itself may be new.
        sync_folders_above(&path);
        Ok((store, saved))
    }

    /// For commands, with the server running or not.
    pub(crate) fn read_only(folder: &Path) -> Result<Store, StoreError> {
        if folder.canonicalize().is_ok_and(|path| path.as_os_str().len() > MAX_FOLDER_PATH) {
            return Err(StoreError::PathTooLong(MAX_FOLDER_PATH));
        }
        let path = folder.join(DATABASE);
        let log_length = length(&folder.join(LOG))?;
        // SQLite would take a very short file for an empty database, and discard its log.
        match (length(&path)?, log_length) {
            (0, 0) => return Err(StoreError::Missing),
            (..SMALLEST_PAGE, _) => {
                return Err(StoreError::Damaged("it has been cut short".into()));
            }
            _ => {}
        }
        let mut db = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let code = version(&db).err().and_then(|error| error.sqlite_error_code());
        if let Some(
            ErrorCode::CannotOpen
            | ErrorCode::ReadOnly
            | ErrorCode::DiskFull
            | ErrorCode::SystemIoFailure,
        ) = code
        {
            db = open_without_writing(&path, log_length > 0)?;
        }
        let store = Store::new(db);
        let pragma = |name| store.db.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
        match (pragma("application_id")?, version(&store.db)?) {
            (APPLICATION_ID, SCHEMA_VERSION) => {}
            (APPLICATION_ID, older @ 1..SCHEMA_VERSION) => store.read_older_schema(older)?,
            (APPLICATION_ID, newer) if newer > SCHEMA_VERSION => {
                return Err(StoreError::Newer(newer));
            }
            // The first start was cut short before it had made any table.
            (0, 0) if pragma("schema_version")? == 0 => return Err(StoreError::Missing),
            _ => return Err(StoreError::Damaged("it is not a ttt database".into())),
        }
        Ok(store)
    }

    #[cfg(test)]
    pub(crate) fn in_memory() -> Store {
        let mut store = Store::new(Connection::open_in_memory().unwrap());
        store.create_schema().unwrap();
        store
    }

    /// Forgets what has not been committed, as a crash would.
    #[cfg(test)]
    pub(crate) fn crash(&mut self) {
        self.last_table = None;
        if !self.db.is_autocommit() {
            self.db.execute_batch("ROLLBACK").unwrap();
        }
    }
}

/// Even a reader makes files beside the database, which a read-only or full disk does not allow.
/// A running server would have made them already, so it is safe to read without locks.
fn open_without_writing(path: &Path, has_log: bool) -> Result<Connection, StoreError> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    if has_log {
        let db = Connection::open_with_flags_and_vfs(path, flags, SQLITE_WITHOUT_LOCKS)?;
        // In this mode SQLite keeps the log's index in memory.
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        return Ok(db);
    }
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    Ok(Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?)
}

fn version(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn length(path: &Path) -> io::Result<u64> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(0),
        other => Ok(other?.len()),
    }
}
