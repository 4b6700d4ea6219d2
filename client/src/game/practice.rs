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
        let mut announcements = Vec::new();
        for line in Shape::CLASSIC.lines() {
            let line: Vec<Square> = line.collect();
            if !line.iter().all(|&square| self.is_red(square)) {
                continue;
            }
            announcements.push(if line[0].row == line[1].row {
                "Three red in a row!"
            } else if line[0].column == line[1].column {
                "Three red in a column!"
            } else {
                "Three red in a diagonal!"
            });
        }
        if !announcements.is_empty() {
            self.red.clear();
        }
        announcements
    }
}
