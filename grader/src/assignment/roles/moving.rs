//! What `random-move` and `best-move` share. Such a function either marks a square, or returns one.

use anyhow::anyhow;

use crate::assignment::board::{Board, EMPTY, FREE, O, X, board};
use crate::assignment::call::Word;
use crate::assignment::case::{Case, Checked};
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::student::{Student, wrong_answer};
use crate::run::call::Called;

/// The mark that it plays on this board. `usual` is for a function that is told nothing.
pub(super) fn mover(assignment: &Assignment, part: &Part, board: Board, usual: u8) -> u8 {
    let follows_the_turn = part.call.has(Word::Mark) || assignment.board_keeps_the_turn();
    part.mark.unwrap_or(if follows_the_turn { board.turn() } else { usual })
}

/// A method that is `void` in the starter must make its move, or the starter's game would not work.
pub(super) fn must_mark(assignment: &Assignment, part: &Part) -> bool {
    assignment.heading_of(&part.call).is_void
}

/// Boards that show how a function counts. In no other numbering is a free square of theirs free. They
/// are repeated, so that a function that takes any square at random does not pass by luck.
pub(super) fn boards_to_probe(mark: u8) -> Vec<Board> {
    let boards =
        if mark == X { ["X.O OOX XXO", "XOX .OX OXO"] } else { ["X.O OXX .XO", "XOX .X. OXO"] };
    boards.map(board).repeat(4)
}

/// The free square that the function chose in this case.
pub(in crate::assignment) fn square_chosen(
    student: &mut Student,
    case: &Case,
    called: &Called,
) -> Checked<usize> {
    let before = case.board.unwrap_or(EMPTY);
    let must_return = student.part.returns.none.is_some();
    let after = if must_return { before } else { student.board_after(case, called)? };
    let returned = student.notes.numbering.read(&called.returned);
    if after == before && !must_mark(student.assignment, student.part) {
        match returned {
            Some(at) if before.0[at] == FREE => {
                student.remark_on_type(called);
                return Ok(at);
            }
            Some(_) => {
                return Err(wrong_answer(case, called)
                    .hint_if(true, "That square is taken.")
                    .into());
            }
            None if must_return || !called.returned.is_null() => {
                return Err(wrong_answer(case, called).into());
            }
            None if student.work.builder.as_ref().is_some_and(|builder| builder.get.is_none()) => {
                let name = &student.function.name;
                let why = anyhow!(
                    "{name} returns no move, and its board cannot be read without a get that works"
                );
                return Err(why.into());
            }
            None => {}
        }
    }
    let mark = case.mark.unwrap_or(O);
    let failure = match before.differences(after)[..] {
        [at] if before.0[at] == FREE && after.0[at] == mark => return Ok(at),
        [at] if before.0[at] != FREE => {
            let hint = "Test that the square is free: it may hold either mark.";
            case.failed("It wrote over a mark.").hint_if(true, hint)
        }
        [at] => {
            let hint = "That is a zero, not the letter O.";
            case.failed("It wrote another character.").hint_if(after.0[at] == b'0', hint)
        }
        [] => {
            let hint = "Perhaps it wrote over its own mark, or gave up. It must go on until it finds a free square.";
            let has_moved_before = !student.notes.moves.is_empty();
            case.failed("It changed nothing.")
                .hint_if(before.0.contains(&mark) && has_moved_before, hint)
        }
        _ => case.failed("It changed more than one square."),
    };
    Err(failure.showing(after).into())
}
