//! `grades.csv`, as ttt wrote it or as a spreadsheet saved it again.

mod cells;
mod edits;
mod find_rows;
mod older;
mod read;

pub use self::cells::Sheet;
pub(super) use self::cells::{MOODLE_FOLDER, id_key, is_same_score, parse_score, report_stem, who};
pub(crate) use self::find_rows::RowFinder;
pub(super) use self::older::POINTS_FILE;
