//! One class, one scheme. A row records what it was marked by, so that two students with the same
//! files never keep different scores unseen.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use ttt_grader::assignment::Assignment;
use ttt_screen::counted;

use crate::digest::is_digest;
use crate::options::GradeOptions;
use crate::sheet::Sheet;

/// The cell of a row from a release that kept no record, once the instructor has been told of it.
const UNKNOWN: &str = "unknown";
/// The cell of a row that stayed as it was when the rest of the class was marked again.
const EARLIER: &str = "earlier";
const NAMES_SHOWN: usize = 8;

/// Whether the row was marked by another assignment's file, other given files or another adapter.
pub(crate) fn is_of_another(sheet: &Sheet, row: usize, scheme: &str) -> bool {
    let recorded = sheet.cell(row, "scheme");
    is_left_behind(sheet, row) || (is_digest(&recorded) && recorded != scheme)
}

/// Whether the rest of the class has been marked again without it.
pub(crate) fn is_left_behind(sheet: &Sheet, row: usize) -> bool {
    sheet.cell(row, "scheme") == EARLIER
}

/// Flags the rows that a run has left on another scheme. They then hold up no later run, and
/// `gradebook` knows them.
pub(crate) fn note_rows_left_behind(sheet: &mut Sheet, scheme: &str) {
    for row in 0..sheet.len() {
        if is_of_another(sheet, row, scheme) {
            sheet.set(row, "scheme", EARLIER);
        }
    }
}

/// Whether it has a score or a verdict that ttt gave.
fn was_marked(sheet: &Sheet, row: usize) -> bool {
    !sheet.cell(row, "ttt_score").is_empty()
        || !["", "error"].contains(&sheet.cell(row, "verdict").as_str())
}

/// After a change everyone is marked again, so every row that was marked needs its files.
pub(crate) fn check_that_all_can_be_marked_again(
    sheet: &Sheet,
    rows_at_hand: &[Option<usize>],
    scheme: &str,
) -> Result<()> {
    let at_hand: HashSet<usize> = rows_at_hand.iter().flatten().copied().collect();
    let is_missing = |&row: &usize| {
        let is_due = is_of_another(sheet, row, scheme) && !is_left_behind(sheet, row);
        is_due && was_marked(sheet, row) && !at_hand.contains(&row)
    };
    let missing: Vec<usize> = (0..sheet.len()).filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let mut names: Vec<String> =
        missing.iter().take(NAMES_SHOWN).map(|&row| sheet.who(row)).collect();
    if missing.len() > NAMES_SHOWN {
        names.push("…".into());
    }
    bail!(
        "the assignment, its given files or the adapter has changed since the sheet was made, so everyone \
         must be marked again; but the files of {} are not here ({}), and nothing was changed. Give the whole \
         download, and after it any folders of late work. Delete the row of a student who has left the course",
        counted(missing.len(), "student"),
        names.join(", ")
    )
}

/// Scores that were made with other points must never share a column. A row that will be marked again
/// may have other parts, but its total stays, because a score that was set by hand does.
pub(crate) fn check_points(sheet: &Sheet, options: &GradeOptions, scheme: &str) -> Result<()> {
    let advice = "give the same --assignment and --points, with the same total; or leave out --update, \
                  which starts a new sheet and puts this one aside";
    let wanted = options.assignment.as_ref().map(Assignment::describe).unwrap_or_default();
    for row in 0..sheet.len() {
        let used = sheet.cell(row, "assignment");
        let (name, points) = used.rsplit_once(' ').unwrap_or((&used, ""));
        let has_its_name =
            options.assignment.as_ref().is_some_and(|assignment| assignment.name == name);
        ensure!(
            used.is_empty()
                || used == wanted
                || (has_its_name && is_of_another(sheet, row, scheme)),
            "the scores in the sheet were made with --assignment {name} --points {points}; {advice}"
        );
    }
    let total = options.assignment.as_ref().map(|assignment| assignment.total_points().as_number());
    match sheet.out_of()? {
        Some(out_of) => {
            ensure!(total == Some(out_of), "the scores in the sheet are out of {out_of}; {advice}")
        }
        None => ensure!(
            (0..sheet.len()).all(|row| sheet.cell(row, "score").is_empty()),
            "the sheet does not say what its scores are out of; add a column out_of with that number"
        ),
    }
    Ok(())
}

/// Marks the rows that have no record, and returns how many there were. They are counted only once.
pub(crate) fn note_rows_with_no_record(sheet: &mut Sheet) -> usize {
    let mut count = 0;
    for row in 0..sheet.len() {
        if sheet.cell(row, "scheme").is_empty() && was_marked(sheet, row) {
            sheet.set(row, "scheme", UNKNOWN);
            count += 1;
        }
    }
    count
}
