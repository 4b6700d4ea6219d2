//! A student's row in the sheet.

use ttt_protocol::Text;

use crate::options::GradeOptions;
use crate::outcome::Outcome;
use crate::submission::Submission;
use ttt_grader::ai::round_robin;
use ttt_grader::assignment::Assignment;
use ttt_protocol::Recording;

pub(crate) const TOURNAMENT: [&str; 2] = ["tournament_points", "tournament_rank"];
/// This stands between two of a student's mistakes.
pub(crate) const BETWEEN_MISTAKES: &str = " | ";

pub struct Row<'a> {
    /// The submission's position in the class.
    pub(crate) number: usize,
    pub(crate) submission: &'a Submission,
    pub(crate) checksum: String,
    /// The digest of what it is marked by.
    pub(crate) scheme: &'a str,
    /// The file that was graded.
    pub(crate) file: String,
    /// The name under which the course's system takes feedback on it.
    pub(crate) download_name: String,
    /// The path of the feedback, under the output folder.
    pub(crate) feedback: String,
    pub(crate) outcome: Outcome,
    /// Its points and its rank.
    pub(crate) standing: Option<(f64, usize)>,
}

/// The sheet's own columns, when an assignment is marked.
#[rustfmt::skip]
const OWN_COLUMNS: [&str; 15] = [
    "student", "id", "late", "file", "score", "reason", "feedback", "out_of", "mistakes", "ttt_score",
    "assignment", "download_name", "checksum", "scheme", "comment_to_student",
];

/// A part is named by its function. One called `score` gets the column `score()`.
pub(crate) fn part_columns(options: &GradeOptions) -> Vec<String> {
    let mut columns = Vec::new();
    for name in options.assignment.iter().flat_map(Assignment::names_of_checked_parts) {
        let is_taken = OWN_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name));
        columns.push(if is_taken { format!("{name}()") } else { name.to_owned() });
    }
    columns
}

pub(crate) fn yes_or_no(answer: Option<bool>) -> &'static str {
    match answer {
        Some(true) => "yes",
        Some(false) => "no",
        None => "",
    }
}

/// Plays the round robin among these rows.
pub(crate) fn add_standings(rows: &mut [Row]) {
    let programs: Vec<&Recording> =
        rows.iter().filter_map(|row| Some(&row.outcome.ai.as_ref()?.recording)).collect();
    if programs.is_empty() {
        return;
    }
    let standings = round_robin::play(&programs);
    for (row, standing) in rows.iter_mut().filter(|row| row.outcome.ai.is_some()).zip(standings) {
        row.standing = Some(standing);
    }
}

/// An empty cell for nothing.
fn text(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

impl Row<'_> {
    /// It is not if the run was stopped first.
    pub fn is_done(&self) -> bool {
        !self.feedback.is_empty()
    }

    pub(crate) fn score(&self) -> String {
        text(self.outcome.scores.as_ref().map(|scores| scores.total))
    }

    /// Each column's title with its cell, in the order of a new sheet.
    pub(crate) fn cells(&self, options: &GradeOptions) -> Vec<(String, String)> {
        let part_columns = part_columns(options);
        let mut cells = vec![
            ("student", self.submission.student.clone()),
            ("id", self.submission.id.clone()),
            ("late", yes_or_no(self.submission.late).into()),
            ("file", self.file.clone()),
        ];
        if options.assignment.is_some() {
            cells.extend(self.cells_of_marks(options, &part_columns));
        } else {
            cells.extend(self.cells_of_ai());
        }
        cells.push(("checksum", self.checksum.clone()));
        cells.push(("scheme", self.scheme.to_owned()));
        let as_text = |cell: String| Text::from(cell.trim()).to_string();
        cells.into_iter().map(|(title, cell)| (title.to_owned(), as_text(cell))).collect()
    }

    fn cells_of_marks<'a>(
        &self,
        options: &GradeOptions,
        part_columns: &'a [String],
    ) -> Vec<(&'a str, String)> {
        let scores = self.outcome.scores.as_ref();
        let mut cells = vec![
            ("score", self.score()),
            ("reason", self.outcome.reason.clone()),
            ("feedback", self.feedback.clone()),
        ];
        for (position, part) in part_columns.iter().enumerate() {
            cells.push((part, text(scores.map(|scores| scores.parts[position]))));
        }
        cells.extend([
            ("out_of", text(options.assignment.as_ref().map(Assignment::total_points))),
            ("mistakes", text(scores.map(|scores| scores.mistakes.join(BETWEEN_MISTAKES)))),
            ("ttt_score", self.score()),
            (
                "assignment",
                options.assignment.as_ref().map(Assignment::describe).unwrap_or_default(),
            ),
            ("download_name", self.download_name.clone()),
        ]);
        cells
    }

    fn cells_of_ai(&self) -> Vec<(&'static str, String)> {
        let ai = self.outcome.ai.as_ref();
        vec![
            ("verdict", ai.map_or("error".into(), |ai| ai.verdict.to_string())),
            ("reason", self.outcome.reason.clone()),
            ("complete", yes_or_no(Some(ai.is_some_and(|ai| ai.complete))).into()),
            ("positions", text(ai.map(|ai| ai.counts.positions))),
            ("illegal", text(ai.map(|ai| ai.counts.illegal))),
            ("failed", text(ai.map(|ai| ai.counts.failed))),
            ("blunders", text(ai.map(|ai| ai.counts.blunders))),
            (TOURNAMENT[0], text(self.standing.map(|(points, _)| points))),
            (TOURNAMENT[1], text(self.standing.map(|(_, rank)| rank))),
            ("feedback", self.feedback.clone()),
        ]
    }
}

/// The title of a column that only a class in sections has. An instructor may have one called `section`.
pub(crate) const SECTION: &str = "ttt_section";
