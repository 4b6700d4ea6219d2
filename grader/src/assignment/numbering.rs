//! How a square is told in numbers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::value::as_number;
use crate::run::call::tuple;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Squares {
    /// A row and a column.
    #[default]
    Pair,
    /// One number, in reading order.
    Position,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Numbering {
    pub squares: Squares,
    /// The number of the first row, column and position.
    pub first: i64,
    /// No course asks for this, but a student's function may work so.
    pub is_column_first: bool,
}

/// A square, or a place off the board. Both numbers count from 0.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub row: i64,
    pub column: i64,
}

impl Spot {
    pub(super) fn of(index: usize) -> Spot {
        Spot { row: index as i64 / 3, column: index as i64 % 3 }
    }
}

impl Numbering {
    /// This numbering, and then each that a student may have taken for it.
    pub(super) fn with_its_mistakes(self) -> Vec<Numbering> {
        let other_first = Numbering { first: 1 - self.first, ..self };
        let mut all = vec![self, other_first];
        if self.squares == Squares::Pair {
            all.push(Numbering { is_column_first: true, ..self });
            all.push(Numbering { is_column_first: true, ..other_first });
        }
        all
    }

    pub(super) fn pair(self, spot: Spot) -> [i64; 2] {
        let (row, column) = (spot.row + self.first, spot.column + self.first);
        if self.is_column_first { [column, row] } else { [row, column] }
    }

    pub(super) fn position(self, spot: Spot) -> i64 {
        3 * spot.row + spot.column + self.first
    }

    pub(super) fn write(self, index: usize) -> Value {
        match self.squares {
            Squares::Pair => tuple(self.pair(Spot::of(index)).map(Value::from).to_vec()),
            Squares::Position => self.position(Spot::of(index)).into(),
        }
    }

    /// The square that a function means by this value, if it is one.
    pub(super) fn read(self, value: &Value) -> Option<usize> {
        let is =
            |value: &Value, number: i64| !value.is_f64() && as_number(value) == Some(number as f64);
        (0..9).find(|&index| match (self.squares, value.as_array().map(Vec::as_slice)) {
            (Squares::Pair, Some([first, second])) => {
                let pair = self.pair(Spot::of(index));
                is(first, pair[0]) && is(second, pair[1])
            }
            (Squares::Position, _) => *value == self.position(Spot::of(index)),
            _ => false,
        })
    }

    /// Such as `row 0 column 2`, or `square 3`.
    pub(super) fn name(self, index: usize) -> String {
        let spot = Spot::of(index);
        match self.squares {
            Squares::Pair => {
                format!("row {} column {}", spot.row + self.first, spot.column + self.first)
            }
            Squares::Position => format!("square {}", self.position(spot)),
        }
    }
}
