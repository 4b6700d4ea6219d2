//! `java-lab`: a person against a random AI.

mod calls;
mod move_ai;
mod typing;

use self::calls::{board_after, on};
use self::move_ai::{
    ends_when_only_one_square_is_free, puts_one_o_on_a_free_square, reaches_every_free_square,
};
use self::typing::{Mistake, Retry, Separator};
use super::board::{Board, EMPTY, TIED, board, square};
use super::case::{Case, Checked, Failure};
use super::student::{Student, expect_no_fault};
use super::{Assignment, Part, one_shape};
use crate::program::{Fault, Language};

pub(super) static JAVA_LAB: Assignment = Assignment {
    name: "java-lab",
    file_name: "TicTacToe.java",
    starter: include_str!("starters/TicTacToe.java"),
    language: Language::Java,
    ai: Some("moveAI"),
    stand_ins: "",
    shapes: one_shape,
    parts: &[
        Part {
            names: &["initBoard"],
            parameters: &["char[][]"],
            checks: checks![fills_a_new_array_with_spaces, clears_a_full_board],
        },
        Part {
            names: &["moveHuman", "movePlayer"],
            parameters: &["char[][]"],
            checks: checks![
                puts_x_on_each_of_the_nine_squares,
                changes_no_other_square,
                asks_again_when_a_number_is_too_high,
                asks_again_when_a_number_is_negative,
                asks_again_when_the_square_is_taken,
                asks_again_as_often_as_needed,
                works_twice_in_a_row,
            ],
        },
        Part {
            names: &["moveAI"],
            parameters: &["char[][]"],
            checks: checks![
                puts_one_o_on_a_free_square,
                ends_when_only_one_square_is_free,
                reaches_every_free_square,
            ],
        },
    ],
};

fn expect_cleared(student: &mut Student, case: Case) -> Checked {
    let called = student.call(&case)?;
    let after = board_after(&case, &called)?;
    if after == EMPTY {
        return Ok(());
    }
    let is_unchanged = called.arguments_after == case.arguments;
    let happened =
        if is_unchanged { "It changed nothing." } else { "Some squares are not spaces." };
    let hint = "Giving the parameter a new array changes nothing for the caller. Change the squares \
                of the array that you were given.";
    let code = student.source.text.replace(' ', "");
    let from_heading = code.split_once("initBoard(char").unwrap_or_default().1;
    let body = from_heading.split("void").next().unwrap_or_default();
    let makes_an_array = body.contains("=newchar[");
    Err(case.failed(happened).showing(after).hint_if(is_unchanged && makes_an_array, hint))
}

fn fills_a_new_array_with_spaces(student: &mut Student) -> Checked {
    // Java fills a new array with the character 0, which is drawn as a question mark.
    let case = Case { board: Some(Board([b'?'; 9])), ..on(Board([0; 9])) };
    expect_cleared(student, case.should("put a space in every square of this new array"))
}

fn clears_a_full_board(student: &mut Student) -> Checked {
    for full in [TIED, board("OXO OXX XOO")] {
        expect_cleared(student, on(full).should("put a space in every square"))?;
    }
    Ok(())
}

/// Finds out how this program wants a row and a column to be typed.
fn find_separator(student: &mut Student) -> Result<Separator, Failure> {
    for separator in Separator::ALL {
        let case = on(EMPTY).typing(&separator.lines(1, 1)).should("put X at row 1 column 1");
        student.runner.reload();
        let called = student.try_call(&case)?;
        if matches!(called.fault, Some(Fault::TimedOut { .. })) {
            expect_no_fault(&case, &called)?;
        }
        if called.fault.is_none() && called.arguments_after != case.arguments {
            return Ok(separator);
        }
    }
    Ok(Separator::ALL[0])
}

/// Calls `moveHuman` once, and expects X on `target` with every typed line read.
fn expect_x(student: &mut Student, case: Case, before: Board, target: usize) -> Checked {
    let called = student.try_call(&case)?;
    expect_no_fault(&case, &called)?;
    let after = board_after(&case, &called)?;
    let is_right = after == before.with(target, b'X');
    let happened = if called.lines_read == 0 {
        "It read nothing from the keyboard.".to_owned()
    } else if called.lines_read < case.typed.len() {
        format!(
            "It read only {} of those lines: it accepted a bad answer, or gave up.",
            called.lines_read
        )
    } else if after == before {
        "It changed nothing.".to_owned()
    } else if !is_right {
        "It left another board.".to_owned()
    } else {
        return Ok(());
    };
    Err(case.failed(happened).showing(after))
}

fn expect_move(
    student: &mut Student,
    separator: Separator,
    before: Board,
    target: usize,
) -> Checked {
    let at = square(target);
    let typed = separator.lines(at.row.into(), at.column.into());
    expect_x(student, on(before).typing(&typed).should(format!("put X at {at}")), before, target)
}

/// Names the common ways of reading the numbers wrongly, from where row 1 column 2 ends up.
fn explain_numbers(student: &mut Student, separator: Separator, failure: Failure) -> Failure {
    if failure.is_time_out {
        return failure;
    }
    let case = on(EMPTY).typing(&separator.lines(1, 2));
    student.runner.reload();
    let after = student.try_call(&case).and_then(|called| board_after(&case, &called)).ok();
    let from_one = "It counts from 1. Rows and columns go from 0 to 2.";
    let column_first = "It takes the first number for the column. The row comes first.";
    failure
        .hint_if(after == Some(board(".X. ... ...")), from_one)
        .hint_if(after == Some(board("... ... .X.")), column_first)
}

/// Each case starts afresh, so that only `works_twice_in_a_row` depends on an earlier call.
fn expect_moves(student: &mut Student, boards: &[Board]) -> Checked {
    let separator = find_separator(student)?;
    for &before in boards {
        for target in before.free() {
            student.runner.reload();
            expect_move(student, separator, before, target)
                .map_err(|failure| explain_numbers(student, separator, failure))?;
        }
    }
    Ok(())
}

fn puts_x_on_each_of_the_nine_squares(student: &mut Student) -> Checked {
    expect_moves(student, &[EMPTY])?;
    let separator = find_separator(student)?;
    let typed = [vec!["a".to_owned()], separator.lines(1, 1), separator.lines(1, 1)].concat();
    student.runner.reload();
    student.remark_on_a_letter(&on(EMPTY).typing(&typed))
}

fn changes_no_other_square(student: &mut Student) -> Checked {
    expect_moves(student, &[board("XO. .X. O.."), board("..O X.O .X."), board("XOX XOO OX.")])
}

/// The person makes these mistakes, and then types row 1 column 2. Programs ask again in different
/// ways, and any one way that works is right.
fn expect_asks_again(
    student: &mut Student,
    separator: Separator,
    before: Board,
    mistakes: &[Mistake],
) -> Checked {
    let target = if before.free().contains(&5) { 5 } else { 7 };
    let mut failures: Vec<(Retry, Vec<String>, Failure)> = Vec::new();
    for retry in Retry::all() {
        let typed = retry.lines(separator, mistakes, square(target));
        if failures.iter().any(|(_, tried, _)| *tried == typed) {
            continue;
        }
        let case = on(before)
            .typing(&typed)
            .should(format!("ask again, and then put X at {}", square(target)));
        student.runner.reload();
        match expect_x(student, case, before, target) {
            Ok(()) => return Ok(()),
            Err(failure) if failure.is_time_out => return Err(failure),
            Err(failure) => failures.push((retry, typed, failure)),
        }
    }
    // The case to show is the one that is typed in this program's own way.
    let mut simple_cases_passed = |retry: Retry| {
        let simple = [Mistake::Row(3), Mistake::Row(-1), Mistake::Column(3), Mistake::Column(-1)];
        let passes = |mistake: &Mistake| {
            student.runner.reload();
            let case = on(EMPTY).typing(&retry.lines(separator, &[*mistake], square(5)));
            !student.has_timed_out && expect_x(student, case, EMPTY, 5).is_ok()
        };
        simple.iter().map(passes).filter(|has_passed| *has_passed).count()
    };
    let likeliest =
        failures.into_iter().rev().max_by_key(|(retry, ..)| simple_cases_passed(*retry));
    likeliest.map_or(Ok(()), |(.., failure)| Err(explain_numbers(student, separator, failure)))
}

fn expect_refused(student: &mut Student, numbers: [i32; 2]) -> Checked {
    let separator = find_separator(student)?;
    for mistake in numbers.into_iter().flat_map(|bad| [Mistake::Row(bad), Mistake::Column(bad)]) {
        expect_asks_again(student, separator, EMPTY, &[mistake])?;
    }
    Ok(())
}

fn asks_again_when_a_number_is_too_high(student: &mut Student) -> Checked {
    expect_refused(student, [3, 7])
}

fn asks_again_when_a_number_is_negative(student: &mut Student) -> Checked {
    expect_refused(student, [-1, -4])
}

fn asks_again_when_the_square_is_taken(student: &mut Student) -> Checked {
    let separator = find_separator(student)?;
    for taken in 0..9 {
        // The two marks take turns, so each of them meets every row and every column.
        let (mark, other) = if taken % 2 == 0 { (b'O', b'X') } else { (b'X', b'O') };
        let before = EMPTY.with(taken, mark).with(if taken == 0 { 1 } else { 0 }, other);
        expect_asks_again(student, separator, before, &[Mistake::Taken(square(taken))])?;
    }
    Ok(())
}

fn asks_again_as_often_as_needed(student: &mut Student) -> Checked {
    use Mistake::{Column, Row, Taken};
    let separator = find_separator(student)?;
    let (x, o) = (Taken(square(0)), Taken(square(4)));
    // An odd number of mistakes keeps a program that asks only twice from passing by luck.
    for mistakes in [
        &[x, o][..],
        &[Row(3), Row(-1), Row(3)],
        &[Column(-1), Column(3), Column(-1)],
        &[o, Row(3)],
        &[x, Column(-1)],
        &[Row(-1), o],
        &[Column(3), Row(3), Column(3)],
        &[x, o].repeat(6),
    ] {
        expect_asks_again(student, separator, board("X.. .O. ..."), mistakes)?;
    }
    Ok(())
}

fn works_twice_in_a_row(student: &mut Student) -> Checked {
    let separator = find_separator(student)?;
    student.runner.reload();
    expect_move(student, separator, EMPTY, 4)
        .map_err(|it| explain_numbers(student, separator, it))?;
    let hint = "This was its second call. Closing a Scanner also closes System.in, and nothing can be \
                read after that. Leave it open.";
    let closes = student.source.mentions("close") || student.has_written("try(");
    expect_move(student, separator, board("O.. .X. ..."), 8).map_err(|failure| {
        failure
            .hint_if(closes, hint)
            .hint_if(true, "This was its second call. The first one worked.")
    })
}
