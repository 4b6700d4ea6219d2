//! A scorecard, written for a student and for a sheet.
//!
//! A student reads the end of a report first, so the one thing to do next stands there.

use super::scorecard::{Fault, PartResult, Progress, Scorecard};
use crate::run::printable;

/// The checks of the parts that are written, a line for each part, the next step and the score.
pub fn write(scorecard: &Scorecard) -> String {
    let first_to_mend = scorecard.first_to_mend().map(|part| &part.name);
    let mut blocks = Vec::new();
    for part in &scorecard.parts {
        if scorecard.cause.is_none() && part.progress() != Progress::NotWritten {
            blocks.push(list_checks(part, first_to_mend == Some(&part.name)));
        }
    }
    blocks.extend(remarks(scorecard));
    let lines: Vec<String> =
        scorecard.parts.iter().map(|part| part_line(part, scorecard)).collect();
    blocks.push(lines.join("\n"));
    blocks.push(format!("{}\n{}", next_step(scorecard), score_line(scorecard)));
    printable(&blocks.join("\n\n"))
}

/// Those about the whole file.
pub(super) fn remarks(scorecard: &Scorecard) -> Vec<String> {
    let all = scorecard.remarks.iter().chain(&scorecard.doubts);
    all.map(|remark| format!("Remark: {remark}")).collect()
}

pub(super) fn score_line(scorecard: &Scorecard) -> String {
    format!("Score: {} of {}", scorecard.score(), scorecard.points())
}

/// Checks that fail in one way stand together, with one small case for them all.
fn list_checks(part: &PartResult, is_next: bool) -> String {
    let mut lines = vec![format!("The checks of {}", part.name)];
    for check in part.checks.iter().filter(|check| check.failure.is_none()) {
        lines.push(format!("  passed  {}", check.sentence));
    }
    for (number, Fault { sentences, explanation }) in part.faults().into_iter().enumerate() {
        if sentences.len() > 1 && sentences.len() == part.checks.len() {
            lines.push("  failed  every check, in the same way".to_owned());
        } else {
            lines.extend(sentences.iter().map(|sentence| format!("  failed  {sentence}")));
        }
        let is_shown_at_the_end = is_next && number == 0;
        if !is_shown_at_the_end {
            lines.extend(explanation.text.lines().map(|line| format!("            {line}")));
        }
    }
    lines.extend(part.remarks.iter().map(|remark| format!("  Remark: {remark}")));
    lines.join("\n")
}

/// Such as `moveAI: 25 of 33.33, fails 2 of 4 checks`.
fn part_line(part: &PartResult, scorecard: &Scorecard) -> String {
    let counted = if part.is_counted() { "" } else { " (not counted)" };
    let words = part_words(part, scorecard);
    format!("{}: {} of {}, {words}{counted}", part.name, part.score(), part.points)
}

pub(super) fn part_words(part: &PartResult, scorecard: &Scorecard) -> String {
    let checks = part.checks.len();
    match part.progress() {
        Progress::Done => "done".to_owned(),
        Progress::NotWritten => "not written yet".to_owned(),
        _ if scorecard.cause.is_some() => "not run".to_owned(),
        _ if checks == 1 => "fails its check".to_owned(),
        _ => format!("fails {} of {checks} checks", checks - part.passed()),
    }
}

/// Its first line starts with `Next: `.
pub(super) fn next_step(scorecard: &Scorecard) -> String {
    if let Some(cause) = &scorecard.cause {
        return format!("Next: {cause}");
    }
    let Some(part) = scorecard.first_to_mend() else {
        return "Next: nothing. Every check passes.".to_owned();
    };
    let Fault { sentences, explanation } = &part.faults()[0];
    if part.progress() == Progress::NotWritten {
        return format!("Next: write {}, so that it {}.", part.name, sentences[0]);
    }
    let mut lines = vec![format!("Next: mend {}, so that it {}.", part.name, sentences[0])];
    lines.extend(explanation.text.lines().map(|line| format!("  {line}")));
    lines.join("\n")
}

/// One line for the instructor. It is empty for full marks with no doubt.
pub fn reason(scorecard: &Scorecard) -> String {
    if let Some(cause) = &scorecard.cause {
        return cause.clone();
    }
    let mut sentences = scorecard.doubts.clone();
    for part in &scorecard.parts {
        let (name, passed, checks) = (&part.name, part.passed(), part.checks.len());
        match part.progress() {
            Progress::Done => {}
            Progress::NotWritten => sentences.push(format!("{name} is not written yet.")),
            _ => sentences.push(format!("{name} passes {passed} of {checks}.")),
        }
    }
    sentences.join(" ")
}
