//! `random-move`: plays, or returns, any free square. A function that plays better is right too.

use std::collections::BTreeSet;

use anyhow::anyhow;

use super::moving::{boards_to_probe, mover, must_mark, square_chosen};
use crate::ai::Answer;
use crate::ai::judge::Grade;
use crate::assignment::board::{Board, EMPTY, O, X, board, positions_where, square};
use crate::assignment::call::Word;
use crate::assignment::case::{Checked, Failure, catch, name_of};
use crate::assignment::form::Form;
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "random-move",
    example: "moveAI(board)",
    mark: Takes::Maybe,
    keys: &["mark"],
    checks,
    probe: Some(probe),
    reads_the_squares: true,
    chooses_a_square: true,
    ..Role::PLAIN
};

const POSITIONS_WHEN_SLOW: usize = 24;
/// An AI that gives a square one chance in 100 misses it this often less than once in 10^12.
const TRIES: usize = 3000;
/// A fair choice among eight misses a square this often less than once in 10^10.
const TRIES_WHEN_SLOW: usize = 200;

/// Whether the file is loaded again before each call.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Once,
    Afresh,
}

fn checks(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let mark = name_of(part.mark.unwrap_or(O), &assignment.shapes[0]);
    let mut sentence = "chooses one free square".to_owned();
    if must_mark(assignment, part) && !part.call.has(Word::Mark) {
        sentence = format!("puts one {mark} on a free square");
    }
    let mut checks = vec![Check::new(3, sentence, takes_a_free_square)];
    // The last square is X's, and an object may refuse a mark that is out of turn.
    if assignment.form() != Form::Object || mover(assignment, part, EMPTY, O) == X {
        checks.push(Check::new(1, "ends when only one square is free", takes_the_last_square));
    }
    checks.push(Check::new(3, "chooses at random", chooses_at_random));
    checks.push(Check::new(1, "reaches every free square", reaches_every_free_square));
    checks
}

fn mark_on(student: &Student, board: Board) -> u8 {
    mover(student.assignment, student.part, board, O)
}

/// The positions in which it is to move.
fn own_positions(student: &Student) -> Vec<Board> {
    positions_where(|board| !board.is_over() && board.turn() == mark_on(student, board))
}

/// A right program may count its moves in a static field, because no real game has thousands. But a
/// static `Random` with a fixed seed is random only if it is kept. So either way is accepted.
fn in_either_way<T>(
    student: &mut Student,
    check: impl Fn(&mut Student, Start) -> Checked<T>,
) -> Checked<T> {
    match catch(check(student, Start::Once))? {
        Err(failure) if !failure.is_time_out => {
            Ok(catch(check(student, Start::Afresh))?.or(Err(failure))?)
        }
        outcome => Ok(outcome?),
    }
}

fn probe(student: &mut Student) -> Checked {
    let boards = boards_to_probe(mark_on(student, EMPTY));
    in_either_way(student, |student, start| {
        boards.iter().try_for_each(|&board| expect_a_move(student, board, start).map(drop))
    })
}

/// Returns the square that it chose.
fn expect_a_move(student: &mut Student, board: Board, start: Start) -> Checked<usize> {
    if start == Start::Afresh {
        student.program.reload();
    }
    let mark = mark_on(student, board);
    let should = format!("choose one free square for {}", student.name_of(mark));
    let case = student.on(board).with_mark(mark).should(should);
    let called = student.call(&case)?;
    square_chosen(student, &case, &called)
}

fn expect_a_move_on_each(student: &mut Student, boards: &[Board], start: Start) -> Checked {
    let mut left: Vec<Board> = boards.iter().rev().copied().collect();
    while let Some(board) = left.pop() {
        let chosen = expect_a_move(student, board, start)?;
        if board.turn() == mark_on(student, board) {
            student.notes.moves.insert(board, chosen);
        }
        if student.is_slow() && left.len() > POSITIONS_WHEN_SLOW {
            // The fullest boards show best whether it looks for a free square.
            left = left[..left.len() / 2]
                .iter()
                .step_by(left.len().div_ceil(2 * POSITIONS_WHEN_SLOW))
                .copied()
                .collect();
            student.notes.is_cut_short = true;
        }
    }
    Ok(())
}

fn takes_a_free_square(student: &mut Student) -> Checked {
    if student.body_has("sleep(") {
        student
            .remark("A pause for effect is no fault. ttt skips it, or else asks fewer positions.");
    }
    let mut boards = own_positions(student);
    let outcome =
        in_either_way(student, |student, start| expect_a_move_on_each(student, &boards, start));
    let Err(failure) = catch(outcome)? else { return Ok(()) };
    if !failure.is_time_out {
        return Err(failure.into());
    }
    // A random AI that misses some squares never ends when only those are free. Two other checks
    // fail for that, so this one goes on without such boards.
    let Ok((reached, _)) = catch(squares_reached(student, 0))? else { return Err(failure.into()) };
    let can_end = |board: &Board| board.free().iter().any(|at| reached.contains(at));
    if reached.len() < 2 || failure.case.board.as_ref().is_none_or(can_end) {
        return Err(failure.into());
    }
    boards.retain(can_end);
    in_either_way(student, |student, start| expect_a_move_on_each(student, &boards, start))
}

/// With four marks each, O is to move if it went first.
fn takes_the_last_square(student: &mut Student) -> Checked {
    let boards = positions_where(|board| board.free().len() == 1 && !board.is_over());
    in_either_way(student, |student, start| expect_a_move_on_each(student, &boards, start))
}

/// Two boards, each with the squares that it should reach there. An AI may take the centre
/// whenever it can, so the other squares are tried with the centre taken.
fn boards_to_reach(student: &Student) -> [(Board, Vec<usize>); 2] {
    let centre_taken = EMPTY.with(4, X);
    let (first, second) = if mark_on(student, centre_taken) == O {
        (centre_taken, EMPTY.with(0, X))
    } else {
        (board("X.. .O. ..."), EMPTY)
    };
    [(first, first.free()), (second, vec![4])]
}

/// The squares that it chooses on one of those boards, and the number of calls.
fn squares_reached(student: &mut Student, which: usize) -> Checked<(BTreeSet<usize>, usize)> {
    let (board, wanted) = boards_to_reach(student)[which].clone();
    if let Some(known) = student.notes.reached.get(&board) {
        return Ok(known.clone());
    }
    let found = in_either_way(student, |student, start| {
        let mut reached = BTreeSet::new();
        let mut tries = 0;
        while !wanted.iter().all(|at| reached.contains(at)) {
            if tries == TRIES || (tries >= TRIES_WHEN_SLOW && student.is_slow()) {
                break;
            }
            reached.insert(expect_a_move(student, board, start)?);
            tries += 1;
        }
        Ok((reached, tries))
    })?;
    student.notes.reached.insert(board, found.clone());
    Ok(found)
}

fn not_random(student: &Student, board: Board, happened: String) -> Failure {
    let case = student.on(board).with_mark(mark_on(student, board));
    case.should("choose at random, so that each free square has a chance").failed(happened)
}

fn chooses_at_random(student: &mut Student) -> Checked {
    if plays_better_than_chance(student) {
        student.remark("It plays better than chance, so it need not be random.");
        return Ok(());
    }
    let (reached, tries) = squares_reached(student, 0)?;
    let (1, Some(&only)) = (reached.len(), reached.first()) else { return Ok(()) };
    let happened =
        format!("In {tries} calls it always chose {}.", student.part.numbering.name(only));
    let hint =
        "A random generator that is started with a fixed number gives the same numbers every time.";
    let has_a_seed = (0..10).any(|digit| {
        student.body_has(&format!("Random({digit}")) || student.body_has(&format!("seed({digit}"))
    });
    Err(not_random(student, boards_to_reach(student)[0].0, happened)
        .hint_if(has_a_seed, hint)
        .into())
}

fn reaches_every_free_square(student: &mut Student) -> Checked {
    if plays_better_than_chance(student) {
        return Ok(());
    }
    chooses_at_random(student)?;
    for (which, (board, wanted)) in boards_to_reach(student).into_iter().enumerate() {
        let (reached, tries) = squares_reached(student, which)?;
        let Some(&missed) = wanted.iter().find(|at| !reached.contains(at)) else { continue };
        if tries < TRIES {
            let name = &student.function.name;
            let why =
                anyhow!("{name} is too slow to tell whether it reaches every square; read it");
            return Err(why.into());
        }
        let happened =
            format!("In {tries} calls it never chose {}.", student.part.numbering.name(missed));
        let misses_both = reached.iter().all(|at| at / 3 < 2 && at % 3 < 2);
        let next_int =
            "nextInt(2) gives only 0 or 1, so the last row and the last column are never reached.";
        let range = "It never reaches the last row or the last column. Look at the range of its random numbers.";
        return Err(not_random(student, board, happened)
            .hint_if(misses_both && student.body_has("nextInt(2)"), next_int)
            .hint_if(misses_both, range)
            .into());
    }
    Ok(())
}

/// Whether it never loses, or wins or blocks whenever it can. It goes by the moves made so far.
fn plays_better_than_chance(student: &Student) -> bool {
    let mut wins_or_blocks = true;
    let mut grade = Grade::default();
    for (board, &chosen) in &student.notes.moves {
        let urgent = board.urgent_squares();
        wins_or_blocks &= urgent.is_empty() || urgent.contains(&chosen);
        if let Some(game) = board.game() {
            grade.add(game, Answer { outcome: Ok(square(chosen)), output: Vec::new() }, false);
        }
    }
    grade.finish(own_positions(student).len());
    let never_loses =
        if grade.complete { grade.losing_game.is_none() } else { grade.both.blunders == 0 };
    // If it failed early on, its few moves show nothing.
    let has_gone_far =
        student.notes.moves.keys().any(|board| (2..=3).contains(&board.free().len()));
    has_gone_far && (wins_or_blocks || never_loses)
}
