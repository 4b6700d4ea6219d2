//! A scorecard as Gradescope's `results.json`.

use serde_json::{Value, json};

use super::report::{next_step, remarks, score_line};
use super::score::Score;
use super::scorecard::{PartResult, Scorecard};
use crate::run::printable;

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
    output.extend(remarks(scorecard));
    output.extend([next_step(scorecard), score_line(scorecard)]);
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

/// The `results.json` for a file that ttt could not mark. It has no score of its own, so that
/// none is wrong. Gradescope then wants one in each test, or it shows none of the text.
pub fn error_as_json(error: &anyhow::Error) -> Value {
    let output = printable(&format!("ttt could not mark this, so there is no score: {error:#}"));
    let test = json!({
        "name": "ttt could not mark this",
        "score": 0,
        "max_score": 0,
        "status": "failed",
        "output": output,
    });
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
