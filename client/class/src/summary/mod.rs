//! The picture of a class that `grade` ends with, in the terminal and as a page.

mod counts;
mod page;

use std::path::Path;

use ttt_protocol::Text;
use ttt_screen::counted;

pub(super) use self::page::{escape, page};
use super::row::Row;
use super::sheet::{Sheet, who};
use super::update::Changes;

const LONGEST_BAR: usize = 40;
const MISTAKES_SHOWN: usize = 5;

/// The figures are the whole sheet's. `rows` are those of this run.
pub fn write(sheet: &Sheet, rows: &[Row], unplaced_programs: &[String], ascii: bool) -> String {
    let mut text = match sheet.out_of() {
        Ok(Some(out_of)) => chart(sheet, out_of, ascii),
        _ => verdicts(sheet),
    };
    let mistakes = counts::mistakes(sheet).into_iter().take(MISTAKES_SHOWN);
    let mistakes = mistakes
        .map(|(mistake, rows)| format!("{:>12}  {mistake}", counted(rows.len(), "student")));
    text += &list("The most common mistakes:", &mistakes.collect::<Vec<_>>());
    let mut doubtful = Vec::new();
    for row in rows.iter().filter(|row| row.outcome.needs_a_look()) {
        let has_no_score = row.outcome.scores.is_none() && sheet.column("score").is_some();
        let lack = if has_no_score { "no score: " } else { "" };
        let student = who(&row.submission.student, &row.submission.id);
        doubtful.push(format!("{student}: {lack}{}", row.outcome.reason.trim()));
    }
    for program in unplaced_programs {
        doubtful.push(format!("{program} is unplaced: it is no student's, so it was not marked"));
    }
    text + &list("Look at these yourself:", &doubtful)
}

pub(super) fn describe_changes(changes: &Changes, folder: &Path) -> String {
    let held = format!(
        "These keep their scores. Read the new reports in {}, and to take one, type its score into the \
         sheet and run this again. --overwrite replaces every score, also those set by hand:",
        folder.join("held").display()
    );
    let lists = [
        list("These rows are new:", &changes.added),
        list("Check that these are the same students:", &changes.matched),
        list("These scores have changed:", &changes.changed),
        list(
            "These scores are not in the new sheet. If you meant --update, first put the kept sheet and its \
             numbered feedback folder back under their old names:",
            &changes.dropped,
        ),
        list("These were marked again, and keep the scores that you set:", &changes.kept),
        list(&held, &changes.held),
        list("These keep their old rows, because nothing could be marked:", &changes.ignored),
    ];
    let mut text = lists.concat();
    if changes.rows_with_no_record > 0 {
        text += &format!(
            "\n\nAn earlier release made {}, and kept no record of the assignment's file or the adapter. \
             Such a row stays as it is, also if those change. To mark them all again, give the whole download \
             with --overwrite.",
            counted(changes.rows_with_no_record, "row")
        );
    }
    text
}

/// A paragraph, with the empty line before it. It is nothing if there are no lines.
fn list(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let lines: String =
        lines.iter().map(|line| format!("\n  {}", Text::from(line.as_str()))).collect();
    format!("\n\n{}{lines}", Text::from(heading))
}

/// Such as `Verdicts: 3 perfect, 1 error.`
fn verdicts(sheet: &Sheet) -> String {
    let mut parts = Vec::new();
    for (verdict, count) in counts::verdicts(sheet) {
        if count > 0 {
            parts.push(format!("{count} {verdict}"));
        }
    }
    format!("Verdicts: {}.", parts.join(", "))
}

fn chart(sheet: &Sheet, out_of: f64, ascii: bool) -> String {
    let bars = counts::scores(sheet, out_of);
    let most = bars.iter().map(|(_, count)| *count).fold(LONGEST_BAR, usize::max);
    let mut lines = vec![format!("Scores, out of {out_of}:")];
    for (label, count) in bars {
        let bar = if ascii { "#" } else { "█" }.repeat((count * LONGEST_BAR).div_ceil(most));
        lines.push(format!("{label:>20} {count:>4} {bar}").trim_end().to_owned());
    }
    lines.join("\n")
}
