//! Prints rows as CSV or as one JSON array, one row at a time.

use std::io::{self, BufWriter, Write};

use serde_json::Value;
use ttt_sheets::spreadsheet::{BYTE_ORDER_MARK, csv_line};

pub(super) struct Export<W: Write, const N: usize> {
    out: BufWriter<W>,
    columns: [&'static str; N],
    json: bool,
    is_empty: bool,
}

impl<W: Write, const N: usize> Export<W, N> {
    pub(super) fn begin(
        out: W,
        columns: [&'static str; N],
        json: bool,
    ) -> io::Result<Export<W, N>> {
        let mut out = BufWriter::new(out);
        if json {
            write!(out, "[")?;
        } else {
            write!(out, "{BYTE_ORDER_MARK}{}", csv_line(columns))?;
        }
        Ok(Export { out, columns, json, is_empty: true })
    }

    pub(super) fn row(&mut self, values: [Value; N]) -> io::Result<()> {
        if !self.json {
            return self.out.write_all(csv_line(values.iter().map(cell)).as_bytes());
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
