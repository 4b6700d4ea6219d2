//! A board that is an object of the student's class. ttt makes a position by playing its moves.

use serde_json::Value;

use super::board::{Board, O, X, index};
use super::call::Call;
use super::case::Case;
use super::form::BoardShape;
use super::handout::ObjectCalls;
use super::value::{fits_java_type, show};
use crate::run::Language;
use crate::run::call::Recipe;
use crate::run::source::Function;

/// The student's own `new`, `place` and `get`.
pub(super) struct Builder<'a> {
    pub calls: &'a ObjectCalls,
    pub new: Function,
    pub place: Function,
    pub get: Option<Function>,
}

impl Builder<'_> {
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
    pub(super) fn describe(&self, board: Board, shape: &BoardShape, language: Language) -> String {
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
    language: Language,
) -> bool {
    let mut typed = arguments.iter().zip(&function.parameters);
    function.method_of.is_some() == call.is_method
        && function.takes(arguments.len())
        && (language == Language::Python || typed.all(|(value, name)| fits_java_type(value, name)))
}

/// Such as `board.place(0, 2, 'X')`.
pub(super) fn as_code(
    call: &Call,
    function: &Function,
    arguments: &[Value],
    language: Language,
) -> String {
    let mut shown = Vec::new();
    for (at, argument) in arguments.iter().enumerate() {
        let text = show(argument, language);
        let is_a_string =
            function.parameters.get(at).is_some_and(|name| name.starts_with("String"));
        shown.push(if is_a_string { text.replace('\'', "\"") } else { text });
    }
    let start = if call.is_method { "board." } else { "" };
    format!("{start}{}({})", function.name, shown.join(", "))
}
