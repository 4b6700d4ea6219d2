//! A board that is an object of the student's class. ttt makes a position by playing its moves.

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::board::{Board, O, TIED, X, index};
use super::call::Call;
use super::case::Case;
use super::form::BoardShape;
use super::handout::{Assignment, ObjectCalls};
use super::program::Program;
use super::role::Effect;
use crate::run::Language;
use crate::run::call::{Input, Recipe};
use crate::run::function::Function;
use crate::run::timer::Limit;

/// The student's own `new`, `place` and `get`.
pub(super) struct Builder<'a> {
    pub calls: &'a ObjectCalls,
    pub new: Function,
    pub place: Function,
    pub get: Option<Function>,
}

impl<'a> Builder<'a> {
    /// Finds the three functions, and tries them on one whole game. `None` if the board is no object.
    pub(super) fn find(
        program: &mut dyn Program,
        assignment: &'a Assignment,
        functions: &[Function],
        limit: Limit,
    ) -> Result<Option<Builder<'a>>> {
        let Some(calls) = &assignment.object else { return Ok(None) };
        let shape = &assignment.shapes[0];
        let find = |call: &Call| {
            let arguments = Case::default().with_mark(O).arguments(call, shape);
            let fits = |function: &&Function| {
                function.name == call.name
                    && can_call(function, call, &arguments, assignment.language)
            };
            let is_of_another_class =
                |function: &&Function| function.method_of != Some(calls.new.name.clone());
            let found = functions.iter().filter(fits).min_by_key(is_of_another_class).cloned();
            found.ok_or_else(|| {
                cannot_build(&format!("The file has no {}.", assignment.heading_of(call)))
            })
        };
        let mut builder =
            Builder { calls, new: find(&calls.new)?, place: find(&calls.place)?, get: None };
        let needs_get = assignment.checked_parts().any(|part| part.role.effect != Effect::Other);
        match calls.get.as_ref().map(find) {
            Some(Err(missing)) if needs_get => return Err(missing),
            Some(Ok(get)) => builder.get = Some(get),
            _ => {}
        }
        loop {
            let recipe = builder.recipe(TIED, shape);
            let input = Input {
                arguments: recipe.steps[0].1.clone(),
                recipe: Some(recipe),
                ..Input::default()
            };
            let Some(fault) = program.call(&builder.new, &input, limit)?.fault else {
                return Ok(Some(builder));
            };
            // A `get` that no part needs may be left unwritten.
            if needs_get || builder.get.take().is_none() {
                let steps = builder.describe(TIED, shape, assignment.language);
                return Err(cannot_build(&format!("ttt called: {steps}\n{fault}")));
            }
        }
    }

    pub(super) fn recipe(&self, board: Board, shape: &BoardShape) -> Recipe {
        let mut steps =
            vec![(self.new.id.clone(), Case::default().arguments(&self.calls.new, shape))];
        for arguments in self.moves(board, shape) {
            steps.push((self.place.id.clone(), arguments));
        }
        let mut reads = Vec::new();
        if let (Some(function), Some(call)) = (&self.get, &self.calls.get) {
            for at in 0..9 {
                reads.push((function.id.clone(), self.case(at).arguments(call, shape)));
            }
        }
        Recipe { steps, reads, contents: shape.write(board) }
    }

    /// The same steps as code, for a report.
    pub(super) fn describe(
        &self,
        board: Board,
        shape: &BoardShape,
        language: &dyn Language,
    ) -> String {
        let constants = Case::default().arguments(&self.calls.new, shape);
        let mut steps =
            vec![format!("board = {}", as_code(&self.calls.new, &self.new, &constants, language))];
        for arguments in self.moves(board, shape) {
            steps.push(as_code(&self.calls.place, &self.place, &arguments, language));
        }
        steps.join("; ")
    }

    fn case(&self, at: usize) -> Case {
        Case { numbering: self.calls.numbering, ..Case::default() }.with_square(at)
    }

    /// The arguments of each call of `place`. The checks give an object only real positions.
    fn moves(&self, board: Board, shape: &BoardShape) -> Vec<Vec<Value>> {
        let squares = board.game().map(|game| game.moves()).unwrap_or_default();
        let mut moves = Vec::new();
        for (&square, mark) in squares.iter().zip([X, O].into_iter().cycle()) {
            moves
                .push(self.case(index(square)).with_mark(mark).arguments(&self.calls.place, shape));
        }
        moves
    }
}

/// Whether this function can be called as the file says, with arguments such as these.
pub(super) fn can_call(
    function: &Function,
    call: &Call,
    arguments: &[Value],
    language: &dyn Language,
) -> bool {
    let mut typed = arguments.iter().zip(&function.parameters);
    function.method_of.is_some() == call.is_method
        && function.takes(arguments.len())
        && typed.all(|(value, parameter)| language.can_take(parameter, value))
}

/// Such as `board.place(0, 2, 'X')`.
pub(super) fn as_code(
    call: &Call,
    function: &Function,
    arguments: &[Value],
    language: &dyn Language,
) -> String {
    let mut shown = Vec::new();
    for (at, argument) in arguments.iter().enumerate() {
        let parameter = function.parameters.get(at).map_or("", String::as_str);
        let text = language.show(argument);
        shown.push(if parameter.ends_with("[]") && is_all_nulls(argument) {
            // The runner leaves these as a new array has them, which need not be `null`.
            format!(
                "new {}",
                parameter.replace("[]", &format!("[{}]", argument.as_array().map_or(0, Vec::len)))
            )
        } else if parameter.starts_with("String") {
            text.replace('\'', "\"")
        } else {
            text
        });
    }
    let start = if call.is_method { "board." } else { "" };
    format!("{start}{}({})", function.name, shown.join(", "))
}

fn is_all_nulls(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|items| items.iter().all(|item| item.is_null() || is_all_nulls(item)))
}

pub(super) fn cannot_build(details: &str) -> anyhow::Error {
    anyhow!(
        "the board's own class does not work yet, so the other parts cannot be judged; mend how it \
         is made, filled and read\n{details}"
    )
}
