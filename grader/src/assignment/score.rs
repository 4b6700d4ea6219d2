//! A number of points.

use std::fmt;

use serde::{Deserialize, Serialize};

const MAX_POINTS: f64 = 1_000_000.0;

/// Points in hundredths, so that the parts always add up to the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Score(pub u64);

impl Score {
    pub(super) const HUNDRED: Score = Score(10_000);

    pub fn as_number(self) -> f64 {
        self.0 as f64 / 100.0
    }

    /// `some` out of `all`, rounded.
    pub(super) fn share(self, some: usize, all: usize) -> Score {
        Score((2 * self.0 * some as u64 + all as u64) / (2 * all as u64))
    }

    /// A share for each weight. The shares add up to the whole.
    pub(super) fn split(self, weights: &[usize]) -> Vec<Score> {
        let all: usize = weights.iter().sum();
        let mut shares = Vec::new();
        let mut so_far = 0;
        for weight in weights {
            shares.push(Score(self.share(so_far + weight, all).0 - self.share(so_far, all).0));
            so_far += weight;
        }
        shares
    }

    pub(super) fn parse(text: &str) -> Option<Score> {
        // A comma before three digits could also separate thousands.
        let has_decimal_comma = text.split_once(',').is_some_and(|(_, end)| end.trim().len() < 3);
        let text = if has_decimal_comma { text.replace(',', ".") } else { text.to_owned() };
        Score::from_number(text.trim().parse().ok()?)
    }

    /// `None` unless it is 0, or from 0.01 to a million.
    pub(super) fn from_number(points: f64) -> Option<Score> {
        let is_allowed = points == 0.0 || (0.01..=MAX_POINTS).contains(&points);
        is_allowed.then_some(Score((points * 100.0).round() as u64))
    }
}

impl std::iter::Sum for Score {
    fn sum<I: Iterator<Item = Score>>(scores: I) -> Score {
        Score(scores.map(|score| score.0).sum())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_number().fmt(f)
    }
}
