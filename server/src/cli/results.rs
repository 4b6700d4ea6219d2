//! `ttt-server results`: every finished match, as CSV or JSON.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::cannot_use;
use super::spreadsheet::{self, inert, write_row};
use crate::store::{Finished, Store, moves_text, words::Word};

const COLUMNS: [&str; 11] = [
    "match",
    "started",
    "x",
    "o",
    "first",
    "size",
    "win",
    "result",
    "reason",
    "moves",
    "tournament",
];

#[derive(Serialize)]
struct Row<'a> {
    r#match: u64,
    started: String,
    x: &'a str,
    o: &'a str,
    first: &'a str,
    size: u8,
    win: u8,
    result: &'a str,
    reason: &'a str,
    moves: Vec<usize>,
    tournament: Option<&'a str>,
}

impl Row<'_> {
    fn new(finished: &Finished) -> Row<'_> {
        let record = &finished.record;
        let ending = record.ending.expect("a finished match has an ending");
        let shape = record.game.shape();
        Row {
            r#match: record.id,
            started: humantime::format_rfc3339_seconds(finished.started).to_string(),
            x: record.seats[0].name.as_str(),
            o: record.seats[1].name.as_str(),
            first: record.game.first().word(),
            size: shape.size(),
            win: shape.win(),
            result: ending.winner.map_or(if ending.is_tie() { "tie" } else { "none" }, Word::word),
            reason: ending.reason.word(),
            moves: record.game.moves().iter().map(|&square| shape.position(square)).collect(),
            tournament: finished.tournament.as_deref(),
        }
    }
}

pub(super) fn print(folder: &Path, json: bool) -> Result<()> {
    let store = Store::read_only(folder).with_context(|| cannot_use(folder))?;
    let each = |print: &mut dyn FnMut(&Finished) -> io::Result<()>| -> Result<()> {
        let mut page = store.finished_after(0);
        loop {
            let matches = page.with_context(|| cannot_use(folder))?;
            let Some(last) = matches.last() else { return Ok(()) };
            matches.iter().try_for_each(&mut *print)?;
            page = store.finished_after(last.record.id);
        }
    };
    let mut out = BufWriter::new(io::stdout().lock());
    if json {
        let mut separator = "\n";
        out.write_all(b"[")?;
        each(&mut |finished| {
            out.write_all(std::mem::replace(&mut separator, ",\n").as_bytes())?;
            Ok(serde_json::to_writer(&mut out, &Row::new(finished))?)
        })?;
        out.write_all(b"\n]\n")?;
        Ok(out.flush()?)
    } else {
        let mut csv = spreadsheet::writer(out)?;
        write_row(&mut csv, &COLUMNS)?;
        each(&mut |finished| write_csv(&mut csv, finished))?;
        Ok(csv.flush()?)
    }
}

fn write_csv(csv: &mut csv::Writer<impl Write>, finished: &Finished) -> io::Result<()> {
    let row = Row::new(finished);
    let cells = [
        &row.r#match.to_string(),
        &row.started,
        &inert(row.x),
        &inert(row.o),
        row.first,
        &row.size.to_string(),
        &row.win.to_string(),
        row.result,
        row.reason,
        &moves_text(&finished.record.game),
        &inert(row.tournament.unwrap_or_default()),
    ];
    write_row(csv, &cells)
}
