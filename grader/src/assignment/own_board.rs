//! A file is marked on its own board. This finds the shapes that its board may have.

use std::collections::BTreeMap;

use anyhow::Result;

use super::board::{EMPTY, TIED};
use super::call::Word;
use super::form::{BoardShape, Form};
use super::role::Effect;
use super::roles;
use super::student::{Student, TIME_FOR_A_CALL};
use super::trial::Trial;
use super::value::show;
use crate::run::Language;

/// The shapes to try, the likeliest first. There is at least one.
pub(super) fn shapes_to_try<'a>(
    student: &mut Student<'a>,
    trials: &[Trial<'a>],
) -> Result<Vec<BoardShape>> {
    let mut shapes = student.assignment.shapes.clone();
    if student.assignment.form() == Form::Object {
        return Ok(shapes);
    }
    let builders: Vec<&Trial> = trials.iter().filter(|trial| makes_an_empty_board(trial)).collect();
    let own_shapes = written_in_its_game(student, &builders)?;
    if !own_shapes.is_empty() {
        return Ok(own_shapes);
    }
    for builder in builders {
        // That function is marked too, and may be what is wrong. So its board is only one to try.
        if let Some(shape) = made_for_its_game(student, builder)
            && !shapes.contains(&shape)
        {
            shapes.push(shape);
        }
    }
    student.error.take().map_or(Ok(shapes), Err)
}

fn makes_an_empty_board(trial: &Trial) -> bool {
    ["clear", "new-board"].contains(&trial.part.role.as_str())
}

/// A game is a loop that passes a board to the assignment's functions.
fn written_in_its_game(student: &mut Student, builders: &[&Trial]) -> Result<Vec<BoardShape>> {
    let assignment = student.assignment;
    // A board that is cleared before the game may start as anything.
    let is_cleared = builders.iter().any(|builder| builder.part.call.has_board());
    if assignment.language != Language::Python || is_cleared {
        return Ok(Vec::new());
    }
    let mut functions = BTreeMap::new();
    // A game may also show a board of numbers, as a guide.
    for part in assignment.parts.iter().filter(|part| part.role != "show") {
        if let Some(position) = part.call.position_of(Word::Board) {
            functions.insert(part.name(), position);
        }
    }
    let builders: Vec<&str> = builders.iter().map(|builder| builder.part.name()).collect();
    let finding = student.runner.values_passed_in_a_loop(&functions, &builders, TIME_FOR_A_CALL);
    let values = student.waiter.wait_for(finding)?;
    Ok(values.iter().filter_map(|value| student.shape.with_empty_board(value)).collect())
}

fn made_for_its_game<'a>(student: &mut Student<'a>, builder: &Trial<'a>) -> Option<BoardShape> {
    let function = builder.function.clone()?;
    let is_called = student.source.count(&function.name) > 1;
    if !is_called {
        return None;
    }
    student.part = builder.part;
    student.function = function;
    let called = student.call(&student.on(TIED)).ok()?;
    let role = roles::of(builder.part);
    let board = if role.effect == Effect::ReturnsABoard {
        &called.returned
    } else {
        called.arguments_after.get(builder.part.call.position_of(Word::Board)?)?
    };
    student.shape.with_empty_board(board)
}

/// The usual shape needs no remark.
pub(super) fn remark_on(
    shape: &BoardShape,
    usual: &BoardShape,
    language: Language,
) -> Option<String> {
    if shape == usual {
        return None;
    }
    Some(format!(
        "Your board does not have the usual shape. That costs nothing. ttt took an empty one to be {}.",
        show(&shape.write(EMPTY), language)
    ))
}
