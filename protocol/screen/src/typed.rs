//! What a typed line means.

use unicode_normalization::UnicodeNormalization;

use ttt_protocol::{Shape, Square};

/// Why a line is not a move. Each message says what to type.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadMove {
    /// It has no numbers, or too many.
    #[error("that is not a move: type a row and a column, such as 1 2, or type help")]
    NotAMove,
    /// A row or a column is too high or negative.
    #[error("that is off the board: rows and columns go from 0 to {}", .0.size() - 1)]
    OffBoard(Shape),
    /// A single number is too high or too low.
    #[error("that is off the board: positions go from 1 to {}", .0.area())]
    NoSuchPosition(Shape),
    /// A row and a column were typed with no space.
    #[error(
        "{0}{1} is not a position: for row {0} column {1}, put a space between them, as in {0} {1}"
    )]
    RunTogether(char, char),
}

/// Removes the differences that nobody means: case, width, spacing and byte-order marks.
pub fn tidy(line: &str) -> String {
    let visible =
        line.chars().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}'));
    visible
        .nfkc()
        .collect::<String>()
        .to_lowercase()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// A word that works at any prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    /// Such as `y`.
    Yes,
    /// Such as `n`.
    No,
    /// Such as `q`.
    Quit,
    /// Such as `help`.
    Help,
}

/// The single letters are what the keys Y, N and Q give in the Cyrillic, Greek, Hebrew, Arabic,
/// Korean and Thai layouts.
pub fn keyword_in(line: &str) -> Option<Keyword> {
    let line = tidy(line);
    let is_one_of = |words: &[&str]| words.iter().any(|word| tidy(word) == line);
    if is_one_of(&["y", "yes", "н", "υ", "ט", "غ", "ㅛ", "\u{e31}"]) {
        Some(Keyword::Yes)
    } else if is_one_of(&["n", "no", "т", "ν", "מ", "ى", "ㅜ", "\u{e37}"]) {
        Some(Keyword::No)
    } else if is_one_of(&["q", "quit", "exit", "й", "ض", "ㅂ", "ๆ"]) {
        Some(Keyword::Quit)
    } else if is_one_of(&["help", "h", "?"]) {
        Some(Keyword::Help)
    } else {
        None
    }
}

/// Whether a move was given as one number, so that the answer can use the same numbering.
pub fn is_position(line: &str) -> bool {
    words(&tidy(line)).len() == 1
}

/// Reads a row and a column, or one position, as a square on the board.
pub fn parse_move(line: &str, shape: Shape) -> Result<Square, BadMove> {
    let line = tidy(line);
    let (row, column) = match words(&line)[..] {
        [position] => return parse_position(position, shape),
        [row, column]
        | ["row" | "r", row, "column" | "col" | "c", column]
        | ["column" | "col" | "c", column, "row" | "r", row] => (number(row)?, number(column)?),
        _ => return Err(BadMove::NotAMove),
    };
    let on_board = |index: usize| u8::try_from(index).ok().filter(|&index| index < shape.size());
    on_board(row)
        .zip(on_board(column))
        .map(|(row, column)| Square::new(row, column))
        .ok_or(BadMove::OffBoard(shape))
}

/// Splits at punctuation, and wherever letters meet anything else.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in line.split([' ', ',', ';', ':', '=', '(', ')', '[', ']', '、']) {
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|c: char| c.is_alphabetic() != first.is_alphabetic());
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            words.push(word);
            rest = after;
        }
    }
    words
}

fn parse_position(word: &str, shape: Shape) -> Result<Square, BadMove> {
    let position = number(word)?;
    let square = if word.starts_with('0') { None } else { shape.square(position) };
    square.ok_or(match *word.as_bytes() {
        [row, column] if row != b'-' && row.max(column) < b'0' + shape.size() => {
            BadMove::RunTogether(row.into(), column.into())
        }
        _ => BadMove::NoSuchPosition(shape),
    })
}

/// A number that is negative or huge is still a number: one that is off every board.
fn number(word: &str) -> Result<usize, BadMove> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(BadMove::NotAMove);
    }
    Ok(word.parse().unwrap_or(usize::MAX))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const CLASSIC: Shape = Shape::CLASSIC;

    #[test]
    fn every_spelling_is_the_same_square() {
        for line in [
            "1 2",
            "1,2",
            "(1, 2)",
            "[1][2]",
            "row 1 col 2",
            "6",
            "ROW 1, Column 2",
            "col 2 row 1",
            "r1c2",
            " 1\t 2 \r",
            "\u{feff}6",
            "１　２",
            "（１，２）",
            "1\u{a0}2",
        ] {
            assert_eq!(parse_move(line, CLASSIC), Ok(Square::new(1, 2)), "{line:?}");
        }
    }

    #[test]
    fn each_mistake_is_named() {
        for (line, mistake) in [
            ("12", BadMove::RunTogether('1', '2')),
            ("01", BadMove::RunTogether('0', '1')),
            ("0", BadMove::NoSuchPosition(CLASSIC)),
            ("-1", BadMove::NoSuchPosition(CLASSIC)),
            ("99", BadMove::NoSuchPosition(CLASSIC)),
            ("3 0", BadMove::OffBoard(CLASSIC)),
            ("-1 0", BadMove::OffBoard(CLASSIC)),
            ("256 99999999999999999999999", BadMove::OffBoard(CLASSIC)),
            ("row 1", BadMove::NotAMove),
            ("1.5", BadMove::NotAMove),
            ("½", BadMove::NotAMove),
            ("1 2 3", BadMove::NotAMove),
            ("b2", BadMove::NotAMove),
        ] {
            assert_eq!(parse_move(line, CLASSIC), Err(mistake), "{line:?}");
        }
    }

    #[test]
    fn on_a_large_board_two_digits_are_a_position() {
        assert_eq!(parse_move("12", Shape::new(5, None).unwrap()), Ok(Square::new(2, 1)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_refused_or_on_the_board(
            line in prop_oneof![
                any::<Vec<u8>>().prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
                "(row|col|[0-9]{1,3}|[-, ()１]|\\PC){0,6}",
            ],
            size in 3..=15u8,
        ) {
            if let Ok(square) = parse_move(&line, Shape::new(size, None).unwrap()) {
                prop_assert!(square.row < size && square.column < size);
            }
        }
    }
}
