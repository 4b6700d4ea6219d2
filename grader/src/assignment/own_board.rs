//! A file is marked on its own board. This finds the shapes that its board may have.

use std::collections::BTreeMap;

use anyhow::Result;

use serde_json::Value;

use super::board::{EMPTY, TIED};
use super::call::Word;
use super::form::{BoardShape, Form};
use super::handout::Assignment;
use super::program::Program;
use super::role::Effect;
use super::student::Student;
use super::trial::Trial;
use super::work::{TIME_FOR_A_CALL, Work};

/// The shapes to try, the likeliest first. There is at least one.
pub(super) fn shapes_to_try(
    program: &mut dyn Program,
    work: &Work,
    trials: &[Trial],
) -> Result<Vec<BoardShape>> {
    let mut shapes = work.assignment.shapes.clone();
    if work.assignment.form() == Form::Object {
        return Ok(shapes);
    }
    let builders: Vec<&Trial> =
        trials.iter().filter(|trial| trial.part.role.makes_an_empty_board).collect();
    let written = written_in_its_game(program, work.assignment, &builders)?;
    let own_shapes = shapes_of(&written, &shapes[0]);
    if !own_shapes.is_empty() {
        return Ok(own_shapes);
    }
    for builder in builders {
        // That function is marked too, and may be what is wrong. So its board is only one to try.
        let made = made_for_its_game(program, work, builder)?;
        for shape in shapes_of(made.as_slice(), &shapes[0]) {
            if !shapes.contains(&shape) {
                shapes.push(shape);
            }
        }
    }
    Ok(shapes)
}

/// The shapes in which these are empty boards. A list of ten does not show which end is unused.
fn shapes_of(boards: &[Value], usual: &BoardShape) -> Vec<BoardShape> {
    let unused_last = BoardShape { is_unused_last: true, ..usual.clone() };
    let mut shapes = Vec::new();
    for board in boards {
        shapes.extend(usual.with_empty_board(board));
        shapes.extend(unused_last.with_empty_board(board).filter(|shape| shape.unused.is_some()));
    }
    shapes
}

/// A game is a loop that passes a board to the assignment's functions.
fn written_in_its_game(
    program: &mut dyn Program,
    assignment: &Assignment,
    builders: &[&Trial],
) -> Result<Vec<Value>> {
    // A board that is cleared before the game may start as anything.
    if builders.iter().any(|builder| builder.part.call.has_board()) {
        return Ok(Vec::new());
    }
    let mut functions = BTreeMap::new();
    for part in assignment.parts.iter().filter(|part| !part.role.may_get_a_guide) {
        if let Some(position) = part.call.position_of(Word::Board) {
            functions.insert(part.name(), position);
        }
    }
    let builders: Vec<&str> = builders.iter().map(|builder| builder.part.name()).collect();
    program.values_passed_in_a_loop(&functions, &builders, TIME_FOR_A_CALL)
}

/// The empty board that this part makes, if the file calls it.
fn made_for_its_game(
    program: &mut dyn Program,
    work: &Work,
    builder: &Trial,
) -> Result<Option<Value>> {
    let Some(function) = &builder.function else { return Ok(None) };
    let is_called = work.source.count(&function.name) > 1;
    if !is_called {
        return Ok(None);
    }
    let mut student =
        Student::new(program, work, &work.assignment.shapes[0], builder.part, function);
    let called = student.try_call(&student.on(TIED))?;
    if called.fault.is_some() {
        return Ok(None);
    }
    if builder.part.role.effect == Effect::ReturnsABoard {
        return Ok(Some(called.returned));
    }
    let position = builder.part.call.position_of(Word::Board).unwrap_or_default();
    Ok(called.arguments_after.get(position).cloned())
}

/// The usual shape needs no remark.
pub(super) fn remark_on(shape: &BoardShape, assignment: &Assignment) -> Option<String> {
    if *shape == assignment.shapes[0] {
        return None;
    }
    let unused = if shape.is_unused_last { ", with its last item unused" } else { "" };
    Some(format!(
        "Your board does not have the usual shape. That costs nothing. ttt took an empty one to be {}{unused}.",
        assignment.language.show(&shape.write(EMPTY))
    ))
}
