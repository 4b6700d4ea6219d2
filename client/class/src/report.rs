//! A student's report as a file: it begins with their name, and ends with their score.

use std::io::Read;
use std::path::Path;

use ttt_protocol::Text;
use ttt_sheets::decode;

const HEADING: &str = "Report for ";
const MAX_BYTES: u64 = 1 << 20;

/// `subject` is the assignment's name.
pub(crate) fn heading(student: &str, subject: &str) -> String {
    Text::from(format!("{HEADING}{student} on {subject}")).to_string()
}

/// A report that `grade` wrote, in this release or an earlier one.
#[derive(Default)]
pub(crate) struct Report {
    /// All that stands between the heading and the score.
    pub body: String,
    /// The score and the most that it could be, as they are written.
    pub score: Option<(String, String)>,
}

impl Report {
    pub(crate) fn read(path: &Path) -> Option<Report> {
        let mut bytes = Vec::new();
        std::fs::File::open(path).ok()?.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
        let text = decode(&bytes).0;
        let mut lines: Vec<&str> = text.lines().collect();
        if lines.first().is_some_and(|line| line.starts_with(HEADING)) {
            lines.remove(0);
        }
        // The instructor may have added a few words after it.
        let place =
            lines.iter().rposition(|line| points_in(line).is_some_and(|(of, ..)| of == "Score"));
        let score = place.and_then(|place| points_in(lines.remove(place)));
        let score = score.map(|(_, score, most)| (score.to_owned(), most.to_owned()));
        let mut report = Report { body: lines.join("\n").trim().to_owned(), score };
        // The instructor may have changed the last line too, but the parts still say what ttt gave.
        if let Some(sum) = report.sum_of_parts()
            && let Some((score, _)) = &mut report.score
        {
            *score = sum.to_string();
        }
        Some(report)
    }

    fn sum_of_parts(&self) -> Option<f64> {
        let mut hundredths = None;
        for (_, points, _) in self.body.lines().filter_map(points_in) {
            hundredths =
                Some(hundredths.unwrap_or(0.0) + (points.parse::<f64>().ok()? * 100.0).round());
        }
        Some(hundredths? / 100.0)
    }

    /// Such as `initBoard: 2 of 3`.
    pub(crate) fn part_lines(&self) -> Vec<String> {
        let parts = self.body.lines().filter_map(points_in);
        parts.map(|(name, some, all)| format!("{name}: {some} of {all}")).collect()
    }
}

/// The three parts of `NAME: SOME of ALL`. A few words may follow, after a comma.
fn points_in(line: &str) -> Option<(&str, &str, &str)> {
    let (name, points) = line.split_once(": ")?;
    let (some, rest) = points.split_once(" of ")?;
    let all = rest.split(", ").next()?;
    let is_name = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    (is_name && some.parse::<f64>().is_ok() && all.parse::<f64>().is_ok())
        .then_some((name, some, all))
}
