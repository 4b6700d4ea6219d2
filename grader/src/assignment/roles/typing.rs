//! What a person types for a row and a column. A handout leaves open how the two numbers are read,
//! and how the program asks again.

/// What may stand between the two numbers. The most usual comes first.
pub(super) const SEPARATORS: [&str; 4] = ["\n", " ", ",", ", "];

pub(super) fn lines_for(separator: &str, [row, column]: [i64; 2]) -> Vec<String> {
    format!("{row}{separator}{column}").lines().map(str::to_owned).collect()
}

/// The numbers are as they are typed. "Row" means the one that is typed first.
#[derive(Clone, Copy)]
pub(super) enum Mistake {
    Row(i64),
    Column(i64),
    Taken([i64; 2]),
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
        separator: &str,
        mistakes: &[Mistake],
        target: [i64; 2],
    ) -> Vec<String> {
        let [row, column] = target;
        // 1 is on the board in every numbering.
        let good = 1;
        let mut lines = Vec::new();
        let mut has_row = false;
        let mut has_column = false;
        for &mistake in mistakes {
            match mistake {
                Mistake::Row(bad) if has_column => lines.push(bad.to_string()),
                Mistake::Column(bad) if has_row => lines.push(bad.to_string()),
                _ if has_row || has_column => {}
                Mistake::Taken(at) => lines.extend(lines_for(separator, at)),
                Mistake::Row(bad) => match self.after_bad_row {
                    AfterBadRow::AsksForBoth => lines.extend(lines_for(separator, [bad, good])),
                    AfterBadRow::RefusesAtOnce => lines.push(bad.to_string()),
                    AfterBadRow::KeepsColumn => {
                        lines.extend(lines_for(separator, [bad, column]));
                        has_column = true;
                    }
                },
                Mistake::Column(bad) => {
                    has_row = self.keeps_row_after_bad_column;
                    lines.extend(lines_for(separator, [if has_row { row } else { good }, bad]));
                }
            }
        }
        if has_row {
            lines.push(column.to_string());
        } else if has_column {
            lines.push(row.to_string());
        } else {
            lines.extend(lines_for(separator, target));
        }
        lines
    }
}
