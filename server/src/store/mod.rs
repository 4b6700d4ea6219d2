//! SQLite storage: the journal that the server writes, and the history that commands read.

mod error;
pub(crate) mod folder;
pub(crate) mod forget;
pub(crate) mod history;
mod migrate;
mod open;
pub(crate) mod progress;
mod recordings;
mod room;
mod rows;
mod saved;
pub(crate) mod tournaments;
pub(crate) mod words;
mod write;

use std::sync::Arc;

use rusqlite::{Connection, Params, Row};

pub(crate) use self::error::StoreError;
use ttt_hub::records::FinalTable;

pub(crate) struct Store {
    db: Connection,
    /// The final table that was last read. A class that redials asks for the same one.
    last_table: Option<Arc<FinalTable>>,
}

impl Store {
    fn new(db: Connection) -> Store {
        db.set_prepared_statement_cache_capacity(48);
        Store { db, last_table: None }
    }

    /// Returns the number of rows changed.
    fn execute(&self, statement: &str, values: impl Params) -> Result<usize, StoreError> {
        Ok(self.db.prepare_cached(statement)?.execute(values)?)
    }

    fn query<T>(
        &self,
        statement: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, StoreError> {
        Ok(self.db.prepare_cached(statement)?.query_map(values, read)?.collect::<Result<_, _>>()?)
    }
}
