//! The boards that plain mode prints.

use ttt_protocol::{Board, Mark, Shape, Square};
use ttt_screen::Grid;

use crate::text::look::Look;

/// The board as plain mode prints it.
pub(crate) fn draw(board: &Board, look: Look) -> String {
    let cell = |square| match (board.get(square), look.colour) {
        (None, _) => "   ".into(),
        (Some(mark), false) => format!(" {mark} "),
        (Some(Mark::X), true) => " \x1b[1;31mX\x1b[0m ".into(),
        (Some(Mark::O), true) => " \x1b[1;36mO\x1b[0m ".into(),
    };
    Grid::small(board.shape(), look.ascii).lines(cell).join("\n")
}

/// Both ways to name a square.
pub(crate) fn help(shape: Shape, ascii: bool) -> String {
    let positions =
        Grid::small(shape, ascii).lines(|square| format!("{:^3}", shape.position(square)));
    format!(
        "Type a row and a column, counted from 0, or the one number in the square.\n{}\n\
         So 1 2 and {} are the same square. Type quit to leave.",
        positions.join("\n"),
        shape.position(Square::new(1, 2))
    )
}
