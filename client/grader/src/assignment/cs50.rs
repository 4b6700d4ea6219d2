//! `cs50`: the minimax project of CS50's AI course.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use ttt_protocol::{Game, Mark, Square};

use super::board::{self, Board, Line, POSITIONS, finished, letter, live, winner, won_by};
use super::case::{Case, Checked, Failure, as_python, tuple};
use super::student::{Student, expect_no_fault, expect_returned, expect_truth};
use super::{Assignment, Part, one_shape};
use crate::ai::python_square;
use crate::program::call::Called;
use crate::program::{Fault, Language};

pub(super) static CS50: Assignment = Assignment {
    name: "cs50",
    file_name: "tictactoe.py",
    starter: include_str!("starters/cs50.py"),
    language: Language::Python,
    ai: Some("minimax"),
    stand_ins: include_str!("stand_ins/cs50_functions.py"),
    shapes: one_shape,
    parts: &[
        Part { names: &["player"], parameters: &["board"], checks: checks![says_whose_turn_it_is] },
        Part {
            names: &["actions"],
            parameters: &["board"],
            checks: checks![gives_every_free_square],
        },
        Part {
            names: &["result"],
            parameters: &["board", "action"],
            checks: checks![
                returns_the_board_with_the_move_made,
                leaves_the_old_board_unchanged,
                raises_an_exception_for_a_taken_square,
                raises_an_exception_for_a_square_off_the_board,
            ],
        },
        Part {
            names: &["winner"],
            parameters: &["board"],
            checks: checks![
                finds_each_row,
                finds_each_column,
                finds_each_diagonal,
                gives_none_when_there_is_no_line,
            ],
        },
        Part {
            names: &["terminal"],
            parameters: &["board"],
            checks: checks![
                is_true_when_someone_has_won,
                is_true_for_a_tie,
                is_false_while_the_game_goes_on,
            ],
        },
        Part {
            names: &["utility"],
            parameters: &["board"],
            checks: checks![scores_a_finished_game],
        },
        Part {
            names: &["minimax"],
            parameters: &["board"],
            checks: checks![gives_a_best_move, gives_none_for_a_finished_game],
        },
    ],
};

const OFF_THE_BOARD: [(i64, i64); 8] =
    [(3, 0), (0, 3), (-1, 0), (0, -1), (-1, -1), (3, 3), (1, -3), (-2, 1)];

fn on(game: &Game) -> Case {
    let board = Board::of(game);
    Case { board: Some(board), arguments: vec![board.as_rows(Value::Null)], ..Case::default() }
}

fn pair(square: Square) -> (i64, i64) {
    (square.row.into(), square.column.into())
}

fn expect_value(student: &mut Student, game: &Game, value: Value) -> Checked {
    let case = on(game).should(format!("return {}", as_python(&value)));
    let called = student.call(&case)?;
    let number = called.returned.as_f64().or(called.returned.as_bool().map(f64::from));
    let is_right = called.returned == value || (number.is_some() && number == value.as_f64());
    expect_returned(&case, &called, is_right)
}

fn remark_on_type(student: &mut Student, called: &Called, wanted: &str) {
    if called.type_name != wanted {
        student.remark(&format!(
            "It returns {}. That costs nothing here, but the course's own checker wants a {wanted}.",
            format!("a {}", called.type_name).replace("a NoneType", "None")
        ));
    }
}

fn says_whose_turn_it_is(student: &mut Student) -> Checked {
    live().try_for_each(|game| expect_value(student, game, json!(game.turn().to_string())))
}

fn gives_every_free_square(student: &mut Student) -> Checked {
    for game in live().rev() {
        let free: BTreeSet<(i64, i64)> = game.board().empty_squares().map(pair).collect();
        let case = on(game).should(format!("return {free:?}"));
        let called = student.call(&case)?;
        let items = called.returned.as_array();
        let given = items.and_then(|items| items.iter().map(python_square).collect());
        expect_returned(&case, &called, given == Some(free))?;
        remark_on_type(student, &called, "set");
    }
    Ok(())
}

fn with_action(game: &Game, (row, column): (i64, i64)) -> Case {
    let mut case = on(game);
    case.arguments.push(tuple(row, column));
    case
}

fn expect_move(
    student: &mut Student,
    game: &Game,
    square: Square,
) -> Result<(Case, Called), Failure> {
    let mark = game.turn();
    let case =
        with_action(game, pair(square)).should(format!("return the board with {mark} at {square}"));
    let called = student.call(&case)?;
    let returned = Board::from_rows(&called.returned, &Value::Null);
    expect_returned(&case, &called, returned.is_some())?;
    let expected = Board::of(game).with(board::index(square), letter(mark));
    match returned.filter(|returned| *returned != expected) {
        Some(other) => Err(case.failed("It returned another board.").showing(other)),
        None => Ok((case, called)),
    }
}

fn returns_the_board_with_the_move_made(student: &mut Student) -> Checked {
    for game in live() {
        for square in game.board().empty_squares() {
            expect_move(student, game, square)?;
        }
    }
    Ok(())
}

/// Going through the positions, this picks each of the choices in turn.
fn in_turn<T: Copy>(choices: &[T], number: usize) -> T {
    choices[number % choices.len()]
}

fn leaves_the_old_board_unchanged(student: &mut Student) -> Checked {
    for (number, game) in live().enumerate() {
        let square = board::square(in_turn(&Board::of(game).free(), number));
        let (case, called) = expect_move(student, game, square)?;
        if called.arguments_after.first() != case.arguments.first() {
            let hint = "A copy of the outer list still shares its rows with the old board.";
            let case = case.should("leave the board that it was given as it was");
            return Err(case.failed("It changed that board.").hint_if(true, hint));
        }
    }
    Ok(())
}

fn expect_exception(student: &mut Student, game: &Game, action: (i64, i64)) -> Checked {
    let case = with_action(game, action).should("raise an exception");
    let called = student.try_call(&case)?;
    let has_raised = |fault: &Fault| {
        matches!(fault, Fault::Crashed { .. })
            && !fault.is_exception(&["NotImplementedError", "SystemExit"])
    };
    if called.fault.as_ref().is_some_and(has_raised) {
        return Ok(());
    }
    expect_no_fault(&case, &called)?;
    let hint = "Python takes a negative index to count from the end, and raises nothing for it.";
    expect_returned(&case, &called, false)
        .map_err(|it| it.hint_if(action.0 < 0 || action.1 < 0, hint))
}

fn raises_an_exception_for_a_taken_square(student: &mut Student) -> Checked {
    expect_move(student, &POSITIONS[0], Square::new(1, 1))?;
    for (number, game) in live().enumerate().skip(1) {
        expect_exception(student, game, pair(in_turn(game.moves(), number)))?;
    }
    Ok(())
}

fn raises_an_exception_for_a_square_off_the_board(student: &mut Student) -> Checked {
    expect_move(student, &POSITIONS[0], Square::new(1, 1))?;
    OFF_THE_BOARD.into_iter().try_for_each(|it| expect_exception(student, &POSITIONS[0], it))?;
    for (number, game) in live().enumerate() {
        expect_exception(student, game, in_turn(&OFF_THE_BOARD, number))?;
    }
    Ok(())
}

fn expect_winner(student: &mut Student, game: &Game) -> Checked {
    expect_value(student, game, json!(winner(game).map(|mark| mark.to_string())))
}

fn expect_winners(student: &mut Student, line: Line) -> Checked {
    let hint = "Three empty squares are equal too. If they are tested first, the real line is never reached.";
    let has_empty_line = |game: &Game| {
        game.shape().lines().any(|mut line| line.all(|square| game.board().get(square).is_none()))
    };
    // A board with no empty line goes first, so that this hint is given only where it is true.
    let (with, without): (Vec<&Game>, Vec<&Game>) =
        won_by(line).partition(|game| has_empty_line(game));
    without.into_iter().try_for_each(|game| expect_winner(student, game))?;
    with.into_iter().try_for_each(|game| {
        expect_winner(student, game).map_err(|it| {
            let has_returned = it.has_returned;
            it.hint_if(has_returned, hint)
        })
    })
}

fn finds_each_row(student: &mut Student) -> Checked {
    expect_winners(student, Line::Row)
}

fn finds_each_column(student: &mut Student) -> Checked {
    expect_winners(student, Line::Column)
}

fn finds_each_diagonal(student: &mut Student) -> Checked {
    expect_winners(student, Line::Diagonal)
}

fn gives_none_when_there_is_no_line(student: &mut Student) -> Checked {
    let without_a_line = POSITIONS.iter().filter(|game| winner(game).is_none());
    won_by(Line::Row).take(1).chain(without_a_line).try_for_each(|it| expect_winner(student, it))
}

fn expect_terminal<'a>(student: &mut Student, games: impl Iterator<Item = &'a Game>) -> Checked {
    for game in games {
        let called = expect_truth(student, on(game), game.ending().is_some())?;
        if called.returned.is_null() {
            remark_on_type(student, &called, "bool");
        }
    }
    Ok(())
}

fn is_true_when_someone_has_won(student: &mut Student) -> Checked {
    expect_terminal(student, live().take(1).chain(finished().filter(|it| winner(it).is_some())))
}

fn is_true_for_a_tie(student: &mut Student) -> Checked {
    expect_terminal(student, live().take(1).chain(finished().filter(|it| winner(it).is_none())))
}

fn is_false_while_the_game_goes_on(student: &mut Student) -> Checked {
    expect_terminal(student, finished().take(1).chain(live()))
}

fn scores_a_finished_game(student: &mut Student) -> Checked {
    finished().try_for_each(|game| match winner(game) {
        Some(Mark::X) => expect_value(student, game, json!(1)),
        Some(Mark::O) => expect_value(student, game, json!(-1)),
        None => expect_value(student, game, json!(0)),
    })
}

fn expect_best_move(student: &mut Student, game: &Game) -> Checked {
    let best = game.prospects().iter().map(|(_, value)| value).max();
    let moves = game.prospects().iter().filter(|(_, value)| Some(value) == best);
    let moves: Vec<String> = moves.map(|(square, _)| format!("{:?}", pair(*square))).collect();
    let case = on(game).should(format!("return {}, as {}", moves.join(" or "), game.turn()));
    let called = student.call_patiently(&case)?;
    let is_chosen =
        |(square, _): &&(Square, _)| python_square(&called.returned) == Some(pair(*square));
    let chosen = game.prospects().iter().find(is_chosen);
    if chosen.is_some() {
        remark_on_type(student, &called, "tuple");
    }
    let hint = "With best play from both sides, that move ends worse for the player who makes it.";
    expect_returned(&case, &called, chosen.map(|(_, value)| value) == best)
        .map_err(|failure| failure.hint_if(chosen.is_some(), hint))
}

/// The fullest boards go first. They are the quickest to search, and the easiest to think about.
fn gives_a_best_move(student: &mut Student) -> Checked {
    for game in live().rev() {
        if student.notes.spent >= student.budget {
            student.notes.is_cut_short = true;
            break;
        }
        expect_best_move(student, game)?;
    }
    Ok(())
}

fn gives_none_for_a_finished_game(student: &mut Student) -> Checked {
    live().rev().take(1).try_for_each(|game| expect_best_move(student, game))?;
    for game in finished() {
        let case = on(game).should("return None");
        let called = student.call_patiently(&case)?;
        expect_returned(&case, &called, called.returned.is_null())?;
    }
    Ok(())
}
