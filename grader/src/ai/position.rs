//! A position, as each kind of program gets it.

use serde_json::Value;
use ttt_protocol::{Game, Mark, Square};

use crate::run::Language;

#[derive(Clone, Default, PartialEq)]
pub enum ProgramKind {
    /// It reads a line and prints a line.
    #[default]
    Lines,
    /// Java's `moveAI` or Python's `minimax`. Behind an adapter, `name` is the student's function.
    Function { language: Language, name: String, is_adapted: bool },
}

impl ProgramKind {
    /// The mark that the program is shown in place of `mark`, when it is to move.
    pub(super) fn shown_mark(&self, game: &Game, mark: Mark) -> Mark {
        let is_java = matches!(self, ProgramKind::Function { language: Language::Java, .. });
        shown_mark(game, mark, is_java)
    }

    /// A sentence that gives the position exactly as the program got it.
    pub(super) fn describe_question(&self, game: &Game) -> String {
        let ProgramKind::Function { language, name, is_adapted } = self else {
            return format!(
                "It read \"{}\": the squares row by row, its mark, and the winning length.",
                as_line(game)
            );
        };
        let json = as_argument(game, *language).to_string().replace(',', ", ");
        let board = match language {
            Language::Java => json.replace('[', "{").replace(']', "}").replace('"', "'"),
            Language::Python => json.replace("null", "None"),
        };
        if *is_adapted {
            format!("The adapter called {name} for the board {board}.")
        } else {
            format!("{name} was given {board}.")
        }
    }
}

/// Java's `moveAI` always plays O. For any other program, whoever moved first is X.
fn shown_mark(game: &Game, mark: Mark, is_java: bool) -> Mark {
    let shown_as_x = if is_java { game.turn().other() } else { game.first() };
    if mark == shown_as_x { Mark::X } else { Mark::O }
}

/// The board that a function gets.
pub(super) fn as_argument(game: &Game, language: Language) -> Value {
    let is_java = language == Language::Java;
    let cell = |square: &Square| match game.board().get(*square) {
        Some(mark) => shown_mark(game, mark, is_java).to_string().into(),
        None if is_java => " ".into(),
        None => Value::Null,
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
