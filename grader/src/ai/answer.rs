//! Reads a move from what a program printed, returned or wrote into its board.

use serde_json::Value;
use ttt_protocol::{Game, Square};

use crate::run::Fault;
use crate::run::call::Called;

/// Reads `move ROW COLUMN`.
pub(super) fn from_line(line: &str, game: &Game) -> Result<Square, Fault> {
    let numbers: Vec<_> = line.split_whitespace().skip(1).map(str::parse::<i64>).collect();
    let [Ok(row), Ok(column)] = numbers[..] else {
        return Err(Fault::Malformed(line.trim_end().chars().take(80).collect::<String>().into()));
    };
    legal_square(row, column, game)
}

/// `name` is what to call the function.
pub(super) fn from_returned(called: &Called, name: &str, game: &Game) -> Result<Square, Fault> {
    let not_a_square =
        || Fault::NotOneMove(format!("{name} returned {}, not (row, column)", called.shown));
    let (row, column) = as_pair(&called.returned).ok_or_else(not_a_square)?;
    legal_square(row, column, game)
}

/// Python counts `True` as 1.
fn as_pair(value: &Value) -> Option<(i64, i64)> {
    let number = |value: &Value| value.as_i64().or(value.as_bool().map(i64::from));
    let [row, column] = &value.as_array()?[..] else { return None };
    Some((number(row)?, number(column)?))
}

/// A single new O on the board is the move. Otherwise it may be returned as `{row, column}`.
pub(super) fn from_board(
    called: &Called,
    before: &Value,
    name: &str,
    game: &Game,
) -> Result<Square, Fault> {
    let after = called.arguments_after.first().unwrap_or(&Value::Null);
    let mut changes = Vec::new();
    for square in game.shape().squares() {
        let (row, column) = (usize::from(square.row), usize::from(square.column));
        if after[row].as_array().map(Vec::len) != Some(game.shape().size().into()) {
            let why = format!("{name} replaced row {row} with one that does not fit");
            return Err(Fault::NotOneMove(why));
        }
        if after[row][column] != before[row][column] {
            changes.push((square, after[row][column].as_str().unwrap_or_default()));
        }
    }
    match (&changes[..], &called.returned) {
        ([(square, "O")], _) => legal_square(square.row.into(), square.column.into(), game),
        (_, Value::Array(items)) if items.iter().all(Value::is_i64) => {
            let why = format!("{name} returned {}, not {{row, column}}", called.returned);
            let (row, column) = as_pair(&called.returned).ok_or(Fault::NotOneMove(why))?;
            legal_square(row, column, game)
        }
        ([], _) => Err(Fault::NoNewMark),
        _ => {
            let describe =
                |(square, mark): &(Square, &str)| format!("'{}' at {square}", mark.escape_debug());
            let wrote = changes.iter().map(describe).collect::<Vec<_>>().join(" and ");
            Err(Fault::NotOneMove(format!("{name} must write one 'O', but wrote {wrote}")))
        }
    }
}

fn legal_square(row: i64, column: i64, game: &Game) -> Result<Square, Fault> {
    let index =
        |number: i64| u8::try_from(number).ok().filter(|&index| index < game.shape().size());
    let (row, column) = index(row).zip(index(column)).ok_or(Fault::OffBoard(row, column))?;
    let square = Square::new(row, column);
    if game.board().get(square).is_some() { Err(Fault::Taken(square)) } else { Ok(square) }
}
