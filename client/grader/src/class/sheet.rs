//! Writes the spreadsheet, the feedback files and the summary.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::Path;

use ttt_protocol::spreadsheet::{BYTE_ORDER_MARK, csv_line};

use super::layout::{Submission, safe_part};
use super::row::Row;

const MAX_NAME_CHARS: usize = 50;

/// Each is a path under the output folder. No two differ only in case.
pub(super) fn feedback_paths(submissions: &[Submission]) -> Vec<String> {
    let mut used = HashSet::new();
    let mut paths = Vec::new();
    for Submission { student, id, .. } in submissions {
        let name = if id.is_empty() || id == student {
            student.clone()
        } else {
            format!("{student}_{id}")
        };
        let name: String =
            safe_part(&name).unwrap_or("student".into()).chars().take(MAX_NAME_CHARS).collect();
        let mut free = name.clone();
        for number in 2.. {
            if used.insert(free.to_lowercase()) {
                break;
            }
            free = format!("{name}-{number}");
        }
        paths.push(format!("feedback/{free}.txt"));
    }
    paths
}

pub(super) fn write(path: &Path, columns: &[&str], rows: &[Row]) -> io::Result<()> {
    let lines: String = rows.iter().map(|row| csv_line(row.cells(columns))).collect();
    fs::write(path, format!("{BYTE_ORDER_MARK}{}{lines}", csv_line(columns)))
}
