//! The checks that `ask-move` and `ask-square` share. Both read the keyboard until they have a free
//! square. The first then marks it, and the second returns it.

use super::moving::mover;
use super::typing::{Mistake, Retry, SEPARATORS, lines_for};
use crate::assignment::board::{Board, EMPTY, FREE, O, X, board, other};
use crate::assignment::case::{Case, Checked, Failure, catch};
use crate::assignment::handout::Part;
use crate::assignment::numbering::{Spot, Squares};
use crate::assignment::role::{Check, Effect};
use crate::assignment::student::{Student, wrong_answer};
use crate::run::Fault;
use crate::run::call::Called;

/// A wrong answer, in the game's own terms. The numbers count from 0.
#[derive(Clone, Copy)]
enum Slip {
    Row(i64),
    Column(i64),
    Position(i64),
    Taken(usize),
}

pub(super) fn checks_of_bad_answers(part: &Part) -> Vec<Check> {
    let first = part.numbering.first;
    let taken = Check::new(1, "asks again when the square is taken", refuses_a_taken_square);
    let often = Check::new(1, "asks again as often as needed", asks_as_often_as_needed);
    if part.numbering.squares == Squares::Position {
        let sentence = format!("asks again when the number is not from {first} to {}", first + 8);
        let range = Check::new(1, sentence, |student| {
            expect_each_refused(student, &[-1, 9, -2].map(Slip::Position))
        });
        return vec![taken, range, often];
    }
    let too_low = if first == 0 { "negative" } else { "too low" };
    vec![
        Check::new(1, "asks again when a number is too high", |student| {
            expect_each_refused(
                student,
                &[Slip::Row(3), Slip::Column(3), Slip::Row(7), Slip::Column(7)],
            )
        }),
        Check::new(1, format!("asks again when a number is {too_low}"), |student| {
            expect_each_refused(
                student,
                &[Slip::Row(-1), Slip::Column(-1), Slip::Row(-4), Slip::Column(-4)],
            )
        }),
        taken,
        often,
    ]
}

/// The mark that the function puts on the board, or `None` if it returns the square.
fn mark_to_put(student: &Student, board: Board) -> Option<u8> {
    let marks = student.part.role.effect == Effect::ChangesTheBoard;
    marks.then(|| mover(student.assignment, student.part, board, X))
}

fn case_for(student: &Student, board: Board, typed: &[String], target: usize, start: &str) -> Case {
    let numbering = student.notes.numbering;
    let mark = mark_to_put(student, board);
    let should = match mark {
        Some(mark) => format!("{start}put {} at {}", student.name_of(mark), numbering.name(target)),
        None => format!("{start}return {}", student.show(&numbering.write(target))),
    };
    student.on(board).with_mark(mark.unwrap_or(board.turn())).typing(typed).should(should)
}

/// Calls the function once, and expects it to read every typed line and end on `target`.
fn expect_outcome(student: &mut Student, case: &Case, target: usize) -> Checked<Called> {
    let before = case.board.unwrap_or(EMPTY);
    let called = student.try_call(case)?;
    student.expect_no_fault(case, &called)?;
    let Some(mark) = mark_to_put(student, before) else {
        expect_all_read(case, &called)?;
        if student.notes.numbering.read(&called.returned) == Some(target) {
            return Ok(called);
        }
        let text = "That is text. What is read from the keyboard must be made into a number.";
        let dropped =
            "If it calls itself to ask again, it must also return what that call returns.";
        let calls_itself = student.body_has(&format!("{}(", student.function.name));
        return Err(wrong_answer(case, &called)
            .hint_if(called.returned.is_string(), text)
            .hint_if(called.returned.is_null() && calls_itself, dropped)
            .into());
    };
    let after = student.board_after(case, &called)?;
    expect_all_read(case, &called).map_err(|failure| failure.showing(after))?;
    if after == before.with(target, mark) {
        return Ok(called);
    }
    let happened = if after == before { "It changed nothing." } else { "It left another board." };
    Err(case.failed(happened).showing(after).into())
}

pub(super) fn expect_all_read(case: &Case, called: &Called) -> Result<(), Failure> {
    match called.lines_read {
        0 => Err(case.failed("It read nothing from the keyboard.")),
        count if count < case.typed.len() => Err(case.failed(format!(
            "It stopped reading after \"{}\": it accepted a bad answer, or gave up.",
            case.typed[count - 1]
        ))),
        _ => Ok(()),
    }
}

/// Finds out how this program wants a row and a column to be typed.
fn find_separator(student: &mut Student) -> Checked<&'static str> {
    if let Some(known) = student.notes.separator {
        return Ok(known);
    }
    student.notes.separator = Some(SEPARATORS[0]);
    for separator in SEPARATORS {
        // This square is on the board in every numbering.
        let case = case_for(student, EMPTY, &lines_for(separator, [1, 1]), 4, "");
        student.start_afresh();
        let called = student.try_call(&case)?;
        if matches!(called.fault, Some(Fault::TimedOut { .. })) {
            break;
        }
        let has_acted = match mark_to_put(student, EMPTY) {
            Some(_) => student.board_after(&case, &called).is_ok_and(|after| after != EMPTY),
            None => !called.returned.is_null(),
        };
        if called.fault.is_none() && has_acted {
            student.notes.separator = Some(separator);
            return Ok(separator);
        }
    }
    Ok(SEPARATORS[0])
}

/// The lines for making these slips and then typing `target`.
fn lines(
    student: &mut Student,
    retry: Retry,
    slips: &[Slip],
    target: usize,
) -> Checked<Vec<String>> {
    let numbering = student.notes.numbering;
    let mut positions = Vec::new();
    let mut mistakes = Vec::new();
    for &slip in slips {
        match slip {
            Slip::Row(row) => mistakes.push(Mistake::Row(row + numbering.first)),
            Slip::Column(column) => mistakes.push(Mistake::Column(column + numbering.first)),
            Slip::Position(position) => positions.push(position + numbering.first),
            Slip::Taken(at) => {
                mistakes.push(Mistake::Taken(numbering.pair(Spot::of(at))));
                positions.push(numbering.position(Spot::of(at)));
            }
        }
    }
    if numbering.squares == Squares::Position {
        positions.push(numbering.position(Spot::of(target)));
        return Ok(positions.iter().map(i64::to_string).collect());
    }
    Ok(retry.lines(find_separator(student)?, &mistakes, numbering.pair(Spot::of(target))))
}

/// Types a free square at once. It does not start afresh.
fn expect_square_taken(student: &mut Student, board: Board, target: usize) -> Checked<Called> {
    let typed = lines(student, Retry::all()[0], &[], target)?;
    expect_outcome(student, &case_for(student, board, &typed, target, ""), target)
}

/// Makes the next case independent of the earlier ones.
fn start_afresh(student: &mut Student) -> Checked {
    if student.part.numbering.squares == Squares::Pair {
        find_separator(student)?;
    }
    student.start_afresh();
    Ok(())
}

pub(super) fn probe(student: &mut Student) -> Checked {
    start_afresh(student)?;
    expect_square_taken(student, EMPTY, 1).map(drop)
}

pub(super) fn expect_each_free_square(student: &mut Student, boards: &[Board]) -> Checked {
    for &board in boards {
        for target in board.free() {
            start_afresh(student)?;
            expect_square_taken(student, board, target)?;
        }
    }
    Ok(())
}

/// The handouts do not ask that a letter be handled, so a crash on one only gets a remark.
pub(super) fn remark_on_a_letter(student: &mut Student) -> Checked {
    let answer = lines(student, Retry::all()[0], &[], 4)?;
    let typed = [vec!["a".to_owned()], answer.clone(), answer].concat();
    student.start_afresh();
    let called = student.try_call(&case_for(student, EMPTY, &typed, 4, ""))?;
    if called.fault.is_some_and(|fault| !matches!(fault, Fault::AskedAgain)) {
        student.remark("It does not survive a letter in place of a number. That costs nothing.");
    }
    Ok(())
}

fn expect_recovery(
    student: &mut Student,
    board: Board,
    typed: &[String],
    target: usize,
) -> Checked {
    student.start_afresh();
    let case = case_for(student, board, typed, target, "ask again, and then ");
    expect_outcome(student, &case, target).map(drop)
}

/// The person makes these slips, and then types a free square. Programs ask again in different
/// ways, and any one way that works is right.
fn expect_asks_again(student: &mut Student, board: Board, slips: &[Slip]) -> Checked {
    let target = if board.0[5] == FREE { 5 } else { 7 };
    let mut failures: Vec<(Retry, Failure)> = Vec::new();
    for retry in Retry::all() {
        let typed = lines(student, retry, slips, target)?;
        if failures.iter().any(|(_, failure)| failure.case.typed == typed) {
            continue;
        }
        match catch(expect_recovery(student, board, &typed, target))? {
            Err(failure) if !failure.is_time_out => failures.push((retry, failure)),
            outcome => return Ok(outcome?),
        }
    }
    // The case to show is the one that is typed in this program's own way.
    let mut likeliest = 0;
    let mut most_passed = 0;
    for (at, (retry, _)) in failures.iter().enumerate() {
        let passed =
            if failures.len() > 1 { count_simple_cases_passed(student, *retry)? } else { 0 };
        if passed > most_passed {
            likeliest = at;
            most_passed = passed;
        }
    }
    Err(failures.swap_remove(likeliest).1.into())
}

fn count_simple_cases_passed(student: &mut Student, retry: Retry) -> Checked<usize> {
    let mut passed = 0;
    for slip in [Slip::Row(3), Slip::Row(-1), Slip::Column(3), Slip::Column(-1)] {
        let typed = lines(student, retry, &[slip], 5)?;
        if !student.notes.has_timed_out
            && catch(expect_recovery(student, EMPTY, &typed, 5))?.is_ok()
        {
            passed += 1;
        }
    }
    Ok(passed)
}

fn expect_each_refused(student: &mut Student, slips: &[Slip]) -> Checked {
    slips.iter().try_for_each(|&slip| expect_asks_again(student, EMPTY, &[slip]))
}

fn refuses_a_taken_square(student: &mut Student) -> Checked {
    for taken in 0..9 {
        // Where each case needs a new start, which takes time, the marks take turns. Each of them still
        // meets every row and every column.
        let in_turn = if taken % 2 == 0 { O } else { X };
        let marks = if student.language().has_scanner() { vec![in_turn] } else { vec![X, O] };
        for mark in marks {
            let board = EMPTY.with(taken, mark).with(if taken == 0 { 1 } else { 0 }, other(mark));
            expect_asks_again(student, board, &[Slip::Taken(taken)])?;
        }
    }
    Ok(())
}

fn asks_as_often_as_needed(student: &mut Student) -> Checked {
    use Slip::{Column, Position, Row, Taken};
    let (x, o) = (Taken(0), Taken(4));
    // An odd number of slips keeps a program that asks only twice from passing by luck.
    let mut series = vec![vec![x, o], [x, o].repeat(6)];
    series.extend(match student.part.numbering.squares {
        Squares::Position => vec![
            vec![Position(9), x],
            vec![o, Position(9)],
            vec![x, o, Position(-1), x, Position(9), o, x, Position(-2), o, x, o],
        ],
        Squares::Pair => vec![
            vec![Row(3), Row(-1), Row(3)],
            vec![Column(-1), Column(3), Column(-1)],
            vec![o, Row(3)],
            vec![x, Column(-1)],
            vec![Row(-1), o],
            vec![Column(3), Row(3), Column(3)],
        ],
    });
    series.iter().try_for_each(|slips| expect_asks_again(student, board("X.. .O. ..."), slips))
}

pub(super) fn works_twice_in_a_row(student: &mut Student) -> Checked {
    start_afresh(student)?;
    let first_call = expect_square_taken(student, EMPTY, 4)?;
    let closed = "This was its second call. Closing a Scanner also closes System.in, and nothing can \
                  be read after that. Leave it open.";
    match catch(expect_square_taken(student, board("O.. .X. ..."), 8))? {
        Ok(_) => Ok(()),
        Err(failure) => Err(failure
            .hint_if(first_call.closed_input && student.language().has_scanner(), closed)
            .hint_if(true, "This was its second call. The first one worked.")
            .into()),
    }
}
