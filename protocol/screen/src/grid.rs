//! A board as lines of text.

use ttt_protocol::{Shape, Square};

/// A labelled grid. Its measures are in characters.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The squares along a side.
    pub size: u8,
    /// The width of a square, without its lines.
    pub cell_width: u16,
    /// The height of a square, without its lines.
    pub cell_height: u16,
    /// Whether there are lines between the squares.
    pub ruled: bool,
    /// Whether the lines are drawn with `+`, `-` and `|`.
    pub ascii: bool,
}

impl Grid {
    /// The grid that plain mode prints.
    pub fn small(shape: Shape, ascii: bool) -> Grid {
        Grid { size: shape.size(), cell_width: 3, cell_height: 1, ruled: true, ascii }
    }

    /// The width of the row labels, with the space after them.
    fn margin(self) -> u16 {
        if self.size > 10 { 3 } else { 2 }
    }

    /// The width and height of the whole, with its labels.
    pub fn extent(self) -> (u16, u16) {
        let (x, y) = self.offset(Square::new(self.size - 1, self.size - 1));
        (x + self.cell_width + 1, y + self.cell_height + 1)
    }

    /// Where a square's top left character is.
    pub fn offset(self, square: Square) -> (u16, u16) {
        let line = u16::from(self.ruled);
        let x = self.margin() + 1 + u16::from(square.column) * (self.cell_width + line);
        (x, 2 + u16::from(square.row) * (self.cell_height + line))
    }

    /// Every line of the grid. `cell` fills one line of a square, at its full width.
    pub fn lines(self, cell: impl Fn(Square) -> String) -> Vec<String> {
        let margin = usize::from(self.margin());
        let width = usize::from(self.cell_width);
        let (across, down) = if self.ascii { ("-", "|") } else { ("─", "│") };
        let between = |line| if self.ruled { line } else { "" };
        let join = |line, part: &dyn Fn(u8) -> String| {
            (0..self.size).map(part).collect::<Vec<_>>().join(between(line))
        };
        let rule = |corners| {
            let [left, middle, right] = if self.ascii { ["+"; 3] } else { corners };
            format!("{:margin$}{left}{}{right}", "", join(middle, &|_| across.repeat(width)))
        };
        let labels = join(" ", &|column| format!("{column:^width$}"));
        let mut lines =
            vec![format!("{:margin$} {}", "", labels.trim_end()), rule(["┌", "┬", "┐"])];
        for row in 0..self.size {
            if row > 0 && self.ruled {
                lines.push(rule(["├", "┼", "┤"]));
            }
            let cells = join(down, &|column| cell(Square::new(row, column)));
            for line in 0..self.cell_height {
                let label =
                    if line == self.cell_height / 2 { format!("{row} ") } else { String::new() };
                lines.push(format!("{label:>margin$}{down}{cells}{down}"));
            }
        }
        lines.push(rule(["└", "┴", "┘"]));
        lines
    }
}
