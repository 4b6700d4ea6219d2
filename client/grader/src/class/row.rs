//! A student's row in the sheet.

use ttt_protocol::Text;

use super::options::GradeOptions;
use super::submission::Submission;
use super::worker::Outcome;
use crate::ai::round_robin;

const FIRST_COLUMNS: [&str; 4] = ["student", "id", "late", "file"];
const AI_COUNTS: [&str; 5] = ["complete", "positions", "illegal", "failed", "blunders"];
pub(super) const TOURNAMENT: [&str; 2] = ["tournament_points", "tournament_rank"];

pub struct Row {
    /// What tells the student from all others in the download.
    key: String,
    pub(super) student: String,
    pub(super) id: String,
    pub(super) late: bool,
    /// The file that was graded.
    pub(super) file: String,
    /// The path of the feedback, under the output folder.
    pub(super) feedback: String,
    pub(super) outcome: Outcome,
    /// Its points and its rank.
    pub(super) standing: Option<(f64, usize)>,
}

pub(super) fn part_columns(options: &GradeOptions) -> Vec<&'static str> {
    let parts = options.marked().map(|(assignment, points)| points.graded(assignment));
    parts.iter().flatten().map(|(part, _)| part.name()).collect()
}

pub(super) fn columns(options: &GradeOptions) -> Vec<&'static str> {
    let mut columns = FIRST_COLUMNS.to_vec();
    let Some((assignment, _)) = options.marked() else {
        return [&columns[..], &["verdict", "reason"], &AI_COUNTS, &TOURNAMENT, &["feedback"]]
            .concat();
    };
    columns.extend(["score", "reason", "feedback"]);
    columns.extend(part_columns(options));
    if assignment.ai.is_some() {
        columns.extend([&["verdict"][..], &AI_COUNTS, &TOURNAMENT].concat());
    }
    columns
}

/// Plays the round robin among these rows.
pub(super) fn add_standings(rows: &mut [Row]) {
    let programs: Vec<&[u8]> =
        rows.iter().filter_map(|row| Some(&row.outcome.ai.as_ref()?.moves[..])).collect();
    let standings = round_robin::play(&programs);
    for (row, standing) in rows.iter_mut().filter(|row| row.outcome.ai.is_some()).zip(standings) {
        row.standing = Some(standing);
    }
}

impl Row {
    pub(super) fn new(submission: &Submission, outcome: Outcome) -> Row {
        let Submission { key, student, id, late, .. } = submission;
        let (key, student, id) = (key.clone(), student.clone(), id.clone());
        let (file, feedback) = (String::new(), String::new());
        Row { key, student, id, late: *late, file, feedback, outcome, standing: None }
    }

    /// A submission with no files, to look the student up with.
    pub(super) fn student(&self) -> Submission {
        let (key, student, id) = (self.key.clone(), self.student.clone(), self.id.clone());
        Submission { key, student, id, ..Submission::default() }
    }

    /// It is not if the run was stopped first.
    pub fn is_done(&self) -> bool {
        !self.feedback.is_empty()
    }

    pub(super) fn verdict(&self) -> String {
        self.outcome.ai.as_ref().map_or("error".into(), |ai| ai.verdict.to_string())
    }

    /// One cell for each of `columns`, which come from the function of that name.
    pub(super) fn cells(&self, columns: &[&str]) -> Vec<String> {
        let Outcome { reason, scores, ai, .. } = &self.outcome;
        let yes_or_no = |is: bool| Some(if is { "yes" } else { "no" }.to_owned());
        let mut parts = scores.iter().flat_map(|scores| &scores.parts);
        let cell = |column: &&str| match *column {
            "student" => Some(self.student.clone()),
            "id" => Some(self.id.clone()),
            "late" => yes_or_no(self.late),
            "file" => Some(self.file.clone()),
            "score" => scores.as_ref().map(|scores| scores.total.to_string()),
            "reason" => Some(reason.trim().to_owned()),
            "feedback" => Some(self.feedback.clone()),
            "verdict" => Some(self.verdict()),
            "complete" => yes_or_no(ai.as_ref().is_some_and(|ai| ai.complete)),
            "positions" => ai.as_ref().map(|ai| ai.counts.positions.to_string()),
            "illegal" => ai.as_ref().map(|ai| ai.counts.illegal.to_string()),
            "failed" => ai.as_ref().map(|ai| ai.counts.failed.to_string()),
            "blunders" => ai.as_ref().map(|ai| ai.counts.blunders.to_string()),
            "tournament_points" => self.standing.map(|(points, _)| points.to_string()),
            "tournament_rank" => self.standing.map(|(_, rank)| rank.to_string()),
            _part => parts.next().map(ToString::to_string),
        };
        columns
            .iter()
            .map(cell)
            .map(|cell| Text::from(cell.unwrap_or_default()).to_string())
            .collect()
    }
}
