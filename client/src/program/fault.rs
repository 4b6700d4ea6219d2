//! The ways in which an answer is not a move, in a beginner's words.

use std::process::ExitStatus;
use std::time::Duration;

use ttt_protocol::{Game, Square, Text};

use super::output::restore_line_breaks;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("It crashed: {0}")]
    Crashed(String),
    #[error("It crashed: it stopped ({0})")]
    Exited(ExitStatus),
    #[error("It ended without printing a line that starts with \"move \".")]
    Silent,
    #[error("It ended the whole program, as exit does. It must return instead.")]
    CalledExit,
    #[error("It gave no answer within {limit:?}.")]
    TimedOut { limit: Duration, reads_lines: bool },
    #[error(
        "It answered twice to one board. Print only one line that starts with \"move \" for each."
    )]
    AnsweredTwice,
    #[error("It chose a square that it cannot have: {0}.")]
    Taken(String),
    #[error("It chose row {0} column {1}, which is off the board. Both count from 0.")]
    OffBoard(i64, i64),
    #[error(
        "Its answer is malformed: \"{0}\". An answer reads \"move ROW COLUMN\", such as \"move 0 1\"."
    )]
    Malformed(Text),
    /// A runner found no mark, several, or something else that is not one move.
    #[error("It did not make exactly one move: {0}.")]
    NotOneMove(String),
}

impl Fault {
    /// The usual causes, for when the real one is not known.
    pub(crate) fn guesses(&self) -> &'static str {
        match self {
            Fault::TimedOut { reads_lines: true, .. } => {
                "The likely causes:\n\
                 - an endless loop\n\
                 - it is waiting for the keyboard, or for the end of its input\n\
                 - its answer does not start with \"move \"\n\
                 - its output was never flushed, or the line was never ended\n\
                 If it is only slow, give it more time with --timeout."
            }
            Fault::TimedOut { reads_lines: false, .. } => {
                "Look for an endless loop. If it is only slow, give it more time with --timeout."
            }
            _ => "",
        }
    }
}

/// Reads a program's `move …`, or a runner's `illegal …` or `failed …`.
pub(super) fn read_answer(line: &str, game: &Game) -> Result<Square, Fault> {
    let numbers = match line.split_once(' ') {
        Some(("failed", trace)) => return Err(Fault::Crashed(restore_line_breaks(trace))),
        Some(("illegal", why)) => return Err(Fault::NotOneMove(restore_line_breaks(why))),
        Some((_, numbers)) => numbers.split_whitespace().map(str::parse::<i64>).collect(),
        None => Vec::new(),
    };
    let [Ok(row), Ok(column)] = numbers[..] else {
        return Err(Fault::Malformed(line.trim_end().chars().take(80).collect::<String>().into()));
    };
    let index =
        |number: i64| u8::try_from(number).ok().filter(|&index| index < game.shape().size());
    let (row, column) = index(row).zip(index(column)).ok_or(Fault::OffBoard(row, column))?;
    let square = Square::new(row, column);
    game.clone()
        .play(game.turn(), square)
        .map_err(|_| Fault::Taken(format!("{square} is taken")))?;
    Ok(square)
}
