//! `python-lab`: two people at one keyboard.

mod display;
mod shape;

use std::time::Duration;

use serde_json::json;
use ttt_protocol::{Game, Mark};

use self::display::{prints_the_nine_squares_three_to_a_row, shows_a_board_with_free_squares};
use self::shape::{board_after, on};
use super::board::{Board, EMPTY, FREE, Line, POSITIONS, TIED, board, winner, won_by};
use super::case::{Case, Checked, Failure};
use super::student::{Student, expect_returned, expect_truth};
use super::{Assignment, Part};
use crate::program::{Fault, Language};

pub(super) static PYTHON_LAB: Assignment = Assignment {
    name: "python-lab",
    file_name: "tic_tac_toe.py",
    starter: include_str!("starters/python_lab.py"),
    language: Language::Python,
    ai: None,
    stand_ins: include_str!("stand_ins/python_lab_functions.py"),
    shapes: shape::remarks,
    parts: &[
        Part {
            names: &["display_board"],
            parameters: &["board"],
            checks: checks![
                prints_the_nine_squares_three_to_a_row,
                shows_a_board_with_free_squares
            ],
        },
        Part {
            names: &["player_input"],
            parameters: &[],
            checks: checks![
                returns_the_chosen_marker_first,
                asks_again_until_it_gets_x_or_o,
                does_not_swap_the_markers_for_lower_case,
            ],
        },
        Part {
            names: &["place_marker"],
            parameters: &["board", "marker", "position"],
            checks: checks![puts_the_marker_on_each_square, changes_no_other_square],
        },
        Part {
            names: &["win_check"],
            parameters: &["board", "mark"],
            checks: checks![
                finds_each_row,
                finds_each_column,
                finds_each_diagonal,
                is_false_for_the_other_mark,
                is_false_when_there_is_no_line,
            ],
        },
        Part {
            names: &["choose_first"],
            parameters: &[],
            checks: checks![gives_one_of_two_answers_at_random],
        },
        Part {
            names: &["space_check"],
            parameters: &["board", "position"],
            checks: checks![tells_a_free_square_from_an_x, tells_a_free_square_from_an_o],
        },
        Part {
            names: &["full_board_check"],
            parameters: &["board"],
            checks: checks![notices_one_free_square, is_right_in_every_position],
        },
        Part {
            names: &["player_choice"],
            parameters: &["board"],
            checks: checks![
                returns_each_free_square_as_a_number,
                asks_again_when_the_square_is_taken,
                asks_again_when_the_number_is_not_from_1_to_9,
                asks_again_as_often_as_needed,
            ],
        },
        Part {
            names: &["replay"],
            parameters: &[],
            checks: checks![is_true_for_yes_and_false_for_no],
        },
    ],
};

/// An answer with one chance in ten is missed this often less than once in 10^18.
const COIN_TOSSES: usize = 400;
/// With a fair coin, so many tosses are all alike or alternate less than once in 10^11.
const COIN_TOSSES_WHEN_SLOW: usize = 40;
const SLOW: Duration = Duration::from_secs(5);

/// The last line is the first that is a valid answer. `may_stop_early` lets an earlier one count.
fn expect_markers(student: &mut Student, typed: &[&str], may_stop_early: bool) -> Checked {
    let markers = if typed.ends_with(&["X"]) { ["X", "O"] } else { ["O", "X"] };
    let case = Case::default()
        .typing(typed)
        .should(format!("return ('{}', '{}')", markers[0], markers[1]));
    let called = student.call(&case)?;
    if called.lines_read < typed.len() && !may_stop_early {
        return Err(not_all_read(&case, called.lines_read));
    }
    let is_right = called.returned == json!(markers)
        || called.returned == json!(markers.map(str::to_lowercase));
    let is_mixed = may_stop_early && called.returned == json!([typed[0], markers[1]]);
    expect_returned(&case, &called, is_right || is_mixed)
}

fn not_all_read(case: &Case, lines_read: usize) -> Failure {
    match lines_read.checked_sub(1) {
        Some(last) => case.failed(format!("It accepted \"{}\", or gave up.", case.typed[last])),
        None => case.failed("It read nothing from the keyboard."),
    }
}

fn returns_the_chosen_marker_first(student: &mut Student) -> Checked {
    expect_markers(student, &["X"], false)?;
    expect_markers(student, &["O"], false)
}

fn asks_again_until_it_gets_x_or_o(student: &mut Student) -> Checked {
    expect_markers(student, &["Z", "X"], false)?;
    expect_markers(student, &["A", "7", "?", "Q", "O"], false)?;
    let empty_line = student.try_call(&Case::default().typing(&["", "O"]))?;
    if empty_line.fault.is_some_and(|fault| fault.is_exception(&["IndexError"])) {
        student.remark("It crashes on an empty line. That costs nothing.");
        return Ok(());
    }
    let hint = "An empty line is in every string, so a test such as in 'XO' accepts it.";
    expect_markers(student, &["", "O"], false).map_err(|failure| failure.hint_if(true, hint))
}

fn does_not_swap_the_markers_for_lower_case(student: &mut Student) -> Checked {
    let hint = "It accepts a small letter, but then compares it only with a capital.";
    let has_capitals_right = returns_the_chosen_marker_first(student).is_ok();
    expect_markers(student, &["x", "X"], true)
        .and_then(|()| expect_markers(student, &["o", "O"], true))
        .map_err(|failure| failure.hint_if(has_capitals_right, hint))
}

fn expect_placed(student: &mut Student, before: Board) -> Checked {
    for at in before.free() {
        for marker in ['X', 'O'] {
            let mut case = on(student, before)
                .should(format!("put {marker} on square {}, and nothing else", at + 1));
            case.arguments.extend([json!(marker), json!(at + 1)]);
            let called = student.call(&case)?;
            let after = board_after(student, &case, &called)?;
            if after != before.with(at, marker as u8) {
                let happened =
                    if after == before { "It changed nothing." } else { "It left another board." };
                let hint =
                    "Change the list that you were given. The caller does not use a new one.";
                let has_copied = after == before && called.returned.is_array();
                return Err(case.failed(happened).showing(after).hint_if(has_copied, hint));
            }
        }
    }
    Ok(())
}

fn puts_the_marker_on_each_square(student: &mut Student) -> Checked {
    expect_placed(student, EMPTY)
}

fn changes_no_other_square(student: &mut Student) -> Checked {
    expect_placed(student, board("XO. .X. O.."))?;
    expect_placed(student, board("..O X.O .XX"))
}

fn expect_win(student: &mut Student, game: &Game, mark: Mark) -> Checked {
    let mut case = on(student, Board::of(game));
    case.arguments.push(json!(mark.to_string()));
    expect_truth(student, case, winner(game) == Some(mark)).map(drop)
}

/// A tie stands beside the wins, so that always saying yes does not pass.
fn expect_wins(student: &mut Student, line: Line) -> Checked {
    let tie = POSITIONS.iter().filter(|game| game.ply() == 9 && winner(game).is_none()).take(1);
    for game in won_by(line).chain(tie) {
        expect_win(student, game, game.turn().other())?;
    }
    Ok(())
}

fn finds_each_row(student: &mut Student) -> Checked {
    expect_wins(student, Line::Row)
}

fn finds_each_column(student: &mut Student) -> Checked {
    expect_wins(student, Line::Column)
}

fn finds_each_diagonal(student: &mut Student) -> Checked {
    expect_wins(student, Line::Diagonal)
}

fn expect_no_wins(student: &mut Student, cases: Vec<(&Game, Mark)>) -> Checked {
    won_by(Line::Row).take(1).try_for_each(|game| expect_win(student, game, Mark::X))?;
    for (game, mark) in cases {
        expect_win(student, game, mark).map_err(|failure| {
            let has_three_alike = game.shape().lines().any(|line| {
                let marks: Vec<_> = line.map(|square| game.board().get(square)).collect();
                marks[0] == marks[1] && marks[1] == marks[2]
            });
            let has_returned = failure.has_returned;
            let equal =
                "Three squares that are equal are not enough: they must be equal to the mark.";
            let and = "a and b and c == mark compares only c with the mark.";
            failure
                .hint_if(has_returned && student.has_written("]andboard["), and)
                .hint_if(has_returned && has_three_alike, equal)
        })?;
    }
    Ok(())
}

fn is_false_for_the_other_mark(student: &mut Student) -> Checked {
    let losers = POSITIONS.iter().filter_map(|game| Some((game, winner(game)?.other())));
    expect_no_wins(student, losers.collect())
}

fn is_false_when_there_is_no_line(student: &mut Student) -> Checked {
    let games = POSITIONS.iter().filter(|game| winner(game).is_none());
    expect_no_wins(student, games.flat_map(|game| Mark::BOTH.map(|mark| (game, mark))).collect())
}

fn gives_one_of_two_answers_at_random(student: &mut Student) -> Checked {
    let case = Case::default().should("return one of two answers, at random");
    let mut answers = Vec::new();
    while answers.len()
        < if student.notes.spent > SLOW { COIN_TOSSES_WHEN_SLOW } else { COIN_TOSSES }
    {
        answers.push(student.call(&case)?.shown);
    }
    let calls = answers.len();
    let takes_turns = answers.windows(2).all(|pair| pair[0] != pair[1]);
    answers.sort();
    answers.dedup();
    match &answers[..] {
        [only] => Err(case.failed(format!("In {calls} calls it always returned {only}."))),
        [_, _] if takes_turns => Err(case.failed("It gives its two answers in turn.")),
        [_, _] => Ok(()),
        _ => Err(case.failed(format!("It has more answers, such as {}.", answers[..3].join(", ")))),
    }
}

fn expect_spaces(student: &mut Student, mark: u8) -> Checked {
    let with_one_mark = (0..9).map(|at| EMPTY.with(at, mark));
    let with_one_space = (0..9).map(|at| Board([mark; 9]).with(at, FREE));
    for board in with_one_mark.chain(with_one_space) {
        for at in 0..9 {
            let mut case = on(student, board);
            case.arguments.push(json!(at + 1));
            expect_truth(student, case, board.0[at] == FREE)?;
        }
    }
    Ok(())
}

fn tells_a_free_square_from_an_x(student: &mut Student) -> Checked {
    expect_spaces(student, b'X')
}

fn tells_a_free_square_from_an_o(student: &mut Student) -> Checked {
    expect_spaces(student, b'O')
}

fn expect_full(student: &mut Student, board: Board) -> Checked {
    let Err(failure) = expect_truth(student, on(student, board), board.free().is_empty()) else {
        return Ok(());
    };
    let mut seems_full =
        |at| student.call(&on(student, TIED.with(at, FREE))).is_ok_and(|it| it.is_true);
    let sees_only_the_first =
        failure.has_returned && !seems_full(0) && seems_full(1) && seems_full(8);
    let hint = "It looks only at the first square. A return inside the loop ends the loop at once.";
    Err(failure.hint_if(sees_only_the_first, hint))
}

fn notices_one_free_square(student: &mut Student) -> Checked {
    expect_full(student, TIED)?;
    (0..9).try_for_each(|at| expect_full(student, TIED.with(at, FREE)))
}

fn is_right_in_every_position(student: &mut Student) -> Checked {
    POSITIONS.iter().try_for_each(|game| expect_full(student, Board::of(game)))
}

/// Only the last number is a free square.
fn expect_choice(student: &mut Student, board: Board, typed: &[i32]) -> Checked {
    let wanted = typed[typed.len() - 1];
    let should = if typed.len() > 1 { "ask again, and then return" } else { "return" };
    let case = on(student, board).typing(typed).should(format!("{should} {wanted}"));
    let called = student.call(&case)?;
    if called.lines_read < typed.len() {
        return Err(not_all_read(&case, called.lines_read));
    }
    expect_returned(&case, &called, called.returned == wanted).map_err(|failure| {
        let dropped =
            "If it calls itself to ask again, it must also return what that call returns.";
        failure
            .hint_if(called.type_name == "str", "That is text. input() never gives a number.")
            .hint_if(typed.len() > 1 && called.returned.is_null(), dropped)
    })
}

fn returns_each_free_square_as_a_number(student: &mut Student) -> Checked {
    for number in 1..=9 {
        expect_choice(student, EMPTY, &[number])?;
        expect_choice(student, TIED.with(number as usize - 1, FREE), &[number])?;
    }
    let case = on(student, EMPTY).typing(&["a", "5"]);
    student.remark_on_a_letter(&case)
}

fn asks_again_when_the_square_is_taken(student: &mut Student) -> Checked {
    for number in 1..=9 {
        for mark in [b'X', b'O'] {
            expect_choice(
                student,
                EMPTY.with(number as usize - 1, mark),
                &[number, number % 9 + 1],
            )?;
        }
    }
    Ok(())
}

fn asks_again_when_the_number_is_not_from_1_to_9(student: &mut Student) -> Checked {
    [0, 10, -1].into_iter().try_for_each(|number| expect_choice(student, EMPTY, &[number, 5]))
}

fn asks_again_as_often_as_needed(student: &mut Student) -> Checked {
    for typed in [&[1, 5, 3][..], &[10, 1, 3], &[5, 10, 3], &[1, 5, 0, 1, 10, 5, 1, -1, 5, 1, 5, 3]]
    {
        expect_choice(student, board("X.. .O. ..."), typed)?;
    }
    Ok(())
}

/// One spelling is enough, and the program may ask again after any other.
fn expect_answer(student: &mut Student, spellings: [&str; 5], truth: bool) -> Checked {
    let mut understood = spellings[0];
    for spelling in spellings.into_iter().rev() {
        let called = student.try_call(&Case::default().typing(&[spelling]))?;
        match called.fault {
            None if called.is_true == truth && called.lines_read == 1 && !called.closed_input => {
                return Ok(());
            }
            Some(Fault::AskedAgain) => {}
            _ => understood = spelling,
        }
    }
    let case = Case::default().typing(&[understood]);
    let called = expect_truth(student, case.clone(), truth)?;
    Err(not_all_read(&case.should("ask whether to play again"), called.lines_read))
}

fn is_true_for_yes_and_false_for_no(student: &mut Student) -> Checked {
    expect_answer(student, ["y", "yes", "Y", "Yes", "YES"], true)?;
    expect_answer(student, ["n", "no", "N", "No", "NO"], false)
}
