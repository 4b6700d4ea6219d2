//! A CSV file, in any encoding and with any separator.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::{QuoteStyle, StringRecord, Terminator, WriterBuilder};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::decode::decode;
use crate::error::ListError;
use crate::spreadsheet::write_row;
use ttt_protocol::Text;

const MAX_BYTES: usize = 5 * 1024 * 1024;
/// Without these two, 5 MiB of tiny rows or of commas would take far more memory than that.
const MAX_ROWS: usize = 25_000;
const MAX_COLUMNS: usize = 20_000;
const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// A header is looked for among this many rows, because a title may stand above it.
pub(crate) const FIRST_ROWS: usize = 30;

#[derive(Clone)]
pub struct Row {
    /// Its line in the file, from 1.
    pub line: usize,
    /// They are exactly as in the file, with any spaces.
    pub cells: StringRecord,
}

impl Row {
    /// Without its spaces. It is empty if the row ends before that column.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// The cells, up to the last that is not empty.
    pub fn to_strings(&self) -> Vec<String> {
        let empty_at_the_end = self.cells.iter().rev().take_while(|cell| cell.is_empty()).count();
        self.cells.iter().take(self.cells.len() - empty_at_the_end).map(str::to_owned).collect()
    }

    /// How many cells are not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    /// The cells that are not empty, for a message.
    pub fn describe(&self) -> Text {
        let cells = self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
        cells.take(100).collect::<Vec<_>>().join(", ").into()
    }
}

pub struct Table {
    /// Empty rows are left out.
    pub rows: Vec<Row>,
    pub separator: char,
    text: String,
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
}

impl Table {
    pub fn read(path: &Path) -> Result<Table, ListError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Table::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Table, ListError> {
        if bytes.len() > MAX_BYTES {
            return Err(ListError::TooLarge);
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(ListError::Workbook);
        }
        let (mut text, encoding) = decode(bytes);
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        if text.lines().any(|line| line.matches(SEPARATORS).count() > MAX_COLUMNS) {
            return Err(ListError::TooManyColumns);
        }
        // The right separator gives many rows of one great width. The last wins a tie.
        let cells_in_step = |separator: &char| {
            let mut cells: HashMap<usize, usize> = HashMap::new();
            for row in rows(&text, *separator).take(FIRST_ROWS).filter(|row| row.cells.len() > 1) {
                *cells.entry(row.cells.len()).or_default() += row.cells.len();
            }
            cells.into_values().max()
        };
        let separator = SEPARATORS.into_iter().max_by_key(cells_in_step).unwrap_or(',');
        let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
        let rows: Vec<Row> = rows(&text, separator).take(MAX_ROWS + 1).collect();
        if rows.len() > MAX_ROWS {
            return Err(ListError::TooManyRows);
        }
        Ok(Table { rows, separator, text, encoding, has_byte_order_mark })
    }

    /// The same file, read with another separator.
    pub fn rows_at(&self, separator: char) -> impl Iterator<Item = Row> {
        rows(&self.text, separator)
    }

    /// One line with commas, as its cells.
    pub fn cells_of_line(line: &str) -> Vec<String> {
        rows(line, ',').next().map_or(Vec::new(), |row| row.to_strings())
    }

    /// Other rows, as bytes in this file's own format.
    pub fn write_alike(&self, rows: &[Vec<String>]) -> Vec<u8> {
        let mut format = WriterBuilder::new();
        format.delimiter(self.separator as u8);
        if self.text.starts_with('"') {
            format.quote_style(QuoteStyle::Always);
        }
        if self.text.split('\n').next().is_some_and(|line| line.ends_with('\r')) {
            format.terminator(Terminator::CRLF);
        }
        let mut text = String::from(if self.has_byte_order_mark { "\u{feff}" } else { "" });
        for cells in rows {
            text += &write_row(&format, cells);
        }
        // encoding_rs reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }
}

fn rows(text: &str, separator: char) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator as u8).has_headers(false).flexible(true);
    let to_row = |record: StringRecord| {
        // The reader's position is before any line ends that it skipped.
        let (line, byte) =
            record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let skipped = text.as_bytes()[byte..].iter().take_while(|byte| b"\r\n".contains(byte));
        let line = line + skipped.filter(|&&byte| byte == b'\n').count();
        // The reader's record has room for the widest row so far, so only its cells are kept.
        Row { line, cells: record.iter().collect() }
    };
    let all = builder.from_reader(text.as_bytes()).into_records().flatten().map(to_row);
    all.filter(|row| row.filled() > 0)
}
