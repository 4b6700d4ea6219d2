//! `winner`: gives the value that the file's `returns` has for the outcome.

use serde_json::Value;

use crate::assignment::board::{Board, EMPTY, Line, X, positions_where, won_by};
use crate::assignment::case::{Checked, catch};
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::role::{Check, RightAnswer, Role};
use crate::assignment::student::Student;
use crate::assignment::value::show_written;

pub(super) const ROLE: Role = Role {
    name: "winner",
    example: "checkWinner(board)",
    keys: &["returns"],
    accepts_keys: |part| {
        let returns = &part.returns;
        let for_a_tie = returns.tie.as_ref().or(returns.none.as_ref());
        if returns.x.is_none() || returns.o.is_none() || for_a_tie.is_none() {
            return Err("this role needs x, o, and tie or none, as in \
                        returns = { x = \"X\", o = \"O\", tie = \"T\", none = \"N\" }");
        }
        Ok(())
    },
    checks,
    right_answer: Some(|question| {
        answer(question.part, question.board).cloned().map(RightAnswer::Returns)
    }),
    reads_the_squares: true,
    ..Role::PLAIN
};

fn checks(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let Some(none) = &part.returns.none else {
        return vec![Check::new(1, "scores a finished game", |student| {
            expect_answers(student, positions_where(Board::is_over))
        })];
    };
    let shown = |value: &Value| show_written(value, assignment.language);
    let mut checks = vec![
        Check::new(1, "finds each row", |student| finds_each(student, Line::Row)),
        Check::new(1, "finds each column", |student| finds_each(student, Line::Column)),
        Check::new(1, "finds each diagonal", |student| finds_each(student, Line::Diagonal)),
        Check::new(1, format!("gives {} when there is no line", shown(none)), |student| {
            let none = student.part.returns.none.as_ref();
            let boards = positions_where(|board| {
                board.winner().is_none() && answer(student.part, board) == none
            });
            expect_answers(student, [vec![won_by(Line::Row)[0]], boards].concat())
        }),
    ];
    if let Some(tie) = &part.returns.tie
        && tie != none
    {
        checks.push(Check::new(1, format!("gives {} for a tie", shown(tie)), |student| {
            let ties = positions_where(|board| board.is_full() && board.winner().is_none());
            expect_answers(student, [vec![EMPTY], ties].concat())
        }));
    }
    checks
}

/// `None` for a game that goes on, if the file gives no value for that.
fn answer(part: &Part, board: Board) -> Option<&Value> {
    let returns = &part.returns;
    match board.winner() {
        Some(X) => returns.x.as_ref(),
        Some(_) => returns.o.as_ref(),
        None if board.is_full() => returns.tie.as_ref().or(returns.none.as_ref()),
        None => returns.none.as_ref(),
    }
}

fn expect_answers(student: &mut Student, boards: Vec<Board>) -> Checked {
    for board in boards {
        if let Some(value) = answer(student.part, board) {
            student.expect_value(student.on(board), value)?;
        }
    }
    Ok(())
}

fn finds_each(student: &mut Student, line: Line) -> Checked {
    // The boards with no empty line go first, so that the hint is given only where it is true.
    let (with, without): (Vec<Board>, Vec<Board>) =
        won_by(line).into_iter().partition(|board| board.has_an_empty_line());
    expect_answers(student, without)?;
    let Err(failure) = catch(expect_answers(student, with))? else { return Ok(()) };
    let hint = "Three empty squares are equal too. If they are tested first, the real line is never reached.";
    let has_returned = failure.has_returned;
    Err(failure.hint_if(has_returned, hint).into())
}
