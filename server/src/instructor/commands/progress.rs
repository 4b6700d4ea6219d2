//! `ttt-server progress`: how far each student has come with the assignment.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use ttt_hub::Date;
use ttt_hub::classroom::STAYS_SECONDS;
use ttt_protocol::PartState;

use super::export::Export;
use crate::instructor::when::{self, When, date_text};
use crate::journal::date_now;
use crate::store::Store;
use crate::store::progress::StoredLesson;
use crate::store::words::StoredWord;

const COLUMNS: [&str; 9] = [
    "name",
    "score",
    "out_of",
    "parts",
    "problem",
    "checks",
    "last_check",
    "hand_seconds",
    "checked_by",
];

#[derive(clap::Args)]
pub(crate) struct ProgressOptions {
    /// Only those who were here from then on: today, 2h (ago), 2026-12-25, or "2026-12-25 14:00"
    #[arg(long, value_name = "WHEN", value_parser = when::parse)]
    since: Option<When>,
    /// The name of an earlier assignment [default: the latest that the server has handed out]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Print one JSON array instead
    #[arg(long)]
    json: bool,
}

pub(super) fn print(store: &Store, options: ProgressOptions) -> Result<()> {
    let lessons = store.lessons()?;
    let mut names: Vec<&str> = lessons.iter().map(|lesson| lesson.name.as_str()).collect();
    let name = options.assignment.as_deref().or(names.first().copied()).unwrap_or_default().trim();
    let is_wanted = |lesson: &&StoredLesson| lesson.name.eq_ignore_ascii_case(name);
    names.dedup();
    ensure!(
        options.assignment.is_none() || lessons.iter().any(|lesson| is_wanted(&lesson)),
        "no assignment called {name:?} was handed out here; those that were: {names:?}"
    );
    // Its parts or points may have changed between two sections. Each student's latest row is taken.
    let mut rows = BTreeMap::new();
    for lesson in lessons.iter().filter(is_wanted) {
        for (student, seen) in store.progress(lesson.id)? {
            rows.entry(student.name.folded()).or_insert((lesson, student, seen));
        }
    }
    let since = options.since.map_or(Date::MIN, |since| since.start);
    let now = date_now();
    let mut export = Export::begin(std::io::stdout().lock(), COLUMNS, options.json)?;
    for (lesson, student, seen) in rows.into_values() {
        let is_here = student.left.is_none() && now - seen < STAYS_SECONDS;
        if seen < since && !is_here {
            continue;
        }
        let hand_since = student.hand_since.filter(|_| now - seen < STAYS_SECONDS);
        export.row([
            json!(student.name),
            json!(student.findings.score.map(points)),
            points(lesson.points),
            parts(lesson, &student.findings.parts, options.json),
            json!(student.findings.problem.map(|problem| problem.to_string())),
            json!(student.checks),
            json!(student.last_check.map(date_text)),
            json!(hand_since.map(|since| (now - since).max(0))),
            json!(student.checked_by.map(StoredWord::word)),
        ])?;
    }
    Ok(export.end()?)
}

fn points(hundredths: u64) -> Value {
    match hundredths % 100 {
        0 => json!(hundredths / 100),
        _ => json!(hundredths as f64 / 100.0),
    }
}

/// An object in JSON, and words such as `initBoard=done` in CSV.
fn parts(lesson: &StoredLesson, states: &[PartState], is_json: bool) -> Value {
    let pairs = lesson.parts.iter().zip(states);
    if states.is_empty() {
        Value::Null
    } else if is_json {
        pairs.map(|(name, state)| (name, state.word())).collect()
    } else {
        pairs.map(|(name, state)| format!("{name}={}", state.word())).collect()
    }
}
