//! Draws a game's board as large as it fits.

use ratatui::prelude::*;
use ttt_protocol::{Game, Mark, Shape, Square};
use ttt_screen::Grid;

use super::page::{GRAY, coloured, mark_style};
use super::picker::Squares;
use crate::text::look::Look;

/// Each way to draw this board, from the largest to the one without inner lines.
pub(super) fn grids(shape: Shape, ascii: bool) -> [Grid; 4] {
    let small = Grid::small(shape, ascii);
    [
        Grid { cell_width: 11, cell_height: 5, ..small },
        Grid { cell_width: 7, cell_height: 3, ..small },
        small,
        Grid { ruled: false, ..small },
    ]
}

/// `area` must be of the grid's own extent.
pub(super) fn draw(
    buffer: &mut Buffer,
    area: Rect,
    grid: Grid,
    game: &Game,
    cursor: Option<Square>,
    look: Look,
) -> Squares {
    let faint = coloured(GRAY, look);
    for (line, row) in
        grid.lines(|_| " ".repeat(grid.cell_width.into())).into_iter().zip(area.rows())
    {
        Line::styled(line, faint).render(row, buffer);
    }
    let shape = game.shape();
    let winning = game.winning_line();
    let large = grid.cell_height > 1;
    let draw_square = |square| {
        let (x, y) = grid.offset(square);
        let cell = Rect::new(area.x + x, area.y + y, grid.cell_width, grid.cell_height);
        let mark = game.board().get(square);
        let face = match mark {
            Some(mark) if large => Text::from_iter(large_mark(mark, look.ascii)),
            Some(mark) => mark.to_string().into(),
            None if large => shape.position(square).to_string().into(),
            None => if grid.ruled { " " } else { "." }.into(),
        };
        let style = mark.map_or(faint, |mark| mark_style(mark, look));
        let height = face.height() as u16;
        let middle = Rect { y: cell.y + (cell.height - height) / 2, height, ..cell };
        face.style(style).centered().render(middle, buffer);
        // Each highlight has characters of its own, so that none rests on colour.
        if winning.contains(&square) {
            buffer.set_style(cell, style.reversed());
            draw_at_sides(buffer, cell, ["*", "*"], style);
        } else if cursor == Some(square) {
            draw_at_sides(buffer, cell, ["[", "]"], Style::reset().bold().reversed());
        } else if game.moves().last() == Some(&square) {
            draw_at_sides(buffer, cell, ["(", ")"], style);
        }
        (square, cell)
    };
    shape.squares().map(draw_square).collect()
}

/// Puts a character at each side of a square.
pub(super) fn draw_at_sides(
    buffer: &mut Buffer,
    cell: Rect,
    [left, right]: [&str; 2],
    style: Style,
) {
    let y = cell.y + cell.height / 2;
    let inset = u16::from(cell.width > 7);
    buffer.set_string(cell.left() + inset, y, left, style);
    buffer.set_string(cell.right() - 1 - inset, y, right, style);
}

/// Five characters by three.
pub(super) fn large_mark(mark: Mark, ascii: bool) -> [&'static str; 3] {
    match (mark, ascii) {
        (Mark::X, false) => ["▀▄ ▄▀", "  █  ", "▄▀ ▀▄"],
        (Mark::O, false) => ["▄▀▀▀▄", "█   █", "▀▄▄▄▀"],
        (Mark::X, true) => ["X   X", "  X  ", "X   X"],
        (Mark::O, true) => [" OOO ", "O   O", " OOO "],
    }
}
