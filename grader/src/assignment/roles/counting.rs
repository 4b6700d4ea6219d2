//! Counting from the wrong number, or taking the column first, is one mistake. It fails one check,
//! and the part's other checks then ask in the function's own way.

use crate::assignment::call::Word;
use crate::assignment::case::{Checked, catch};
use crate::assignment::handout::Part;
use crate::assignment::numbering::{Numbering, Squares};
use crate::assignment::role::Check;
use crate::assignment::student::Student;

pub(super) fn checks(part: &Part) -> Vec<Check> {
    let mut checks =
        vec![Check::new(1, format!("counts from {}", part.numbering.first), counts_right)];
    if part.numbering.squares == Squares::Pair {
        checks.push(Check::new(1, "tells the row from the column", has_the_right_order));
    }
    checks
}

/// Tries the course's numbering, and then each mistaken one.
pub(super) fn find_numbering(
    student: &mut Student,
    probe: fn(&mut Student) -> Checked,
) -> anyhow::Result<()> {
    let Err(mut failure) = catch(probe(student))? else { return Ok(()) };
    let courses = student.part.numbering;
    let mut has_timed_out = failure.is_time_out;
    for mistaken in courses.with_its_mistakes().into_iter().skip(1) {
        if has_timed_out {
            break;
        }
        student.notes.numbering = mistaken;
        match catch(probe(student))? {
            Ok(()) => {
                student.notes.numbering_failure = Some(failure);
                return Ok(());
            }
            Err(other_failure) => has_timed_out = other_failure.is_time_out,
        }
    }
    // It works in no numbering, which the part's other checks will show.
    failure.is_a_consequence = true;
    student.notes.numbering = courses;
    student.notes.numbering_failure = Some(failure);
    Ok(())
}

fn fail_if(student: &Student, is_mistaken: bool, hint: String) -> Checked {
    match student.notes.numbering_failure.clone() {
        Some(failure) if failure.is_a_consequence => Err(failure.into()),
        Some(mut failure) if is_mistaken => {
            failure.hint = hint;
            Err(failure.into())
        }
        _ => Ok(()),
    }
}

fn counts_right(student: &mut Student) -> Checked {
    let Numbering { first, squares, .. } = student.part.numbering;
    let own_first = student.notes.numbering.first;
    let rule = match squares {
        Squares::Pair => format!("Rows and columns must count from {first} to {}.", first + 2),
        Squares::Position => format!("The squares must count from {first} to {}.", first + 8),
    };
    fail_if(student, own_first != first, format!("It counts from {own_first}. {rule}"))
}

fn has_the_right_order(student: &mut Student) -> Checked {
    let call = &student.part.call;
    let hint = if call.position_of(Word::Column) < call.position_of(Word::Row) {
        "It takes the first number for the row. The column comes first."
    } else {
        "It takes the first number for the column. The row comes first."
    };
    fail_if(student, student.notes.numbering.is_column_first, hint.to_owned())
}
