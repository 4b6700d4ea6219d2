//! Calls a method that changes the board which it is given.

use serde_json::json;

use crate::assignment::board::Board;
use crate::assignment::case::{Case, Failure};
use crate::program::call::Called;

pub(super) fn on(board: Board) -> Case {
    Case { board: Some(board), arguments: vec![board.as_rows(json!(" "))], ..Case::default() }
}

pub(super) fn board_after(case: &Case, called: &Called) -> Result<Board, Failure> {
    let rows = called.arguments_after.first().unwrap_or_default();
    // The runner writes `true` for an array that it has met before.
    let shares_a_row = rows.as_array().is_some_and(|rows| rows.contains(&json!(true)));
    let hint = "Two rows are one and the same array, so a mark in one would show in both.";
    let failure =
        || case.failed("The board no longer has three rows of three.").hint_if(shares_a_row, hint);
    Board::from_rows(rows, &json!(" ")).ok_or_else(failure)
}
