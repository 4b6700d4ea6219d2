//! What a person types into `moveHuman`. The lab leaves open how the numbers are read, and how the
//! program asks again.

use ttt_protocol::Square;

/// What stands between the row and the column.
#[derive(Clone, Copy)]
pub(super) struct Separator(&'static str);

impl Separator {
    pub(super) const ALL: [Separator; 4] =
        [Separator("\n"), Separator(" "), Separator(","), Separator(", ")];

    pub(super) fn lines(self, row: i32, column: i32) -> Vec<String> {
        format!("{row}{}{column}", self.0).lines().map(str::to_owned).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Mistake {
    Row(i32),
    Column(i32),
    Taken(Square),
}

/// One way in which a program asks again.
#[derive(Clone, Copy)]
pub(super) struct Retry {
    after_bad_row: AfterBadRow,
    /// Otherwise it asks for both numbers again.
    keeps_row_after_bad_column: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum AfterBadRow {
    /// It reads the column too, and then asks for both again.
    AsksForBoth,
    /// It refuses the row before it asks for the column.
    RefusesAtOnce,
    /// It reads the column too, and then asks for only the row again.
    KeepsColumn,
}

impl Retry {
    /// The most usual way comes first.
    pub(super) fn all() -> Vec<Retry> {
        let mut all = Vec::new();
        for after_bad_row in
            [AfterBadRow::AsksForBoth, AfterBadRow::RefusesAtOnce, AfterBadRow::KeepsColumn]
        {
            for keeps_row_after_bad_column in [false, true] {
                all.push(Retry { after_bad_row, keeps_row_after_bad_column });
            }
        }
        all
    }

    /// The lines for making these mistakes and then reaching `target`. Once the program has kept one
    /// number, only mistakes in the other can be made, and the rest are left out.
    pub(super) fn lines(
        self,
        separator: Separator,
        mistakes: &[Mistake],
        target: Square,
    ) -> Vec<String> {
        let (row, column) = (i32::from(target.row), i32::from(target.column));
        let mut lines = Vec::new();
        let mut has_row = false;
        let mut has_column = false;
        for &mistake in mistakes {
            match mistake {
                Mistake::Row(bad) if has_column => lines.push(bad.to_string()),
                Mistake::Column(bad) if has_row => lines.push(bad.to_string()),
                _ if has_row || has_column => {}
                Mistake::Taken(at) => {
                    lines.extend(separator.lines(at.row.into(), at.column.into()))
                }
                Mistake::Row(bad) => match self.after_bad_row {
                    AfterBadRow::AsksForBoth => lines.extend(separator.lines(bad, 0)),
                    AfterBadRow::RefusesAtOnce => lines.push(bad.to_string()),
                    AfterBadRow::KeepsColumn => {
                        lines.extend(separator.lines(bad, column));
                        has_column = true;
                    }
                },
                Mistake::Column(bad) => {
                    has_row = self.keeps_row_after_bad_column;
                    lines.extend(separator.lines(if has_row { row } else { 0 }, bad));
                }
            }
        }
        if has_row {
            lines.push(column.to_string());
        } else if has_column {
            lines.push(row.to_string());
        } else {
            lines.extend(separator.lines(row, column));
        }
        lines
    }
}
