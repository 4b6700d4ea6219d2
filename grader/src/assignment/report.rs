//! A scorecard, written for a student, for a sheet and for Gradescope.

use serde_json::{Value, json};

use super::score::Score;
use super::scorecard::{PartResult, Scorecard};
use crate::run::printable;

/// It lists every check, and ends with the score.
pub fn write(scorecard: &Scorecard) -> String {
    let mut blocks: Vec<String> = scorecard.parts.iter().map(describe_part).collect();
    blocks.push(summary(scorecard));
    printable(&blocks.join("\n\n"))
}

fn summary(scorecard: &Scorecard) -> String {
    let mut blocks = Vec::new();
    blocks.extend(scorecard.cause.iter().map(|cause| format!("Nothing could be run: {cause}")));
    blocks.extend(
        scorecard.remarks.iter().chain(&scorecard.doubts).map(|remark| format!("Remark: {remark}")),
    );
    blocks.push(format!("Score: {} of {}", scorecard.score(), scorecard.points()));
    blocks.join("\n\n")
}

fn describe_part(part: &PartResult) -> String {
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
pub fn reason(scorecard: &Scorecard) -> String {
    let mut sentences = scorecard.doubts.clone();
    if let Some(cause) = &scorecard.cause {
        return cause.clone();
    }
    for part in scorecard.parts.iter().filter(|part| part.passed() < part.checks.len()) {
        sentences.push(format!("{} passes {} of {}.", part.name, part.passed(), part.checks.len()));
    }
    sentences.join(" ")
}

/// Gradescope's `results.json`.
pub fn as_json(scorecard: &Scorecard) -> Value {
    let mut tests = Vec::new();
    let mut output = Vec::new();
    for part in &scorecard.parts {
        for (check, points) in part.checks.iter().zip(points_of_checks(part)) {
            let points = points.as_number();
            let failure = check.failure.as_ref();
            let text = failure.map(|failure| scorecard.cause.as_ref().unwrap_or(&failure.text));
            tests.push(json!({
                "name": format!("{}: {}", part.name, check.sentence),
                "score": if text.is_none() { points } else { 0.0 },
                "max_score": points,
                "status": if text.is_none() { "passed" } else { "failed" },
                "output": printable(text.map_or("", String::as_str)),
            }));
        }
        output
            .extend(part.remarks.iter().map(|remark| format!("Remark on {}: {remark}", part.name)));
    }
    output.push(summary(scorecard));
    let mut results = results_json(&output.join("\n\n"), tests);
    results["score"] = json!(scorecard.score().as_number());
    results
}

/// They must add up to the part's points, and those of the passed checks to its score.
fn points_of_checks(part: &PartResult) -> Vec<Score> {
    let mut points = vec![Score(0); part.checks.len()];
    let lost = Score(part.points.0 - part.score().0);
    for (total, has_passed) in [(part.score(), true), (lost, false)] {
        let is_among_them = |&at: &usize| part.checks[at].failure.is_none() == has_passed;
        let places: Vec<usize> = (0..points.len()).filter(is_among_them).collect();
        let weights: Vec<usize> = places.iter().map(|&at| part.checks[at].weight).collect();
        for (at, share) in places.into_iter().zip(total.split(&weights)) {
            points[at] = share;
        }
    }
    points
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
