//! Lists of students, as a course's system or a spreadsheet saves them. A gradebook is also a
//! roster, so both are read here, and their names are compared in one way.
//!
//! ```
//! let table = ttt_sheets::Table::from_bytes(b"Last name;First name\r\nLee;Ann\r\n")?;
//! let (roster, _) = ttt_sheets::read_roster(&table, None)?;
//! assert_eq!(roster.find(&"lee, ann".parse()?)?.name.as_str(), "Ann Lee");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate serves ttt's own programs, and may change in any release.

mod columns;
mod decode;
mod error;
mod keys;
mod names;
mod people;
mod person;
mod roster;
mod roster_file;
#[cfg(test)]
mod roster_tests;
pub mod spreadsheet;
mod table;

pub use columns::{ChosenColumns, Columns};
pub use decode::decode;
pub use error::ListError;
pub use keys::{login_key, name_key};
pub use names::NameIndex;
pub use people::people;
pub use person::Person;
pub use roster::{NotFound, Roster, Student};
pub use roster_file::{RosterError, read_roster};
pub use table::{Row, Table};
