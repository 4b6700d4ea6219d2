//! What can go wrong with the data, and what to do about it.

use std::io;

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("another ttt-server is using it; stop that one, or choose another folder with --data")]
    InUse,
    #[error("it holds no games yet; give the folder that the server uses with --data")]
    Missing,
    #[error(
        "a newer ttt-server wrote it (schema version {0}); upgrade this one, or choose another \
         folder with --data"
    )]
    Newer(u32),
    #[error(
        "its database is damaged ({0}) and has been left as it is; restore a backup, or choose \
         another folder with --data"
    )]
    Damaged(String),
    #[error(
        "the disk is full or cannot be written ({0}); free some space and start again, as every \
         move that a player saw is saved"
    )]
    Full(String),
    #[error("its path is over {0} bytes long, which is SQLite's limit; choose another with --data")]
    PathTooLong(usize),
    #[error(
        "the data folder, or a file in it, has been deleted or moved, so no more games can be saved; put it \
         back or restore a backup, and start the server again"
    )]
    Deleted,
    #[error(
        "another program is reading it, so old names may still be in its log; close that, and run this again"
    )]
    StillRead,
    #[error("{0}; check who may use the folder, or choose another with --data")]
    Other(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        let kind = match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => StoreError::Full,
            // With no code, or the general one, a table or a value is not as we wrote it.
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt | ErrorCode::Unknown)
            | None => StoreError::Damaged,
            Some(_) => StoreError::Other,
        };
        kind(error.to_string())
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> StoreError {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                StoreError::Full(error.to_string())
            }
            _ => StoreError::Other(error.to_string()),
        }
    }
}
