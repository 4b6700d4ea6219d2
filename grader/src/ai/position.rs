//! A position, as each kind of program gets it.

use serde_json::Value;
use ttt_protocol::{Game, Mark, Square};

use crate::run::Language;
use crate::run::language::UsualAi;

/// How a program is asked for a move.
#[derive(Clone, Default)]
pub struct ProgramKind {
    /// It is `None` for a program that reads a line and prints a line.
    pub(super) function: Option<AiFunction>,
}

/// A language's usual AI.
#[derive(Clone)]
pub(super) struct AiFunction {
    pub language: &'static dyn Language,
    /// Behind an adapter, this is the student's own function.
    pub name: String,
    pub is_adapted: bool,
}

impl ProgramKind {
    /// The mark that the program is shown in place of `mark`, when it is to move.
    pub(super) fn shown_mark(&self, game: &Game, mark: Mark) -> Mark {
        let always_plays_o =
            self.function.as_ref().is_some_and(|it| it.language.usual_ai().marks_the_board);
        shown_mark(game, mark, always_plays_o)
    }

    /// A sentence that gives the position exactly as the program got it.
    pub(super) fn describe_question(&self, game: &Game) -> String {
        let Some(AiFunction { language, name, is_adapted }) = &self.function else {
            return format!(
                "It read \"{}\": the squares row by row, its mark, and the winning length.",
                as_line(game)
            );
        };
        let board = language.show(&as_argument(game, language.usual_ai()));
        if *is_adapted {
            format!("The adapter called {name} for the board {board}.")
        } else {
            format!("{name} was given {board}.")
        }
    }
}

/// A function that marks the board always plays O. For any other program, whoever moved first is X.
fn shown_mark(game: &Game, mark: Mark, always_plays_o: bool) -> Mark {
    let shown_as_x = if always_plays_o { game.turn().other() } else { game.first() };
    if mark == shown_as_x { Mark::X } else { Mark::O }
}

/// The board that a function gets.
pub(super) fn as_argument(game: &Game, usual: &UsualAi) -> Value {
    let cell = |square: &Square| match game.board().get(*square) {
        Some(mark) => Value::from(shown_mark(game, mark, usual.marks_the_board).to_string()),
        None => Value::from(usual.free),
    };
    let squares: Vec<Square> = game.shape().squares().collect();
    let rows = squares.chunks(game.shape().size().into());
    rows.map(|row| row.iter().map(cell).collect::<Value>()).collect()
}

/// The line that any other program reads.
pub(super) fn as_line(game: &Game) -> String {
    let letter = |mark| shown_mark(game, mark, false).to_string();
    let cells: String = game
        .shape()
        .squares()
        .map(|square| game.board().get(square).map_or(".".into(), letter))
        .collect();
    format!("{cells} {} {}", letter(game.turn()), game.shape().win())
}
