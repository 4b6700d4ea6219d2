//! `best-move`: plays, or returns, a move that is as good as any.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::time::Instant;

use anyhow::anyhow;
use ttt_protocol::Square;

use super::moving::{boards_to_probe, mover, square_chosen};
use crate::assignment::board::{
    Board, EMPTY, O, X, board, index, positions_where, square, with_only_this_free,
};
use crate::assignment::case::{Case, Checked, Failure, catch};
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::{Student, wrong_answer};
use crate::assignment::value::{is_same, show_written};
use crate::assignment::work::TIME_FOR_A_CALL;
use crate::run::OutOfBudget;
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
    probe: Some(probe),
    reads_the_squares: true,
    chooses_a_square: true,
    searches: true,
    ..Role::PLAIN
};

/// With fewer of the positions that tell right from wrong, there is no score.
const ENOUGH_POSITIONS: usize = 60;

fn checks(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let mut checks = vec![
        Check::new(15, "gives a best move", gives_a_best_move),
        Check::new(12, "cannot be beaten", cannot_be_beaten),
    ];
    if let Some(none) = &part.returns.none {
        let shown = show_written(none, assignment.language);
        checks.push(Check::new(
            1,
            format!("gives {shown} for a finished game"),
            gives_no_move_at_the_end,
        ));
    }
    checks
}

/// Each legal move, with how the game then ends for the mover if both sides play their best.
fn prospects(board: Board) -> &'static [(Square, Ordering)] {
    board.game().map(|game| game.prospects()).unwrap_or_default()
}

fn best_moves(board: Board) -> Vec<usize> {
    let prospects = prospects(board);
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
    if student.notes.has_timed_out {
        TIME_FOR_A_CALL
    } else {
        Limit::of(student.work.conditions.timeout)
    }
}

/// The same, but it ends when the time for all searching does.
fn time_left_for_a_move(student: &Student) -> Limit {
    let mut limit = time_for_a_move(student);
    if let Some(end) = student.work.conditions.end_of_searching {
        limit.time = limit.time.min(end.saturating_duration_since(Instant::now()));
    }
    limit
}

/// Whether this failure means only that the time for all searching is over.
fn is_out_of_budget(student: &Student, failure: &Failure) -> bool {
    failure.is_time_out
        && student.work.conditions.end_of_searching.is_some_and(|end| Instant::now() >= end)
}

/// A legal move that the function has made.
struct Move {
    case: Case,
    square: usize,
    /// Whether it put its mark there, and did not just return the square.
    is_on_the_board: bool,
}

fn ask_for_a_move(student: &mut Student, board: Board, limit: Limit) -> Checked<Move> {
    let shown: Vec<String> =
        best_moves(board).into_iter().map(|at| show_square(student, at)).collect();
    let should = format!("choose {}, as {}", shown.join(" or "), student.name_of(board.turn()));
    let case = student.on(board).with_mark(board.turn()).should(should);
    let called = student.call_within(&case, limit)?;
    let square = square_chosen(student, &case, &called)?;
    let is_on_the_board =
        student.part.returns.none.is_none() && student.board_after(&case, &called)? != board;
    Ok(Move { case, square, is_on_the_board })
}

fn show_square(student: &Student, at: usize) -> String {
    student.show(&student.notes.numbering.write(at))
}

fn worse_move(student: &Student, made: &Move) -> Failure {
    let hint = "With best play from both sides, that move ends worse for the player who makes it.";
    made.case.failed(format!("It chose {}.", show_square(student, made.square))).hint_if(true, hint)
}

fn expect_best_move(student: &mut Student, board: Board, limit: Limit) -> Checked {
    let made = ask_for_a_move(student, board, limit)?;
    if !best_moves(board).contains(&made.square) {
        return Err(worse_move(student, &made).into());
    }
    Ok(())
}

/// A function that marks the board without being told its mark is the computer's, and plays O.
fn own_sides(student: &mut Student) -> Checked<Vec<u8>> {
    let (assignment, part) = (student.assignment, student.part);
    let mut marks_the_board = false;
    if part.mark != Some(X) {
        marks_the_board = ask_for_a_move(student, board("XOX XOO .X."), time_for_a_move(student))?
            .is_on_the_board;
    }
    let mut sides = Vec::new();
    for (side, board) in [(O, EMPTY.with(4, X)), (X, EMPTY)] {
        if mover(assignment, part, board, if marks_the_board { O } else { side }) == side {
            sides.push(side);
        }
    }
    Ok(sides)
}

fn probe(student: &mut Student) -> Checked {
    for board in boards_to_probe(student.part.mark.unwrap_or(O)) {
        ask_for_a_move(student, board, time_for_a_move(student))?;
    }
    Ok(())
}

fn gives_a_best_move(student: &mut Student) -> Checked {
    let outcome = catch(expect_best_moves(student))?;
    student.notes.search_failure = outcome.clone().err();
    Ok(outcome?)
}

fn expect_best_moves(student: &mut Student) -> Checked {
    let sides = own_sides(student)?;
    let boards = positions_where(|board| !board.is_over() && sides.contains(&board.turn()));
    for (asked, board) in in_telling_order(boards).into_iter().enumerate() {
        let Err(failure) = catch(expect_best_move(student, board, time_left_for_a_move(student)))?
        else {
            continue;
        };
        if !is_out_of_budget(student, &failure) {
            return Err(failure.into());
        }
        if asked < ENOUGH_POSITIONS {
            let name = &student.function.name;
            let why = format!(
                "its --budget ran out when {name} had answered only {asked} positions, so there is \
                 no score; give it a longer one"
            );
            return Err(anyhow!(OutOfBudget(why)).into());
        }
        student.notes.is_cut_short = true;
        break;
    }
    Ok(())
}

/// A function may miss the best move on a board that its own games never reach, and still not lose.
fn cannot_be_beaten(student: &mut Student) -> Checked {
    match student.notes.search_failure.clone() {
        None => return Ok(()),
        Some(failure) if failure.is_time_out => return Err(failure.into()),
        Some(_) => {}
    }
    for side in own_sides(student)? {
        let Err(failure) = catch(expect_no_loss(student, side))? else { continue };
        if is_out_of_budget(student, &failure) {
            let name = &student.function.name;
            let why = format!(
                "its --budget ran out in the games of {name}, so there is no score; give it a longer one"
            );
            return Err(anyhow!(OutOfBudget(why)).into());
        }
        return Err(failure.into());
    }
    Ok(())
}

/// Plays every game that the function's own moves allow.
fn expect_no_loss(student: &mut Student, side: u8) -> Checked {
    let mut seen = HashSet::new();
    let mut boards = vec![EMPTY];
    while let Some(board) = boards.pop() {
        if board.is_over() || !seen.insert(board) {
            continue;
        }
        if board.turn() != side {
            boards.extend(board.free().into_iter().map(|at| board.with(at, board.turn())));
            continue;
        }
        let made = ask_for_a_move(student, board, time_left_for_a_move(student))?;
        if prospects(board).contains(&(square(made.square), Ordering::Less)) {
            return Err(worse_move(student, &made).into());
        }
        boards.push(board.with(made.square, side));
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
            return Err(wrong_answer(&case, &called).into());
        }
    }
    Ok(())
}
