//! Prints rows as CSV or as one JSON array, one row at a time.

use std::io::{self, BufWriter, StdoutLock, Write};

use serde_json::Value;
use ttt_protocol::spreadsheet::{BYTE_ORDER_MARK, csv_line};

pub(super) struct Export {
    out: BufWriter<StdoutLock<'static>>,
    columns: &'static [&'static str],
    json: bool,
    is_empty: bool,
}

impl Export {
    pub(super) fn begin(columns: &'static [&'static str], json: bool) -> io::Result<Export> {
        let mut out = BufWriter::new(io::stdout().lock());
        if json {
            write!(out, "[")?;
        } else {
            write!(out, "{BYTE_ORDER_MARK}{}", csv_line(columns))?;
        }
        Ok(Export { out, columns, json, is_empty: true })
    }

    /// `row` is a JSON list, with a value for each column.
    pub(super) fn row(&mut self, row: &Value) -> io::Result<()> {
        let values = row.as_array().into_iter().flatten();
        if !self.json {
            return self.out.write_all(csv_line(values.map(cell)).as_bytes());
        }
        let fields =
            self.columns.iter().zip(values).map(|(key, value)| format!("\"{key}\":{value}"));
        let separator = if self.is_empty { "" } else { "," };
        self.is_empty = false;
        write!(self.out, "{separator}\n{{{}}}", fields.collect::<Vec<_>>().join(","))
    }

    pub(super) fn end(mut self) -> io::Result<()> {
        if self.json {
            self.out.write_all(b"\n]\n")?;
        }
        self.out.flush()
    }
}

pub(super) fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
