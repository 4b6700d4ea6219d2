//! What the instructor has changed in a row.

use super::cells::{Sheet, is_same_score, parse_score};

/// Scores are in hundredths, so a smaller difference is only the rounding of a sum.
const HALF_A_HUNDREDTH: f64 = 0.005;

impl Sheet {
    /// Whether the score is another than ttt gave. One that was deleted counts too.
    pub(crate) fn is_set_by_hand(&self, row: usize) -> bool {
        !is_same_score(&self.cell(row, "score"), &self.cell(row, "ttt_score"))
    }

    /// Whether the parts no longer add up to the score that ttt gave, although that score is unchanged.
    /// It is then not known which of the two the instructor means.
    pub(crate) fn has_only_a_part_changed(&self, row: usize) -> bool {
        let Some(ttt_score) = parse_score(&self.cell(row, "ttt_score")) else { return false };
        let titles = self.part_titles(row);
        if self.is_set_by_hand(row)
            || titles.is_empty()
            || titles.iter().any(|title| self.column(title).is_none())
        {
            return false;
        }
        let sum: Option<f64> = titles.iter().map(|title| parse_score(&self.cell(row, title))).sum();
        sum.is_none_or(|sum| (sum - ttt_score).abs() > HALF_A_HUNDREDTH)
    }

    /// The columns of the parts that the row was marked by. Its `assignment` reads `cs50 player=2,actions=3`.
    pub(crate) fn part_titles(&self, row: usize) -> Vec<String> {
        let assignment = self.cell(row, "assignment");
        let (_, parts) = assignment.rsplit_once(' ').unwrap_or_default();
        let mut titles = Vec::new();
        for (name, _) in parts.split(',').filter_map(|part| part.split_once('=')) {
            let with_brackets = format!("{name}()");
            titles.push(if self.column(&with_brackets).is_some() {
                with_brackets
            } else {
                name.to_owned()
            });
        }
        titles
    }
}
