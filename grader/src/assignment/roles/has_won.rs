//! `has-won`: says whether a mark has three in a line.

use crate::assignment::board::{Board, Line, O, TIED, X, other, positions_where, won_by};
use crate::assignment::call::Word;
use crate::assignment::case::{Checked, catch};
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::role::{Check, RightAnswer, Role, Takes};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "has-won",
    example: "hasWon(board, mark)",
    mark: Takes::Maybe,
    checks,
    right_answer: Some(|question| {
        Some(RightAnswer::Returns(answer(question.board, question.mark).into()))
    }),
    reads_the_squares: true,
    ..Role::PLAIN
};

fn checks(_: &Assignment, part: &Part) -> Vec<Check> {
    let mut checks = vec![
        Check::new(1, "finds each row", |student| finds_each(student, Line::Row)),
        Check::new(1, "finds each column", |student| finds_each(student, Line::Column)),
        Check::new(1, "finds each diagonal", |student| finds_each(student, Line::Diagonal)),
    ];
    if part.call.has(Word::Mark) {
        checks.push(Check::new(1, "is false for the other mark", is_false_for_the_other_mark));
    }
    checks.push(Check::new(1, "is false when there is no line", is_false_when_there_is_no_line));
    checks
}

/// A function that takes no mark says whether anyone has won.
fn answer(board: Board, mark: Option<u8>) -> bool {
    match mark {
        Some(mark) => board.has_won(mark),
        None => board.winner().is_some(),
    }
}

fn expect_answer(student: &mut Student, board: Board, mark: u8) -> Checked {
    let asked_about = student.part.call.has(Word::Mark).then_some(mark);
    student.expect_truth(student.on(board).with_mark(mark), answer(board, asked_about)).map(drop)
}

/// A tie stands beside the wins, so that always saying yes does not pass.
fn finds_each(student: &mut Student, line: Line) -> Checked {
    for board in won_by(line).into_iter().chain([TIED]) {
        expect_answer(student, board, other(board.turn()))?;
    }
    Ok(())
}

/// A win comes first, so that always saying no does not pass.
fn expect_no_wins(student: &mut Student, cases: Vec<(Board, u8)>) -> Checked {
    expect_answer(student, won_by(Line::Row)[0], X)?;
    for (board, mark) in cases {
        let Err(failure) = catch(expect_answer(student, board, mark))? else { continue };
        let has_returned = failure.has_returned;
        let has_three_alike = board.winner().is_some() || board.has_an_empty_line();
        let and = "a and b and c == mark compares only c with the mark.";
        let equal = "Three squares that are equal are not enough: they must be equal to the mark.";
        let chains_with_and = student.body_has("]andboard[") && !student.body_has("==board[");
        return Err(failure
            .hint_if(has_returned && chains_with_and, and)
            .hint_if(has_returned && has_three_alike && !chains_with_and, equal)
            .into());
    }
    Ok(())
}

fn is_false_for_the_other_mark(student: &mut Student) -> Checked {
    let won = positions_where(|board| board.winner().is_some());
    expect_no_wins(student, won.into_iter().map(|board| (board, board.turn())).collect())
}

fn is_false_when_there_is_no_line(student: &mut Student) -> Checked {
    let boards = positions_where(|board| board.winner().is_none());
    expect_no_wins(student, boards.into_iter().flat_map(|board| [(board, X), (board, O)]).collect())
}
