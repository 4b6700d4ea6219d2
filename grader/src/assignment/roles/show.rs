//! `show`: prints the board. It may be drawn in any way, with any text around it. So one square at
//! a time is changed, to see where in the drawing that square is.

use serde_json::Value;

use crate::assignment::board::{
    Board, EMPTY, FREE, O, TIED, X, other, with_only_this_free, with_this_taken,
};
use crate::assignment::case::{Case, Checked, Failure};
use crate::assignment::form::Form;
use crate::assignment::role::{Check, RightAnswer, Role};
use crate::assignment::student::Student;
use crate::run::output::last_lines;

pub(super) const ROLE: Role = Role {
    name: "show",
    example: "printBoard(board)",
    checks: |_, _| {
        vec![
            Check::new(1, "prints the nine squares three to a row", prints_the_nine_squares),
            Check::new(1, "shows a board with free squares", shows_free_squares),
        ]
    },
    right_answer: Some(|_| Some(RightAnswer::Returns(Value::Null))),
    may_get_a_guide: true,
    reads_the_squares: true,
    ..Role::PLAIN
};

/// A line of the drawing, and the first character in it that changed.
type Place = (usize, usize);

fn prints_the_nine_squares(student: &mut Student) -> Checked {
    // An object can hold only a real position, so there the last square is filled.
    if student.shape.form == Form::Object {
        return expect_drawn(student, |at| (with_only_this_free(at), X));
    }
    expect_drawn(student, |at| (TIED, other(TIED.0[at])))?;
    let inverse = Board(TIED.0.map(other));
    expect_drawn(student, |at| (inverse, TIED.0[at]))
}

fn shows_free_squares(student: &mut Student) -> Checked {
    expect_drawn(student, |_| (EMPTY, X))?;
    if student.shape.form == Form::Object {
        return expect_drawn(student, |at| (with_this_taken(at, O).with(at, FREE), O));
    }
    expect_drawn(student, |_| (EMPTY, O))?;
    expect_drawn(student, |_| (TIED, FREE))
}

fn case_for(student: &Student, board: Board) -> Case {
    student.on(board).should("print all nine squares, three to a row")
}

fn draw(student: &mut Student, board: Board) -> Checked<Vec<String>> {
    let case = case_for(student, board);
    let called = student.call(&case)?;
    if student.part.name() == student.language().text_method()
        && let Some(text) = called.returned.as_str()
    {
        return Ok(text.lines().map(without_escape_codes).collect());
    }
    if last_lines(&called.printed).is_empty() {
        let hint = "It must print the board, not return it.";
        return Err(case
            .failed("It printed nothing.")
            .hint_if(called.returned.is_string(), hint)
            .into());
    }
    Ok(called.printed.iter().map(|line| without_escape_codes(line)).collect())
}

/// For each square, `change` gives a board, and what to put on that square of it.
fn expect_drawn(student: &mut Student, change: impl Fn(usize) -> (Board, u8)) -> Checked {
    // A greeting may come with only the first drawing.
    draw(student, change(0).0)?;
    let mut changes: Vec<Vec<Place>> = Vec::new();
    let mut failure = Failure::default();
    for at in 0..9 {
        let (board, cell) = change(at);
        let drawing = draw(student, board)?;
        let changed = draw(student, board.with(at, cell))?;
        failure = case_for(student, board).failed("");
        failure.printed = last_lines(&drawing);
        let square = student.part.numbering.name(at);
        let places = places_that_differ(&drawing, &changed);
        if places.is_empty() {
            failure.happened = format!("What it prints does not show {square}.");
            return Err(failure.into());
        }
        if cell != FREE && shows_the_other_mark(student, &drawing, &changed, cell) {
            failure.happened = format!("It shows {square} with the other player's mark.");
            return Err(failure.into());
        }
        changes.push(places);
    }
    // A line that changes with squares of several rows is not one of the board's rows.
    let is_of_one_row = |&(line, _): &Place| {
        let changes_it = |row: &&[Vec<Place>]| row.iter().flatten().any(|place| place.0 == line);
        changes.chunks(3).filter(changes_it).count() == 1
    };
    let places: Option<Vec<Place>> =
        changes.iter().map(|places| places.iter().copied().find(is_of_one_row)).collect();
    if !places.is_some_and(|places| is_in_order(&places)) {
        failure.happened =
            "Its rows are not the board's rows in order, from the top or from the bottom."
                .to_owned();
        return Err(failure.into());
    }
    Ok(())
}

/// A course whose marks are numbers may print any sign for them.
fn shows_the_other_mark(
    student: &Student,
    drawing: &[String],
    changed: &[String],
    mark: u8,
) -> bool {
    let has_more = |mark: u8| {
        let count = |lines: &[String]| lines.concat().matches(&student.name_of(mark)).count();
        count(changed) > count(drawing)
    };
    // A line such as "O to move" changes too, but then it has fewer of this mark, not more.
    let lines_changed = places_that_differ(drawing, changed).len();
    student.shape.x.is_string() && lines_changed == 1 && !has_more(mark) && has_more(other(mark))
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
    anstream::adapter::strip_str(line).to_string()
}
