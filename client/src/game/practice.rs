//! The practice board: gray squares that turn red, and clear when three make a line.

use std::collections::BTreeSet;

use ttt_protocol::{Shape, Square};

#[derive(Default)]
pub(crate) struct Practice {
    red: BTreeSet<Square>,
}

impl Practice {
    pub(crate) fn is_red(&self, square: Square) -> bool {
        self.red.contains(&square)
    }

    pub(crate) fn toggle(&mut self, square: Square) {
        if !self.red.remove(&square) {
            self.red.insert(square);
        }
    }

    /// Announces each full line. If there is one, every square turns gray.
    pub(crate) fn clear_lines(&mut self) -> Vec<&'static str> {
        let full = Shape::CLASSIC
            .lines()
            .map(Vec::from_iter)
            .filter(|line| line.iter().all(|&at| self.is_red(at)));
        let announce = |line: Vec<Square>| match (
            line[0].row == line[1].row,
            line[0].column == line[1].column,
        ) {
            (true, _) => "Three red in a row!",
            (_, true) => "Three red in a column!",
            _ => "Three red in a diagonal!",
        };
        let announcements: Vec<_> = full.map(announce).collect();
        if !announcements.is_empty() {
            self.red.clear();
        }
        announcements
    }
}
