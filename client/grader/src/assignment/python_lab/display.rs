//! The checks of `display_board`. A board may be drawn in any way, with any text around it. So one
//! square at a time is changed, to see where in the drawing that square is.

use super::shape::on;
use crate::assignment::board::{Board, EMPTY, FREE, TIED, board};
use crate::assignment::case::{Case, Checked, Failure};
use crate::assignment::student::Student;
use crate::program::output::last_lines;

const SHOULD: &str = "print all nine squares, three to a row";

/// A line of the drawing, and the first character in it that changed.
type Place = (usize, usize);

pub(super) fn prints_the_nine_squares_three_to_a_row(student: &mut Student) -> Checked {
    expect_drawn(student, TIED, |cell| if cell == b'X' { b'O' } else { b'X' })?;
    expect_drawn(student, board("OXO OXX XOO"), |cell| if cell == b'X' { b'O' } else { b'X' })
}

pub(super) fn shows_a_board_with_free_squares(student: &mut Student) -> Checked {
    expect_drawn(student, EMPTY, |_| b'X')?;
    expect_drawn(student, EMPTY, |_| b'O')?;
    expect_drawn(student, TIED, |_| FREE)
}

fn draw(student: &mut Student, board: Board) -> Result<(Case, Vec<String>), Failure> {
    let case = on(student, board).should(SHOULD);
    let called = student.call(&case)?;
    if last_lines(&called.printed).is_empty() {
        let hint = "It must print the board, not return it.";
        return Err(case.failed("It printed nothing.").hint_if(called.type_name == "str", hint));
    }
    Ok((case, called.printed.iter().map(|line| without_escape_codes(line)).collect()))
}

fn expect_drawn(student: &mut Student, board: Board, change: fn(u8) -> u8) -> Checked {
    // A greeting may come with only the first drawing.
    draw(student, board)?;
    let (case, drawing) = draw(student, board)?;
    let fail = |happened: String| {
        let mut failure = case.failed(happened);
        failure.printed = last_lines(&drawing);
        failure
    };
    let mut changes: Vec<Vec<Place>> = Vec::new();
    for at in 0..9 {
        let cell = change(board.0[at]);
        let (_, other) = draw(student, board.with(at, cell))?;
        changes.push(places_that_differ(&drawing, &other));
        let count = |lines: &[String], mark: u8| lines.concat().matches(char::from(mark)).count();
        let shows_the_other_mark = cell != FREE && {
            let other_mark = if cell == b'X' { b'O' } else { b'X' };
            count(&other, cell) <= count(&drawing, cell)
                && count(&other, other_mark) > count(&drawing, other_mark)
        };
        if shows_the_other_mark {
            return Err(fail(format!("It shows square {} with the other player's mark.", at + 1)));
        }
    }
    // A line that changes with squares of several rows is not one of the board's rows.
    let is_of_one_row = |line: usize| {
        let changes_it = |row: &&[Vec<Place>]| row.iter().flatten().any(|place| place.0 == line);
        changes.chunks(3).filter(changes_it).count() == 1
    };
    if let Some(at) = changes.iter().position(Vec::is_empty) {
        return Err(fail(format!("Square {} is not in what it prints.", at + 1)));
    }
    let places: Option<Vec<Place>> = changes
        .iter()
        .map(|places| places.iter().copied().find(|it| is_of_one_row(it.0)))
        .collect();
    if !places.is_some_and(|places| is_in_order(&places)) {
        let happened =
            "Its rows are not squares 1 2 3, 4 5 6 and 7 8 9, from the top or from the bottom.";
        return Err(fail(happened.to_owned()));
    }
    Ok(())
}

fn is_in_order(places: &[Place]) -> bool {
    let is_a_row =
        |row: &[Place]| row.windows(2).all(|pair| pair[0].0 == pair[1].0 && pair[0].1 < pair[1].1);
    let [top, middle, bottom] = [places[0].0, places[3].0, places[6].0];
    places.chunks(3).all(is_a_row) && (top < middle) == (middle < bottom)
}

fn places_that_differ(drawing: &[String], other: &[String]) -> Vec<Place> {
    let mut places = Vec::new();
    for (number, (line, other)) in drawing.iter().zip(other).enumerate() {
        // Spaces at the end of a line may have been left out.
        let [line, other] = [line, other].map(|text| format!("{text:200}"));
        let column = line.chars().zip(other.chars()).position(|(a, b)| a != b);
        places.extend(column.map(|column| (number, column)));
    }
    places
}

/// Colours and clearing the screen are not part of the drawing.
fn without_escape_codes(line: &str) -> String {
    let mut pieces = line.split('\x1b');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text += piece.split_once(|letter: char| letter.is_ascii_alphabetic()).unwrap_or_default().1;
    }
    text
}
