//! What each part is worth, when the instructor says so on the command line.

use super::handout::{Assignment, Part};
use super::score::Score;

/// Reads a total such as `10`, or a list such as `initBoard=2,moveAI=4`.
pub fn set_points(assignment: &mut Assignment, text: &str) -> Result<(), String> {
    let parts = &assignment.parts;
    let read = if text.contains('=') { read_list(text, parts) } else { read_total(text, parts) };
    let points = read.map_err(|why| {
        let names: Vec<&str> = parts.iter().map(Part::name).collect();
        format!(
            "{why}; give --points a total such as 10, or a list of parts such as {}=3.5, with commas \
             between them. Each number is from 0.01 to a million, or 0 for a part that is not counted. \
             The parts of {} are {}",
            names[0],
            assignment.name,
            names.join(", ")
        )
    })?;
    assignment.give_points(&points);
    Ok(())
}

fn read_number(text: &str) -> Result<Score, String> {
    Score::parse(text).ok_or(format!("{:?} is not a positive number", text.trim()))
}

/// A part that the assignment does not count gets no share.
fn read_total(text: &str, parts: &[Part]) -> Result<Vec<Option<Score>>, String> {
    let weights: Vec<usize> =
        parts.iter().map(|part| usize::from(part.points != Score(0))).collect();
    let shares = read_number(text)?.split(&weights);
    if shares.iter().zip(&weights).any(|(&share, &weight)| weight > 0 && share == Score(0)) {
        return Err(format!("{text} is too little to share among the parts"));
    }
    Ok(shares.into_iter().map(Some).collect())
}

/// A part that is left out gets `None`.
fn read_list(text: &str, parts: &[Part]) -> Result<Vec<Option<Score>>, String> {
    let mut points = vec![None; parts.len()];
    for item in text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()) {
        let (name, number) = item.split_once('=').ok_or(format!("{item:?} has no part"))?;
        let is_named = |part: &Part| part.names().any(|own| own.eq_ignore_ascii_case(name.trim()));
        let Some(at) = parts.iter().position(is_named) else {
            return Err(format!("there is no part called {:?}", name.trim()));
        };
        if points[at].is_some() {
            return Err(format!("{} is given twice", parts[at].name()));
        }
        points[at] = Some(read_number(number)?);
    }
    if points.iter().flatten().all(|&points| points == Score(0)) {
        return Err("no part has any points".to_owned());
    }
    Ok(points)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<f64>, String> {
        let mut assignment = crate::assignment::find("Java_Lab").unwrap();
        set_points(&mut assignment, text)?;
        Ok(assignment.parts.iter().map(|part| part.points.as_number()).collect())
    }

    #[test]
    fn points_are_read_as_people_type_them_and_add_up() {
        assert_eq!(parse("10").unwrap(), [3.33, 3.34, 3.33]);
        assert_eq!(parse(" 7,5 ").unwrap(), [2.5, 2.5, 2.5]);
        assert_eq!(parse("moveai = 4.5, movePlayer=2,").unwrap(), [0.0, 2.0, 4.5]);
        assert_eq!(parse("initBoard=0,moveAI=1").unwrap(), [0.0, 0.0, 1.0]);
    }

    #[test]
    fn bad_points_get_the_cause_and_what_is_allowed() {
        for (text, cause) in [
            ("0", "too little"),
            ("-3", "not a positive"),
            ("nan", "not a positive"),
            ("1e99", "not a positive"),
            ("1,000", "not a positive"),
            ("", "not a positive"),
            ("0.01", "too little"),
            ("moveAI=0", "no part has any"),
            ("moveAI=2,5", "has no part"),
            ("moveAI=1,moveAI=2", "twice"),
            ("main=2", "no part called"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.contains(cause) && error.contains("initBoard, moveHuman"), "{error}");
        }
    }
}
