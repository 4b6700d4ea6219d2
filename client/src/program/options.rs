//! Which program to run, and how it is spoken to.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use ttt_protocol::{Game, Mark, Square, parse_duration};

use super::source::Language;

pub(crate) const DEFAULT_TIMEOUT: &str = "60s";

#[derive(clap::Args)]
pub(crate) struct ProgramOptions {
    /// How long the program may think about one move
    #[arg(long, value_name = "TIME", default_value = DEFAULT_TIMEOUT, value_parser = parse_duration)]
    pub timeout: Duration,
    /// A few lines that fit ttt's function to your course's starter code
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    pub adapter: Option<PathBuf>,
    /// A .java file with moveAI, or a .py file
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    pub file: Option<PathBuf>,
    /// Any other program: it reads "X...O...X O 3" and answers "move 0 1"
    #[arg(last = true)]
    pub command: Vec<OsString>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum ProgramKind {
    /// It reads a line and prints a line.
    #[default]
    Lines,
    /// Java's `moveAI` or Python's `minimax`, which may be an adapter's.
    Function { language: Language, adapted: bool },
}

impl ProgramKind {
    /// The mark that the program is shown in place of `mark`, when it plays `side`.
    pub(crate) fn shown_mark(self, game: &Game, side: Mark, mark: Mark) -> Mark {
        let shown_as_x = match self {
            ProgramKind::Function { language: Language::Java, .. } => side.other(),
            ProgramKind::Function { .. } | ProgramKind::Lines => game.first(),
        };
        if mark == shown_as_x { Mark::X } else { Mark::O }
    }

    /// A sentence that gives the position exactly as the program got it.
    pub(crate) fn describe_question(self, game: &Game) -> String {
        let ProgramKind::Function { language, adapted } = self else {
            return format!(
                "It read \"{}\": the squares row by row, its mark, and the winning length.",
                question(game)
            );
        };
        let (function, quote, empty, [open, close]) = match language {
            Language::Java => ("moveAI", '\'', "' '", ['{', '}']),
            Language::Python => ("minimax", '"', "None", ['[', ']']),
        };
        let cell = |square: &Square| match game.board().get(*square) {
            Some(mark) => format!("{quote}{}{quote}", self.shown_mark(game, game.turn(), mark)),
            None => empty.to_owned(),
        };
        let list = |items: Vec<String>| format!("{open}{}{close}", items.join(", "));
        let squares: Vec<Square> = game.shape().squares().collect();
        let rows = squares
            .chunks(game.shape().size().into())
            .map(|row| list(row.iter().map(cell).collect()));
        let whose = if adapted { "The adapter's " } else { "" };
        format!("{whose}{function} was given {}.", list(rows.collect()))
    }
}

/// The line that a program reads. Whoever moved first is shown as X.
pub(super) fn question(game: &Game) -> String {
    let letter = |mark| ProgramKind::Lines.shown_mark(game, game.turn(), mark).to_string();
    let cells: String = game
        .shape()
        .squares()
        .map(|square| game.board().get(square).map_or(".".into(), letter))
        .collect();
    format!("{cells} {} {}", letter(game.turn()), game.shape().win())
}
