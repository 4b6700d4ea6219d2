//! The checks of `moveAI`.

use std::collections::BTreeSet;
use std::time::Duration;

use ttt_protocol::{Game, Mark, Square};

use super::calls::{board_after, on};
use crate::ai::Answer;
use crate::ai::judge::Grade;
use crate::assignment::board::{Board, EMPTY, FREE, live, square};
use crate::assignment::case::{Checked, Failure};
use crate::assignment::student::Student;

/// A function that has taken this long in one check is asked less from then on.
const SLOW: Duration = Duration::from_secs(5);
const POSITIONS_WHEN_SLOW: usize = 12;
/// An AI that gives a square one chance in 100 misses it this often less than once in 10^12.
const TRIES: usize = 3000;
/// A fair choice among eight is the same this often less than once in 10^9.
const TRIES_WHEN_SLOW: usize = 12;

/// Whether the file is loaded again before each call.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Once,
    Afresh,
}

/// A right program may count its moves in a static field, because no real game has thousands. But a
/// static `Random` with a fixed seed is random only if it is kept. So either way is accepted.
fn in_either_way<T>(
    student: &mut Student,
    check: impl Fn(&mut Student, Start) -> Result<T, Failure>,
) -> Result<T, Failure> {
    match check(student, Start::Once) {
        Err(failure) if !failure.is_time_out => check(student, Start::Afresh).map_err(|_| failure),
        outcome => outcome,
    }
}

fn explain_range(student: &Student, failure: Failure) -> Failure {
    let hint =
        "nextInt(2) gives only 0 or 1, so the last row and the last column are never reached.";
    let times_two = "Math.random() * 2 is always under 2, so the last row and the last column are never reached.";
    failure
        .hint_if(student.has_written("nextInt(2)"), hint)
        .hint_if(student.has_written("random()*2)"), times_two)
}

/// Returns the square that it took.
fn expect_one_o(student: &mut Student, before: Board, start: Start) -> Result<usize, Failure> {
    if start == Start::Afresh {
        student.runner.reload();
    }
    let case = on(before).should("put one O on a free square");
    let called = student.call(&case).map_err(|failure| {
        if failure.is_time_out { explain_range(student, failure) } else { failure }
    })?;
    let after = board_after(&case, &called)?;
    let taken = "Test that the square is a space: it may hold an X or an O.";
    let failure = match before.differences(after)[..] {
        [at] if before.0[at] == FREE && after.0[at] == b'O' => return Ok(at),
        [at] if before.0[at] != FREE => case.failed("It wrote over a mark.").hint_if(true, taken),
        [at] => case
            .failed("It wrote another character.")
            .hint_if(after.0[at] == b'0', "That is a zero, not the letter O."),
        [] => case.failed("It changed nothing.").hint_if(
            before.0.contains(&b'O') && !student.moves.is_empty(),
            "Perhaps it wrote over an O, or gave up. It must go on until it finds a space.",
        ),
        _ => case.failed("It changed more than one square."),
    };
    Err(failure.showing(after))
}

fn expect_one_o_in_each(student: &mut Student, games: &[&Game], start: Start) -> Checked {
    let mut step = 1;
    let mut at = 0;
    while let Some(game) = games.get(at) {
        let taken = expect_one_o(student, Board::of(game), start)?;
        if game.turn() == Mark::O {
            student.note_move(game, square(taken));
        }
        if student.notes.spent > SLOW && step == 1 {
            step = (games.len() - at).div_ceil(POSITIONS_WHEN_SLOW);
            student.notes.is_cut_short |= step > 1;
        }
        at += step;
    }
    Ok(())
}

pub(super) fn puts_one_o_on_a_free_square(student: &mut Student) -> Checked {
    if student.source.mentions("sleep") {
        student
            .remark("A pause for effect is no fault. ttt skips it, or else asks fewer positions.");
    }
    let games: Vec<&Game> = live().filter(|game| game.turn() == Mark::O).collect();
    in_either_way(student, |student, start| expect_one_o_in_each(student, &games, start))
}

/// With four marks each, O is to move if it went first.
pub(super) fn ends_when_only_one_square_is_free(student: &mut Student) -> Checked {
    let games: Vec<&Game> = live().filter(|game| game.ply() == 8).collect();
    in_either_way(student, |student, start| expect_one_o_in_each(student, &games, start))
}

pub(super) fn reaches_every_free_square(student: &mut Student) -> Checked {
    if does_more_than_was_asked(student) {
        student.remark("It plays better than chance, so it need not be random.");
        return Ok(());
    }
    // An AI may take the centre whenever it can, so the other squares are tried with X there.
    expect_reached(student, EMPTY.with(4, b'X'), &[0, 1, 2, 3, 5, 6, 7, 8])?;
    expect_reached(student, EMPTY.with(0, b'X'), &[4])
}

fn expect_reached(student: &mut Student, before: Board, wanted: &[usize]) -> Checked {
    let (reached, tries) = in_either_way(student, |student, start| {
        let mut reached = BTreeSet::new();
        let mut tries = 0;
        while tries < TRIES && !wanted.iter().all(|at| reached.contains(at)) {
            if tries >= TRIES_WHEN_SLOW && student.notes.spent > SLOW {
                break;
            }
            reached.insert(expect_one_o(student, before, start)?);
            tries += 1;
        }
        Ok((reached, tries))
    })?;
    let Some(&missed) = wanted.iter().find(|at| !reached.contains(at)) else { return Ok(()) };
    if tries < TRIES && reached.len() > 1 {
        student.notes.is_cut_short = true;
        return Ok(());
    }
    let happened = match reached.first() {
        Some(&only) if reached.len() == 1 => {
            format!("In {tries} calls it always chose {}.", square(only))
        }
        _ => format!("In {tries} calls it never chose {}.", square(missed)),
    };
    let case = on(before).should("choose at random, so that each free square has a chance");
    let seed =
        "A new Random with a fixed number in its brackets gives the same numbers every time.";
    let has_a_seed = (0..10).any(|digit| student.has_written(&format!("newRandom({digit}")));
    Err(explain_range(student, case.failed(happened)).hint_if(has_a_seed, seed))
}

/// Whether it never loses, or wins or blocks whenever it can. It goes by the moves made so far.
fn does_more_than_was_asked(student: &Student) -> bool {
    let moves: Vec<(&Game, Square)> =
        live().filter_map(|game| Some((game, *student.moves.get(game.board())?))).collect();
    let wins_or_blocks = moves.iter().all(|(game, chosen)| {
        let urgent: Vec<Square> =
            Mark::BOTH.into_iter().flat_map(|it| game.board().winning_squares(it)).collect();
        urgent.is_empty() || urgent.contains(chosen)
    });
    let mut grade = Grade::default();
    for &(game, square) in &moves {
        grade.add(game, Answer { outcome: Ok(square), output: Vec::new() }, false);
    }
    grade.finish(live().filter(|game| game.turn() == Mark::O).count());
    let never_loses =
        if grade.complete { grade.losing_game.is_none() } else { grade.both.blunders == 0 };
    // If it failed early on, its few moves show nothing.
    moves.iter().any(|(game, _)| game.ply() == 7) && (wins_or_blocks || never_loses)
}
