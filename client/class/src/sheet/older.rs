//! A sheet of the first release with scores has no `out_of`, and does not say which scores are ttt's.
//! Its reports say both, and a hidden file beside it has the points.

use std::path::Path;

use super::cells::{Sheet, parse_score};

/// It holds a line such as `--assignment cs50 --points player=2,actions=3`.
pub(crate) const POINTS_FILE: &str = ".points";

impl Sheet {
    /// A score whose report is missing gets no `ttt_score`, and so counts as set by hand.
    pub(super) fn add_what_an_older_sheet_lacks(&mut self, points_file: Option<&Path>) {
        let lacks = |title| self.column("score").is_some() && self.column(title).is_none();
        let (lacks_out_of, lacks_ttt_score) = (lacks("out_of"), lacks("ttt_score"));
        if !lacks_out_of && !lacks_ttt_score {
            return;
        }
        let flags =
            points_file.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
        let assignment = flags.replace("--assignment ", "").replace("--points ", "");
        for row in 0..self.len() {
            let (ttt_score, out_of) = match self.report(row).and_then(|report| report.score) {
                Some(written) => written,
                None => (String::new(), total_of(&assignment)),
            };
            if lacks_out_of {
                self.set(row, "out_of", &out_of);
            }
            if lacks_ttt_score {
                self.set(row, "ttt_score", &ttt_score);
            }
            if !assignment.is_empty() {
                self.set(row, "assignment", &assignment);
            }
        }
    }
}

/// The sum of the points in `cs50 player=2,actions=3`. It is empty if there are none.
fn total_of(assignment: &str) -> String {
    let points = assignment.split(['=', ',']).filter_map(parse_score);
    let hundredths: f64 = points.map(|points| (points * 100.0).round()).sum();
    if hundredths > 0.0 { (hundredths / 100.0).to_string() } else { String::new() }
}
