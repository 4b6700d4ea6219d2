//! The boards that checks are made of.

use std::sync::LazyLock;

use ttt_protocol::{Game, Mark, Shape, Square};

use crate::ai::judge::all_positions;

/// Nine squares in reading order, counted from 0. Each is `X`, `O` or [`FREE`], unless a student's
/// function has put something else there.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Board(pub [u8; 9]);

pub(super) const FREE: u8 = b' ';
pub(super) const EMPTY: Board = Board([FREE; 9]);
pub(super) const TIED: Board = Board(*b"XOXXOOOXX");

/// All 5,478 positions of the game. Those with fewest marks come first, so that the first case
/// that fails is a small one.
pub(super) static POSITIONS: LazyLock<Vec<Game>> = LazyLock::new(all_positions);

/// Reads a board such as `O.. .X. ...`.
pub(super) fn board(rows: &str) -> Board {
    let cells = rows.replace(' ', "").replace('.', " ");
    Board(cells.as_bytes().try_into().expect("a board has nine squares"))
}

pub(super) fn live() -> impl DoubleEndedIterator<Item = &'static Game> + Clone {
    POSITIONS.iter().filter(|game| game.ending().is_none())
}

pub(super) fn finished() -> impl Iterator<Item = &'static Game> {
    POSITIONS.iter().filter(|game| game.ending().is_some())
}

pub(super) fn winner(game: &Game) -> Option<Mark> {
    game.ending()?.winner
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Line {
    Row,
    Column,
    Diagonal,
}

/// The games that were won with this kind of line.
pub(super) fn won_by(line: Line) -> impl Iterator<Item = &'static Game> {
    finished().filter(move |game| match game.winning_line()[..] {
        [first, second, ..] if first.row == second.row => line == Line::Row,
        [first, second, ..] if first.column == second.column => line == Line::Column,
        [_, ..] => line == Line::Diagonal,
        [] => false,
    })
}

pub(super) fn letter(mark: Mark) -> u8 {
    if mark == Mark::X { b'X' } else { b'O' }
}

pub(super) fn square(index: usize) -> Square {
    Square::new(index as u8 / 3, index as u8 % 3)
}

pub(super) fn index(square: Square) -> usize {
    Shape::CLASSIC.position(square) - 1
}

impl Board {
    pub(super) fn of(game: &Game) -> Board {
        Board(std::array::from_fn(|at| game.board().get(square(at)).map_or(FREE, letter)))
    }

    pub(super) fn with(mut self, at: usize, cell: u8) -> Board {
        self.0[at] = cell;
        self
    }

    pub(super) fn free(self) -> Vec<usize> {
        (0..9).filter(|&at| self.0[at] == FREE).collect()
    }

    pub(super) fn differences(self, other: Board) -> Vec<usize> {
        (0..9).filter(|&at| self.0[at] != other.0[at]).collect()
    }

    /// Three lists of three, with `free` in each free square.
    pub(super) fn as_rows(self, free: serde_json::Value) -> serde_json::Value {
        let value = |&cell: &u8| match cell {
            FREE => free.clone(),
            _ => char::from(cell).to_string().into(),
        };
        self.0.chunks(3).map(|row| row.iter().map(value).collect::<serde_json::Value>()).collect()
    }

    /// `None` unless it is three lists of three. Anything but a mark or `free` becomes `?`.
    pub(super) fn from_rows(rows: &serde_json::Value, free: &serde_json::Value) -> Option<Board> {
        let mut cells = Vec::new();
        for row in rows.as_array()? {
            let row = row.as_array().filter(|row| row.len() == 3)?;
            cells.extend(row.iter().map(|value| if value == free { FREE } else { cell_of(value) }));
        }
        Some(Board(cells.try_into().ok()?))
    }
}

/// One visible letter stays as it is, and anything else becomes `?`.
pub(super) fn cell_of(value: &serde_json::Value) -> u8 {
    match value.as_str().map(str::as_bytes) {
        Some(&[letter]) if letter.is_ascii_graphic() => letter,
        _ => b'?',
    }
}
