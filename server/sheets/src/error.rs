//! Why a file cannot be read as a list of students.

use ttt_protocol::Text;

#[derive(Debug, thiserror::Error)]
pub enum ListError {
    #[error("{0}; check the file's name and folder")]
    Io(#[from] std::io::Error),
    #[error("it is over the limit of 5 MiB; keep only the columns that are needed")]
    TooLarge,
    #[error("it has more than the limit of 25,000 rows; keep only the rows that are needed")]
    TooManyRows,
    #[error("it has more than the limit of 20,000 columns; keep only the columns that are needed")]
    TooManyColumns,
    #[error("it is a workbook; open it in your spreadsheet, and save it as CSV")]
    Workbook,
    #[error("line {0} has a login or an ID, but no name; fill it in, or delete the line")]
    NoName(usize),
    #[error("line {0} has a quotation mark that is never closed; close it, or delete it")]
    OpenQuote(usize),
    #[error("it has no column called {wanted}; its headers are: {headers}")]
    NoSuchColumn { wanted: Text, headers: Text },
}
