//! The boards that checks are made of. The positions and the winning lines come from the rules.

use std::collections::HashMap;
use std::sync::LazyLock;

use ttt_protocol::{Game, Mark, Shape, Square};

use crate::ai::judge::all_positions;

/// Nine squares in reading order, counted from 0. Each is `X`, `O` or [`FREE`], unless a student's
/// function has put something else there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Board(pub [u8; 9]);

pub(super) const X: u8 = b'X';
pub(super) const O: u8 = b'O';
pub(super) const FREE: u8 = b' ';
/// A square with something in it that the course's board never has.
pub(super) const STRANGE: u8 = b'?';
pub(super) const EMPTY: Board = Board([FREE; 9]);
pub(super) const TIED: Board = Board(*b"XOXXOOOXX");

/// All 5,478 positions of the game. Those with fewest marks come first, so that the first case
/// that fails is a small one.
pub(super) static POSITIONS: LazyLock<Vec<Board>> =
    LazyLock::new(|| GAMES.iter().map(Board::of).collect());
static LINES: LazyLock<Vec<Vec<Square>>> =
    LazyLock::new(|| Shape::CLASSIC.lines().map(Vec::from_iter).collect());
static GAMES: LazyLock<Vec<Game>> = LazyLock::new(all_positions);
static GAME_OF: LazyLock<HashMap<Board, &Game>> =
    LazyLock::new(|| GAMES.iter().map(|game| (Board::of(game), game)).collect());

/// Reads a board such as `O.. .X. ...`.
pub(super) fn board(rows: &str) -> Board {
    let cells = rows.replace(' ', "").replace('.', " ");
    Board(cells.as_bytes().try_into().expect("a board has nine squares"))
}

pub(super) fn positions_where(condition: impl Fn(Board) -> bool) -> Vec<Board> {
    POSITIONS.iter().copied().filter(|&board| condition(board)).collect()
}

/// The positions with a move to make.
pub(super) fn live() -> Vec<Board> {
    positions_where(|board| !board.is_over())
}

/// A position in which the game goes on, and only this square is free.
pub(super) fn with_only_this_free(at: usize) -> Board {
    let found = POSITIONS.iter().rfind(|board| board.free() == [at] && !board.is_over());
    *found.expect("any square can be the last")
}

/// The simplest position with this mark on this square. An O needs an X before it.
pub(super) fn with_this_taken(at: usize, mark: u8) -> Board {
    let before = if mark == O { EMPTY.with((at + 5) % 9, X) } else { EMPTY };
    before.with(at, mark)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Line {
    Row,
    Column,
    Diagonal,
}

impl Line {
    fn of(squares: &[Square]) -> Line {
        if squares[0].row == squares[1].row {
            Line::Row
        } else if squares[0].column == squares[1].column {
            Line::Column
        } else {
            Line::Diagonal
        }
    }
}

/// The positions that were won with this kind of line, and no other.
pub(super) fn won_by(kind: Line) -> Vec<Board> {
    positions_where(|board| {
        let Some(winner) = board.winner() else { return false };
        board.lines_of(winner).iter().all(|line| Line::of(line) == kind)
    })
}

pub(super) fn other(mark: u8) -> u8 {
    if mark == X { O } else { X }
}

pub(super) fn square(index: usize) -> Square {
    Square::new(index as u8 / 3, index as u8 % 3)
}

pub(super) fn index(square: Square) -> usize {
    usize::from(3 * square.row + square.column)
}

impl Board {
    pub(super) fn of(game: &Game) -> Board {
        Board(std::array::from_fn(|at| match game.board().get(square(at)) {
            Some(Mark::X) => X,
            Some(Mark::O) => O,
            None => FREE,
        }))
    }

    /// A game that reaches this board, if any does.
    pub(super) fn game(self) -> Option<&'static Game> {
        GAME_OF.get(&self).copied()
    }

    pub(super) fn with(mut self, at: usize, cell: u8) -> Board {
        self.0[at] = cell;
        self
    }

    pub(super) fn squares_with(self, cell: u8) -> Vec<usize> {
        (0..9).filter(|&at| self.0[at] == cell).collect()
    }

    pub(super) fn free(self) -> Vec<usize> {
        self.squares_with(FREE)
    }

    pub(super) fn differences(self, other: Board) -> Vec<usize> {
        (0..9).filter(|&at| self.0[at] != other.0[at]).collect()
    }

    pub(super) fn turn(self) -> u8 {
        if self.squares_with(X).len() > self.squares_with(O).len() { O } else { X }
    }

    /// The winning lines, as the rules have them, whose squares all hold this.
    fn lines_of(self, cell: u8) -> Vec<&'static [Square]> {
        let is_filled = |line: &&[Square]| line.iter().all(|&square| self.0[index(square)] == cell);
        LINES.iter().map(Vec::as_slice).filter(is_filled).collect()
    }

    /// A student's own code may ask this of a board that no game reaches.
    pub(super) fn has_won(self, mark: u8) -> bool {
        !self.lines_of(mark).is_empty()
    }

    pub(super) fn winner(self) -> Option<u8> {
        [X, O].into_iter().find(|&mark| self.has_won(mark))
    }

    pub(super) fn is_full(self) -> bool {
        !self.0.contains(&FREE)
    }

    pub(super) fn is_over(self) -> bool {
        self.is_full() || self.winner().is_some()
    }

    pub(super) fn has_an_empty_line(self) -> bool {
        !self.lines_of(FREE).is_empty()
    }

    /// In a position, the squares on which either side would win at once.
    pub(super) fn urgent_squares(self) -> Vec<usize> {
        let Some(game) = self.game() else { return Vec::new() };
        Mark::BOTH
            .into_iter()
            .flat_map(|mark| game.board().winning_squares(mark))
            .map(index)
            .collect()
    }
}
