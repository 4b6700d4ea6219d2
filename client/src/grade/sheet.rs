//! Writes the spreadsheet, the feedback files and the summary.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::Path;

use ttt_protocol::Text;
use ttt_protocol::spreadsheet::{BYTE_ORDER_MARK, csv_line};

use super::layout::{Submission, safe_part};
use super::round_robin;
use super::worker::CheckResult;

#[rustfmt::skip]
const COLUMNS: [&str; 14] = [
    "student", "id", "late", "file", "verdict", "reason", "complete", "positions", "illegal",
    "failed", "blunders", "tournament_points", "tournament_rank", "feedback",
];
const MAX_NAME_CHARS: usize = 50;

/// What became of one submission.
pub(super) struct Graded {
    pub file: String,
    /// A remark on the choice of that file. It may be empty.
    pub note: String,
    pub outcome: CheckResult,
}

impl Graded {
    fn verdict(&self) -> String {
        self.outcome.as_ref().map_or("error".into(), |checked| checked.verdict.to_string())
    }

    /// A report can be long, so it is not kept once it is in its file.
    pub(super) fn write_feedback(&mut self, path: &Path) -> io::Result<()> {
        let text = match &mut self.outcome {
            Ok(checked) => std::mem::take(&mut checked.report),
            Err(error) => format!("Your program could not be run: {error}"),
        };
        let file = if self.file.is_empty() {
            String::new()
        } else {
            format!("\n\nThe file that was graded: {}. {}", self.file, self.note)
        };
        fs::write(path, format!("{text}{}\n", file.trim_end()))
    }
}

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

/// Each row is a submission, what became of it, and the path of its feedback.
pub(super) fn write(path: &Path, rows: &[(&Submission, &Graded, &String)]) -> io::Result<()> {
    let programs: Vec<&[u8]> =
        rows.iter().filter_map(|(_, it, _)| Some(&it.outcome.as_ref().ok()?.moves[..])).collect();
    let mut standings = round_robin::play(&programs).into_iter();
    let yes_or_no = |is: bool| if is { "yes" } else { "no" }.to_owned();
    let mut text = format!("{BYTE_ORDER_MARK}{}", csv_line(COLUMNS));
    for &(submission, graded, feedback) in rows {
        let reason =
            graded.outcome.as_ref().map_or_else(|error| first_lines(error), |it| it.reason.clone());
        let reason = Text::from(format!("{reason} {}", graded.note).trim()).to_string();
        let mut cells =
            vec![submission.student.clone(), submission.id.clone(), yes_or_no(submission.late)];
        cells.extend([graded.file.clone(), graded.verdict(), reason]);
        cells.push(yes_or_no(graded.outcome.as_ref().is_ok_and(|checked| checked.complete)));
        if let Ok(checked) = &graded.outcome
            && let Some((points, rank)) = standings.next()
        {
            let counts = &checked.counts;
            cells.extend(
                [counts.positions, counts.illegal, counts.failed, counts.blunders]
                    .map(|it| it.to_string()),
            );
            cells.extend([points.to_string(), rank.to_string()]);
        }
        cells.resize(COLUMNS.len() - 1, String::new());
        cells.push(feedback.clone());
        text += &csv_line(cells);
    }
    fs::write(path, text)
}

/// A compiler's first message is on an error's second line.
fn first_lines(error: &str) -> String {
    error.lines().take(2).map(str::trim).collect::<Vec<_>>().join(": ")
}

/// Such as `3 perfect, 1 error`.
pub(super) fn summary(rows: &[(&Submission, &Graded, &String)]) -> String {
    let mut parts = Vec::new();
    for verdict in ["perfect", "unbeaten", "legal", "broken", "error"] {
        let count = rows.iter().filter(|(_, graded, _)| graded.verdict() == verdict).count();
        if count > 0 {
            parts.push(format!("{count} {verdict}"));
        }
    }
    parts.join(", ")
}
