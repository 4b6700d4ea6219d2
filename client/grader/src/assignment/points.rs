//! What each part is worth.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Assignment, Part};

const MAX_POINTS: f64 = 1_000_000.0;

/// Points in hundredths, so that the parts always add up to the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Score(pub(crate) u64);

impl Score {
    pub(crate) fn as_number(self) -> f64 {
        self.0 as f64 / 100.0
    }

    /// `some` out of `all`, rounded.
    pub(super) fn share(self, some: usize, all: usize) -> Score {
        Score((2 * self.0 * some as u64 + all as u64) / (2 * all as u64))
    }

    /// Shares that add up to the whole, and differ by at most a hundredth.
    pub(super) fn split(self, count: usize) -> Vec<Score> {
        (0..count).map(|at| Score(self.share(at + 1, count).0 - self.share(at, count).0)).collect()
    }

    fn parse(text: &str) -> Option<Score> {
        // A comma before three digits could also separate thousands.
        let has_decimal_comma = text.split_once(',').is_some_and(|(_, end)| end.trim().len() < 3);
        let text = if has_decimal_comma { text.replace(',', ".") } else { text.to_owned() };
        let points: f64 = text.trim().parse().ok()?;
        (0.01..=MAX_POINTS).contains(&points).then_some(Score((points * 100.0).round() as u64))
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

/// One entry for each of an assignment's parts. A part with 0 is not graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Points(pub(super) Vec<Score>);

impl Points {
    /// Reads a total such as `10`, or a list such as `initBoard=2,moveAI=4`. The default is 100.
    pub fn parse(text: Option<&str>, assignment: &Assignment) -> Result<Points, String> {
        let text = text.unwrap_or("100");
        let names: Vec<&str> = assignment.parts.iter().map(Part::name).collect();
        let refuse = |why: String| {
            format!(
                "{why}; give --points a total such as 10, or a list such as {}=2,{}=3.5. Each number \
                 is from 0.01 to a million. The parts of {} are {}",
                names[0],
                names[1],
                assignment.name,
                names.join(", ")
            )
        };
        let not_points = |text: &str| refuse(format!("{:?} is not a positive number", text.trim()));
        if !text.contains('=') {
            let shares = Score::parse(text).ok_or_else(|| not_points(text))?.split(names.len());
            if shares.contains(&Score(0)) {
                return Err(refuse(format!("{text} is too little to share among the parts")));
            }
            return Ok(Points(shares));
        }
        let mut points = vec![Score(0); names.len()];
        for item in text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()) {
            let (name, number) =
                item.split_once('=').ok_or_else(|| refuse(format!("{item:?} has no part")))?;
            let is_it =
                |part: &Part| part.names.iter().any(|it| it.eq_ignore_ascii_case(name.trim()));
            let Some(at) = assignment.parts.iter().position(is_it) else {
                return Err(refuse(format!("there is no part called {:?}", name.trim())));
            };
            if points[at] != Score(0) {
                return Err(refuse(format!("{} is given twice", names[at])));
            }
            points[at] = Score::parse(number).ok_or_else(|| not_points(number))?;
        }
        Ok(Points(points))
    }

    pub(crate) fn total(&self) -> Score {
        self.0.iter().copied().sum()
    }

    /// The parts that are graded, with their points.
    pub(crate) fn graded(&self, assignment: &'static Assignment) -> Vec<(&'static Part, Score)> {
        let parts = assignment.parts.iter().zip(self.0.iter().copied());
        parts.filter(|(_, points)| *points != Score(0)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<f64>, String> {
        let points = Points::parse(Some(text), Assignment::named("Java_Lab").unwrap())?;
        Ok(points.0.into_iter().map(Score::as_number).collect())
    }

    #[test]
    fn points_are_read_as_people_type_them_and_add_up() {
        assert_eq!(parse("10").unwrap(), [3.33, 3.34, 3.33]);
        assert_eq!(parse(" 7,5 ").unwrap(), [2.5, 2.5, 2.5]);
        assert_eq!(parse("moveai = 4.5, movePlayer=2,").unwrap(), [0.0, 2.0, 4.5]);
    }

    #[test]
    fn bad_points_get_the_cause_and_what_is_allowed() {
        for (text, cause) in [
            ("0", "not a positive"),
            ("-3", "not a positive"),
            ("nan", "not a positive"),
            ("1e99", "not a positive"),
            ("1,000", "not a positive"),
            ("", "not a positive"),
            ("0.01", "too little"),
            ("moveAI=0", "not a positive"),
            ("moveAI=2,5", "has no part"),
            ("moveAI=1,moveAI=2", "twice"),
            ("main=2", "no part called"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.contains(cause) && error.contains("initBoard, moveHuman"), "{error}");
        }
    }
}
