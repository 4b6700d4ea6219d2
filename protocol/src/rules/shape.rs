//! Squares, and the shapes of boards.

use std::fmt;

use serde::{Deserialize, Serialize};

const MIN_SIZE: u8 = 3;
pub(super) const MAX_SIZE: u8 = 15;
const MAX_DEFAULT_WIN: u8 = 5;
pub(super) const DIRECTIONS: [(i8, i8); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// A row and a column, counted from 0. Only a [`Shape`] can tell whether it is on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Square {
    /// Counted from the top.
    pub row: u8,
    /// Counted from the left.
    pub column: u8,
}

impl Square {
    /// The square in this row and column.
    pub const fn new(row: u8, column: u8) -> Square {
        Square { row, column }
    }

    pub(super) fn step(self, (down, right): (i8, i8)) -> Square {
        // Wrapping below zero gives 255, which is off every board.
        Square::new(self.row.wrapping_add_signed(down), self.column.wrapping_add_signed(right))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "row {} column {}", self.row, self.column)
    }
}

/// A board's size, and the length of line that wins on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "(u8, u8)", into = "(u8, u8)")]
pub struct Shape {
    size: u8,
    win: u8,
}

/// Why there can be no such board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadShape {
    /// The size is not from 3 to 15.
    #[error("the board's size must be {MIN_SIZE} to {MAX_SIZE}, not {0}")]
    Size(u8),
    /// The winning line is shorter than 3, or longer than a side.
    #[error("the winning length must be {MIN_SIZE} to the board's size ({size}), not {win}")]
    Win {
        /// The squares along a side.
        size: u8,
        /// The length of line that was asked for.
        win: u8,
    },
}

impl Shape {
    /// Three in a row on 3×3.
    pub const CLASSIC: Shape = Shape { size: 3, win: 3 };

    /// Without `win`, a line must span the board, but need not be longer than five.
    pub fn new(size: u8, win: Option<u8>) -> Result<Shape, BadShape> {
        let win = win.unwrap_or(size.min(MAX_DEFAULT_WIN));
        if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            Err(BadShape::Size(size))
        } else if !(MIN_SIZE..=size).contains(&win) {
            Err(BadShape::Win { size, win })
        } else {
            Ok(Shape { size, win })
        }
    }

    /// The squares along a side.
    pub fn size(self) -> u8 {
        self.size
    }

    /// The marks in a row that win.
    pub fn win(self) -> u8 {
        self.win
    }

    /// The number of squares.
    pub fn area(self) -> usize {
        usize::from(self.size * self.size)
    }

    /// Every square, in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.size).flat_map(move |row| (0..self.size).map(move |col| Square::new(row, col)))
    }

    /// The square at a position counted from 1 in reading order.
    pub fn square(self, position: usize) -> Option<Square> {
        let index = position.checked_sub(1).filter(|index| *index < self.area())? as u8;
        Some(Square::new(index / self.size, index % self.size))
    }

    /// The position, counted from 1, of a square that is on the board.
    pub fn position(self, square: Square) -> usize {
        usize::from(square.row) * usize::from(self.size) + usize::from(square.column) + 1
    }

    pub(super) fn contains(self, square: Square) -> bool {
        square.row < self.size && square.column < self.size
    }

    /// Every run of squares that is exactly long enough to win.
    pub fn lines(self) -> impl Iterator<Item = impl Iterator<Item = Square> + Clone> {
        let along = |start: Square, (down, right), n| start.step((down * n, right * n));
        let last = self.win as i8 - 1;
        self.squares()
            .flat_map(|start| DIRECTIONS.map(|direction| (start, direction)))
            .filter(move |&(start, direction)| self.contains(along(start, direction, last)))
            .map(move |(start, direction)| (0..=last).map(move |n| along(start, direction, n)))
    }
}

impl TryFrom<(u8, u8)> for Shape {
    type Error = BadShape;

    fn try_from((size, win): (u8, u8)) -> Result<Shape, BadShape> {
        Shape::new(size, Some(win))
    }
}

impl From<Shape> for (u8, u8) {
    fn from(shape: Shape) -> (u8, u8) {
        (shape.size, shape.win)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{0}x{0}, {1} in a row", self.size, self.win)
    }
}
