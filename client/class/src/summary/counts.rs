//! What a sheet says about the class as a whole.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::row::BETWEEN_MISTAKES;
use crate::sheet::{Sheet, parse_score};

const BANDS: usize = 5;

/// The bars of a chart, best first: each one's label, and its number of students.
pub(super) type Spread = Vec<(String, usize)>;

/// A bar for full marks, and one for each fifth of the points below that.
pub(super) fn scores(sheet: &Sheet, out_of: f64) -> Spread {
    let start = |band: usize| (out_of * 100.0 * band as f64 / BANDS as f64).round() / 100.0;
    let mut counts = [0; BANDS + 1];
    for score in (0..sheet.len()).filter_map(|row| parse_score(&sheet.cell(row, "score"))) {
        counts[(0..=BANDS).rfind(|&band| score >= start(band)).unwrap_or(0)] += 1;
    }
    let mut bars = vec![(out_of.to_string(), counts[BANDS])];
    for band in (0..BANDS).rev() {
        bars.push((format!("{} to under {}", start(band), start(band + 1)), counts[band]));
    }
    let without_score = sheet.len() - counts.iter().sum::<usize>();
    if without_score > 0 {
        bars.push(("no score".into(), without_score));
    }
    bars
}

pub(super) fn verdicts(sheet: &Sheet) -> Spread {
    let count =
        |verdict| (0..sheet.len()).filter(|&row| sheet.cell(row, "verdict") == verdict).count();
    let verdicts = ["perfect", "unbeaten", "legal", "broken", "error"];
    verdicts.map(|verdict| (verdict.to_owned(), count(verdict))).into()
}

/// Each mistake with the rows that have it, the most common first.
pub(super) fn mistakes(sheet: &Sheet) -> Vec<(String, Vec<usize>)> {
    let mut rows_of: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for row in 0..sheet.len() {
        for mistake in sheet.cell(row, "mistakes").split(BETWEEN_MISTAKES) {
            if !mistake.is_empty() {
                rows_of.entry(mistake.into()).or_default().push(row);
            }
        }
    }
    let mut mistakes: Vec<_> = rows_of.into_iter().collect();
    mistakes.sort_by_key(|(_, rows)| Reverse(rows.len()));
    mistakes
}
