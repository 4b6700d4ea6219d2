//! The picture of a class that `grade` ends with.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ttt_protocol::Text;
use ttt_protocol::plural::counted;

use super::options::GradeOptions;
use super::row::Row;
use super::worker::Scores;
use crate::assignment::Score;

const BANDS: u64 = 5;
const LONGEST_BAR: usize = 40;
const CHECKS_SHOWN: usize = 5;

pub fn write(rows: &[Row], options: &GradeOptions, ascii: bool) -> String {
    let Some((_, points)) = options.marked() else { return verdicts(rows) };
    let scores: Vec<&Scores> = rows.iter().filter_map(|row| row.outcome.scores.as_ref()).collect();
    let mut blocks = vec![spread(&scores, points.total(), ascii)];
    blocks.extend(hardest_checks(&scores));
    let to_look_at =
        |row: &&Row| row.outcome.scores.as_ref().is_none_or(|scores| scores.has_doubts);
    let describe = |row: &Row| {
        let lack = if row.outcome.scores.is_none() { "no score: " } else { "" };
        Text::from(format!("  {}: {lack}{}", row.student, row.outcome.reason.trim())).to_string()
    };
    let lines: Vec<String> = rows.iter().filter(to_look_at).map(describe).collect();
    if !lines.is_empty() {
        blocks.push(format!("Look at these yourself:\n{}", lines.join("\n")));
    }
    blocks.join("\n\n")
}

/// Such as `Verdicts: 3 perfect, 1 error.`
fn verdicts(rows: &[Row]) -> String {
    let mut parts = Vec::new();
    for verdict in ["perfect", "unbeaten", "legal", "broken", "error"] {
        let count = rows.iter().filter(|row| row.verdict() == verdict).count();
        if count > 0 {
            parts.push(format!("{count} {verdict}"));
        }
    }
    format!("Verdicts: {}.", parts.join(", "))
}

/// A bar for full marks, and one for each fifth of the points below that.
fn spread(scores: &[&Scores], full: Score, ascii: bool) -> String {
    let mut counts = [0; BANDS as usize + 1];
    for scores in scores {
        counts[(scores.total.0 * BANDS / full.0) as usize] += 1;
    }
    let most = counts.into_iter().max().unwrap_or(0).max(LONGEST_BAR);
    let mut lines = vec![format!("Scores, out of {full}:")];
    for (band, count) in (0..=BANDS).zip(counts).collect::<Vec<(u64, usize)>>().into_iter().rev() {
        let start = |band: u64| Score((full.0 * band).div_ceil(BANDS));
        let label = if band == BANDS {
            full.to_string()
        } else {
            format!("{} to under {}", start(band), start(band + 1))
        };
        let bar = if ascii { "#" } else { "█" }.repeat((count * LONGEST_BAR).div_ceil(most));
        lines.push(format!("{label:>20} {count:>4} {bar}").trim_end().to_owned());
    }
    lines.join("\n")
}

fn hardest_checks(scores: &[&Scores]) -> Option<String> {
    let mut failures: BTreeMap<&String, usize> = BTreeMap::new();
    for check in scores.iter().flat_map(|scores| &scores.failed_checks) {
        *failures.entry(check).or_default() += 1;
    }
    let mut failures: Vec<(&String, usize)> = failures.into_iter().collect();
    failures.sort_by_key(|&(_, count)| Reverse(count));
    let describe =
        |&(check, count): &(&String, usize)| format!("{:>14}  {check}", counted(count, "student"));
    let lines: Vec<String> = failures.iter().take(CHECKS_SHOWN).map(describe).collect();
    (!lines.is_empty())
        .then(|| format!("The checks that were failed most often:\n{}", lines.join("\n")))
}
