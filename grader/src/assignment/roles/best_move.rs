//! `best-move`: plays, or returns, a move that is as good as any.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::anyhow;

use super::moving::{mover, square_chosen};
use crate::assignment::board::{Board, O, X, board, index, positions_where, with_only_this_free};
use crate::assignment::case::{Checked, Failure};
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::{Student, TIME_FOR_A_CALL, wrong_answer};
use crate::assignment::value::{is_same, show, with_nulls};
use crate::run::timer::Limit;

pub(super) const ROLE: Role = Role {
    name: "best-move",
    example: "minimax(board)",
    mark: Takes::Maybe,
    keys: &["mark", "returns"],
    accepts_keys: |part| {
        let returns = &part.returns;
        if returns.x.is_some() || returns.o.is_some() || returns.tie.is_some() {
            return Err(
                "here returns has only the answer for a finished game, as in returns = { none = -1 }",
            );
        }
        Ok(())
    },
    checks,
    ..Role::PLAIN
};

/// With fewer of the positions that tell right from wrong, there is no score.
const ENOUGH_POSITIONS: usize = 60;

fn checks(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let mut checks = vec![Check::new(9, "gives a best move", gives_a_best_move)];
    if let Some(none) = &part.returns.none {
        let shown = show(&with_nulls(none, assignment.language), assignment.language);
        checks.push(Check::new(
            1,
            format!("gives {shown} for a finished game"),
            gives_no_move_at_the_end,
        ));
    }
    checks
}

fn best_moves(board: Board) -> Vec<usize> {
    let prospects = board.game().map(|game| game.prospects()).unwrap_or_default();
    let best = prospects.iter().map(|(_, value)| value).max();
    let moves = prospects.iter().filter(|(_, value)| Some(value) == best);
    moves.map(|(square, _)| index(*square)).collect()
}

/// The time may run out, so the positions in which a move can be wrong come first. They are taken
/// in turn from every depth, with and without a line to finish or to block, the fullest first.
fn in_telling_order(boards: Vec<Board>) -> Vec<Board> {
    let mut groups: BTreeMap<(usize, bool), usize> = BTreeMap::new();
    let mut ranked = Vec::new();
    // A fixed shuffle keeps the first of each group from looking alike.
    let mut boards: Vec<(usize, Board)> = boards.into_iter().enumerate().collect();
    boards.sort_by_key(|(number, _)| number * 7919 % 4523);
    for (_, board) in boards {
        let free = board.free().len();
        let is_telling = best_moves(board).len() < free;
        let earlier_in_group = groups.entry((free, board.urgent_squares().is_empty())).or_default();
        // The two openings take the longest by far.
        let turn = if free > 7 { ENOUGH_POSITIONS } else { *earlier_in_group };
        *earlier_in_group += usize::from(is_telling);
        ranked.push(((!is_telling, turn, free), board));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, board)| board).collect()
}

/// After any time-out a longer wait would tell nothing new.
fn time_for_a_move(student: &Student) -> Limit {
    if student.has_timed_out { TIME_FOR_A_CALL } else { Limit::of(student.timeout) }
}

/// Returns whether it made its move on the board.
fn expect_best_move(student: &mut Student, board: Board, limit: Limit) -> Result<bool, Failure> {
    let best = best_moves(board);
    let shown: Vec<String> =
        best.iter().map(|&at| student.show(&student.part.numbering.write(at))).collect();
    let should = format!("choose {}, as {}", shown.join(" or "), student.name_of(board.turn()));
    let case = student.on(board).with_mark(board.turn()).should(should);
    let called = student.call_within(&case, limit)?;
    let chosen = square_chosen(student, &case, &called)?;
    if !best.contains(&chosen) {
        let hint =
            "With best play from both sides, that move ends worse for the player who makes it.";
        let square = student.show(&student.part.numbering.write(chosen));
        return Err(case.failed(format!("It chose {square}.")).hint_if(true, hint));
    }
    Ok(student.part.returns.none.is_none() && student.board_after(&case, &called)? != board)
}

/// A function that marks the board without being told its mark is the computer's, and plays O.
fn own_positions(student: &mut Student) -> Result<Vec<Board>, Failure> {
    let (assignment, part) = (student.assignment, student.part);
    let mut marks_the_board = false;
    if part.mark != Some(X) {
        marks_the_board =
            expect_best_move(student, board("XOX XOO .X."), time_for_a_move(student))?;
    }
    Ok(positions_where(|board| {
        let usual = if marks_the_board { O } else { board.turn() };
        !board.is_over() && mover(assignment, part, board, usual) == board.turn()
    }))
}

fn gives_a_best_move(student: &mut Student) -> Checked {
    for (asked, board) in in_telling_order(own_positions(student)?).into_iter().enumerate() {
        let mut limit = time_for_a_move(student);
        let end = student.end_of_searching;
        if let Some(end) = end {
            limit.time = limit.time.min(end.saturating_duration_since(Instant::now()));
        }
        let failure = match expect_best_move(student, board, limit) {
            Ok(_) => continue,
            Err(failure) => failure,
        };
        if !failure.is_time_out || end.is_none_or(|end| Instant::now() < end) {
            return Err(failure);
        }
        if asked < ENOUGH_POSITIONS {
            let name = &student.function.name;
            let why = anyhow!(
                "its --budget ran out when {name} had answered only {asked} positions, so there is \
                 no score; give it a longer one"
            );
            return Err(student.cannot_judge(why));
        }
        student.notes.is_cut_short = true;
        break;
    }
    Ok(())
}

fn gives_no_move_at_the_end(student: &mut Student) -> Checked {
    // Never giving a move must not pass.
    let last_move =
        if student.part.mark == Some(O) { board("XOX XOO .X.") } else { with_only_this_free(8) };
    expect_best_move(student, last_move, time_for_a_move(student))?;
    let none = student.part.returns.none.as_ref().unwrap_or_default();
    for board in positions_where(Board::is_over) {
        let case = student
            .on(board)
            .with_mark(board.turn())
            .should(format!("return {}", student.show(none)));
        let called = student.call_within(&case, time_for_a_move(student))?;
        if !is_same(&called.returned, none, student.language()) {
            return Err(wrong_answer(&case, &called));
        }
    }
    Ok(())
}
