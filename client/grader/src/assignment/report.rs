//! The marks, written for a student, for a sheet and for Gradescope.

use serde_json::{Value, json};

use super::marks::{Marks, PartMarks};
use super::points::Score;
use crate::program::printable;

/// It lists every check, and ends with the score.
pub fn write(marks: &Marks) -> String {
    let mut blocks: Vec<String> = marks.parts.iter().map(describe_part).collect();
    blocks.push(summary(marks));
    printable(&blocks.join("\n\n"))
}

fn summary(marks: &Marks) -> String {
    let mut blocks = Vec::new();
    blocks.extend(marks.cause.iter().map(|cause| format!("Nothing could be run: {cause}")));
    blocks.extend(marks.remarks.iter().chain(&marks.doubts).map(|it| format!("Remark: {it}")));
    blocks.push(format!("Score: {} of {}", marks.score(), marks.points()));
    blocks.join("\n\n")
}

fn describe_part(part: &PartMarks) -> String {
    let mut lines = vec![format!("{}: {} of {}", part.name, part.score(), part.points)];
    let mut causes_shown = Vec::new();
    for check in &part.checks {
        let Some(failure) = &check.failure else {
            lines.push(format!("  passed  {}", check.sentence));
            continue;
        };
        lines.push(format!("  failed  {}", check.sentence));
        // One small case is enough for each fault.
        if !causes_shown.contains(&&failure.cause) {
            causes_shown.push(&failure.cause);
            lines.extend(failure.text.lines().map(|line| format!("            {line}")));
        } else if !failure.text.is_empty() {
            lines.push("            It fails in the same way as above.".to_owned());
        }
    }
    lines.extend(part.remarks.iter().map(|remark| format!("  Remark: {remark}")));
    lines.join("\n")
}

/// One line for the instructor. It is empty for full marks with no doubt.
pub(crate) fn reason(marks: &Marks) -> String {
    let mut sentences = marks.doubts.clone();
    if let Some(cause) = &marks.cause {
        return cause.clone();
    }
    for part in marks.parts.iter().filter(|part| part.passed() < part.checks.len()) {
        sentences.push(format!("{} passes {} of {}.", part.name, part.passed(), part.checks.len()));
    }
    sentences.join(" ")
}

/// Gradescope's `results.json`.
pub fn as_json(marks: &Marks) -> Value {
    let mut tests = Vec::new();
    let mut output = Vec::new();
    for part in &marks.parts {
        // The checks' points must add up to the part's, and the passed ones' to its score.
        let mut earned = part.score().split(part.passed());
        let mut lost =
            Score(part.points.0 - part.score().0).split(part.checks.len() - part.passed());
        for check in &part.checks {
            let shares = if check.failure.is_none() { &mut earned } else { &mut lost };
            let points = shares.pop().unwrap_or_default().as_number();
            let text = check.failure.as_ref().map(|it| marks.cause.as_ref().unwrap_or(&it.text));
            tests.push(json!({
                "name": format!("{}: {}", part.name, check.sentence),
                "score": if text.is_none() { points } else { 0.0 },
                "max_score": points,
                "status": if text.is_none() { "passed" } else { "failed" },
                "output": printable(text.map_or("", String::as_str)),
            }));
        }
        output.extend(part.remarks.iter().map(|it| format!("Remark on {}: {it}", part.name)));
    }
    output.push(summary(marks));
    let mut results = results_json(&output.join("\n\n"), tests);
    results["score"] = json!(marks.score().as_number());
    results
}

/// The `results.json` for a file that ttt could not mark. It has no score, so that none is wrong.
pub fn error_as_json(error: &anyhow::Error) -> Value {
    let output = printable(&format!("ttt could not mark this, so there is no score: {error:#}"));
    let test = json!({ "name": "ttt could not mark this", "status": "failed", "output": output });
    results_json(&output, vec![test])
}

/// Gradescope would otherwise take what a program printed for HTML.
fn results_json(output: &str, tests: Vec<Value>) -> Value {
    json!({
        "output": printable(output),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
    })
}
