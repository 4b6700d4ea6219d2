//! Reads a roster as a course's system, or a spreadsheet, has saved it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use ttt_protocol::{BadName, Text};

use super::{Roster, RosterRow, shortened};

const MAX_BYTES: usize = 5 * 1024 * 1024;
const MAX_STUDENTS: usize = 10_000;
const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// A header is looked for among this many rows, because a title may stand above it.
const HEADER_ROWS: usize = 30;

/// The titles that each kind of column may have, best first.
const FULL_NAME: &[&str] = &["student", "name", "names", "student name", "full name"];
const FIRST_NAME: &[&str] = &["first name", "firstname", "given name", "first"];
const LAST_NAME: &[&str] = &["last name", "lastname", "surname", "family name", "last"];
const ID: &[&str] = &["id", "id number", "student id"];
const LOGIN: &[&str] = &["sis login id", "username", "login"];
const EMAIL: &[&str] = &["email address", "email", "e-mail"];
const TEST_STUDENT: &str = "student, test";
/// Canvas puts the first three among its students, and Excel can end a table with the last.
const NOT_STUDENTS: &[&str] = &["points possible", TEST_STUDENT, "test student", "total"];

#[derive(Debug, thiserror::Error)]
pub(crate) enum RosterError {
    #[error("{0}; check the file's name and folder")]
    Io(#[from] io::Error),
    #[error("it is over the limit of 5 MiB; keep only the columns of names, logins and IDs")]
    TooLarge,
    #[error("it has more than the limit of 10,000 students; use a roster for each course")]
    TooMany,
    #[error("it is a workbook; open it in your spreadsheet, and save it as CSV")]
    Workbook,
    #[error("it has no names; give one name on each line, or a CSV file from your course's system")]
    Empty,
    #[error(
        "line {0} is not one name, and no header says which column holds the names; add a first \
         line with the titles Name, or First name and Last name"
    )]
    NoHeader(usize),
    #[error("line {0} has a login or an ID, but no name; fill it in, or delete the line")]
    NoName(usize),
    #[error("line {0} has a quotation mark that is never closed; close it, or delete it")]
    OpenQuote(usize),
    #[error("line {0}: {1}; correct that line")]
    BadName(usize, BadName),
    #[error("{0}; check the logins")]
    BadLogin(#[from] BadName),
}

/// One row's line in the file, and its cells.
type CsvRow = (usize, Vec<String>);

/// Returns the roster, and says in words where its names came from.
pub(crate) fn read(path: &Path) -> anyhow::Result<(Roster, String)> {
    let read_and_parse = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        parse(&bytes)
    };
    read_and_parse()
        .map_err(|why| anyhow::anyhow!("cannot use the roster {}: {why}", path.display()))
}

pub(crate) fn parse(bytes: &[u8]) -> Result<(Roster, String), RosterError> {
    if bytes.len() > MAX_BYTES {
        return Err(RosterError::TooLarge);
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(RosterError::Workbook);
    }
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let header = find_header(&text);
    let (found, source) = match &header {
        Some(header) if header.width > 1 => (header.read_students(&text)?, header.describe()),
        _ => {
            let below = header.map_or(0, |header| header.line);
            (read_list(&text, below)?, "one name on each line".into())
        }
    };
    let mut seen = HashSet::new();
    let mut students = Vec::new();
    for (line, row) in found {
        shortened(&row.full_name, "").map_err(|why| RosterError::BadName(line, why))?;
        // A student in two sections has two rows.
        if seen.insert(row.clone()) {
            students.push(row);
        }
        if students.len() > MAX_STUDENTS {
            return Err(RosterError::TooMany);
        }
    }
    if students.is_empty() {
        return Err(RosterError::Empty);
    }
    Ok((Roster::new(students)?, source))
}

fn decode(bytes: &[u8]) -> String {
    // A byte-order mark, if there is one, overrules this guess.
    let guess: &Encoding = if bytes.get(1) == Some(&0) {
        UTF_16LE
    } else if bytes.first() == Some(&0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    };
    guess.decode(bytes).0.into_owned()
}

/// The rows that are not empty.
fn rows(text: &str, separator: char) -> impl Iterator<Item = CsvRow> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator as u8).has_headers(false).flexible(true);
    let to_row = |record: csv::StringRecord| {
        // The reader's position is before any empty lines that it skipped.
        let (line, byte) =
            record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let skipped = text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count();
        (line + skipped, record.iter().map(|cell| cell.trim().to_owned()).collect())
    };
    let all = builder.from_reader(text.as_bytes()).into_records().flatten().map(to_row);
    all.filter(|(_, cells): &CsvRow| cells.iter().any(|cell| !cell.is_empty()))
}

struct Header {
    line: usize,
    separator: char,
    titles: Vec<String>,
    /// How many columns have a title.
    width: usize,
    /// The column of the whole name, or those of the first name and the last.
    name: Vec<usize>,
    id: Option<usize>,
    logins: Vec<usize>,
}

/// The widest header wins, because a title such as "Names" may stand above the real one.
fn find_header(text: &str) -> Option<Header> {
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        rows(text, separator)
            .take(HEADER_ROWS)
            .filter_map(move |row| Header::from_row(row, separator))
    });
    // "Student, Test" in a plain list has a known title, but only one.
    let known = |header: &Header| {
        header.name.len() + header.logins.len() + usize::from(header.id.is_some())
    };
    let is_test_student =
        |header: &Header| header.titles.join(", ").eq_ignore_ascii_case(TEST_STUDENT);
    candidates
        .filter(|it| !is_test_student(it))
        .min_by_key(|it| (std::cmp::Reverse(known(it)), it.line))
}

impl Header {
    fn from_row((line, titles): CsvRow, separator: char) -> Option<Header> {
        let plain: Vec<String> =
            titles.iter().map(|it| tidy(&it.replace('_', " ")).to_lowercase()).collect();
        let column =
            |known: &[&str]| known.iter().find_map(|it| plain.iter().position(|title| title == it));
        let name = match (column(FIRST_NAME), column(LAST_NAME)) {
            (Some(first), Some(last)) => vec![first, last],
            _ => vec![column(FULL_NAME)?],
        };
        let logins = column(LOGIN).into_iter().chain(column(EMAIL)).collect();
        let width = titles.iter().filter(|title| !title.is_empty()).count();
        Some(Header { line, separator, id: column(ID), titles, width, name, logins })
    }

    fn describe(&self) -> String {
        let used = self.name.iter().chain(&self.id).chain(&self.logins);
        let titles: Vec<&str> = used.map(|&column| self.titles[column].as_str()).collect();
        format!("the columns {}", Text::from(titles.join(", ")))
    }

    fn read_students(&self, text: &str) -> Result<Vec<(usize, RosterRow)>, RosterError> {
        let mut students = Vec::new();
        for (line, cells) in rows(text, self.separator).filter(|(line, _)| *line > self.line) {
            let cell = |&column: &usize| cells.get(column).filter(|it| !it.is_empty()).cloned();
            let parts: Vec<String> = self.name.iter().filter_map(cell).collect();
            let id = self.id.as_ref().and_then(cell);
            let logins: Vec<String> = self.logins.iter().filter_map(cell).collect();
            let name = parts.join(" ");

            // An open quotation mark makes one cell of the rows that follow it.
            if cells.iter().any(|cell| {
                cell.contains('\n') && cell.matches(self.separator).count() >= self.width - 1
            }) {
                return Err(RosterError::OpenQuote(line));
            }
            if is_blank(&name) && (id.is_some() || !logins.is_empty()) {
                return Err(RosterError::NoName(line));
            }
            // Two rosters pasted together have the header twice.
            if is_student(&name) && cells != self.titles {
                let full_name =
                    if self.name.len() == 1 { first_name_first(&name) } else { tidy(&name) };
                students.push((line, RosterRow { full_name, id, logins }));
            }
        }
        Ok(students)
    }
}

/// One name on each line. A spreadsheet may have quoted it, or split it at its comma.
fn read_list(text: &str, below: usize) -> Result<Vec<(usize, RosterRow)>, RosterError> {
    let mut students = Vec::new();
    for (line, written) in (1..).zip(text.lines()).skip(below) {
        let parts = written.split(SEPARATORS).map(|part| part.trim().trim_matches('"').trim());
        let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
        let name = parts.join(", ");
        if name.starts_with("sep=") || !is_student(&name) {
            continue;
        }
        let is_data = |part: &&str| part.contains('@') || !part.contains(char::is_alphabetic);
        if parts.len() > 3 || (parts.len() > 1 && parts.iter().any(is_data)) {
            return Err(RosterError::NoHeader(line));
        }
        students.push((
            line,
            RosterRow { full_name: first_name_first(&name), id: None, logins: Vec::new() },
        ));
    }
    Ok(students)
}

/// A line of dashes names nobody.
fn is_blank(name: &str) -> bool {
    !name.contains(char::is_alphanumeric)
}

fn is_student(name: &str) -> bool {
    !is_blank(name) && !NOT_STUDENTS.contains(&tidy(name).to_lowercase().as_str())
}

/// `Lee, Ann` becomes `Ann Lee`.
fn first_name_first(name: &str) -> String {
    match name.split_once(',') {
        Some((last, first)) => tidy(&format!("{first} {last}").replace(',', " ")),
        None => tidy(name),
    }
}

fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
