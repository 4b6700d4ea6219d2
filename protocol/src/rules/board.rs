//! The marks on a board, and the lines that they make.

use super::illegal::IllegalMove;
use super::mark::Mark;
use super::shape::{DIRECTIONS, MAX_SIZE, Shape, Square};

/// The marks on a board, with no notion of turns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    /// For each mark and row, a bit for each column. A board is copied for every message.
    rows: [[u16; MAX_SIZE as usize]; 2],
}

impl Board {
    pub(crate) fn new(shape: Shape) -> Board {
        Board { shape, rows: Default::default() }
    }

    /// The board's size, and the length of a winning line.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The mark on a square, or `None` if the square is empty or off the board.
    pub fn get(&self, square: Square) -> Option<Mark> {
        if !self.shape.contains(square) {
            return None;
        }
        let row = usize::from(square.row);
        let bit = 1 << square.column;
        Mark::BOTH.into_iter().find(|&mark| self.rows[mark][row] & bit != 0)
    }

    /// Puts a mark on an empty square.
    pub(crate) fn place(&mut self, mark: Mark, square: Square) -> Result<(), IllegalMove> {
        if !self.shape.contains(square) {
            return Err(IllegalMove::OffBoard { square, size: self.shape.size() });
        }
        if let Some(by) = self.get(square) {
            return Err(IllegalMove::Taken { square, by });
        }
        self.rows[mark][usize::from(square.row)] |= 1 << square.column;
        Ok(())
    }

    /// The free squares, in reading order.
    pub fn empty_squares(&self) -> impl Iterator<Item = Square> {
        self.shape.squares().filter(|&square| self.get(square).is_none())
    }

    /// The winning line, end to end, that `mark` has or would have by taking `square`.
    pub fn line_through(&self, mark: Mark, square: Square) -> Option<Vec<Square>> {
        let is_in_line = |other: Square| other == square || self.get(other) == Some(mark);
        for (down, right) in DIRECTIONS {
            let mut start = square;
            while is_in_line(start.step((-down, -right))) {
                start = start.step((-down, -right));
            }
            let onwards = std::iter::successors(Some(start), |last| Some(last.step((down, right))));
            let line = onwards.take_while(|&next| is_in_line(next));
            if line.clone().count() >= self.shape.win().into() {
                return Some(line.collect());
            }
        }
        None
    }

    /// The empty squares with which `mark` would win at once.
    pub fn winning_squares(&self, mark: Mark) -> impl Iterator<Item = Square> {
        self.empty_squares().filter(move |&square| self.line_through(mark, square).is_some())
    }
}
