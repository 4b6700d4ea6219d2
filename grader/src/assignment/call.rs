//! A function's heading as an assignment's file gives it, such as `hasWon(board, mark)`.

use serde_json::Value;

#[derive(Clone)]
pub(super) struct Call {
    pub name: String,
    /// Whether it is written `board.name(…)`.
    pub is_method: bool,
    pub words: Vec<Word>,
}

/// What one argument is.
#[derive(Clone, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(super) enum Word {
    Board,
    Mark,
    Row,
    Column,
    Position,
    /// A row and a column, as a pair.
    Square,
    /// In Java, a `Scanner` on the keyboard.
    Scanner,
    #[strum(disabled)]
    Constant(Value),
}

impl Call {
    /// A heading may be copied with its types, as in `static boolean isFull(char[][] board)`.
    pub(super) fn parse(text: &str) -> Result<Call, String> {
        let not_a_call = || {
            format!(
                "{text:?} is not a call; write one such as hasWon(board, mark) or board.at(row, column)"
            )
        };
        let heading = text.trim().trim_end_matches([';', ':']);
        let (start, list) = match heading.split_once('(') {
            Some((start, rest)) => (start, rest.strip_suffix(')').ok_or_else(not_a_call)?),
            None => (heading, ""),
        };
        let whole_name = last_word(start);
        let name = whole_name.strip_prefix("board.").unwrap_or(whole_name);
        if name.contains('.') {
            return Err(format!(
                "only board. may stand before a function's name, unlike in {text:?}"
            ));
        }
        if !is_a_name(name) {
            return Err(not_a_call());
        }
        let mut words = Vec::new();
        if !list.trim().is_empty() {
            for item in list.split(',') {
                let word = Word::parse(item.trim())?;
                if words.contains(&word) && !matches!(word, Word::Constant(_)) {
                    return Err(format!("the call has {word} twice; give each word once"));
                }
                words.push(word);
            }
        }
        Ok(Call { name: name.to_owned(), is_method: name != whole_name, words })
    }

    pub(super) fn has(&self, word: Word) -> bool {
        self.words.contains(&word)
    }

    pub(super) fn has_board(&self) -> bool {
        self.is_method || self.has(Word::Board)
    }

    pub(super) fn has_pair(&self) -> bool {
        self.has(Word::Square) || self.has(Word::Row) || self.has(Word::Column)
    }

    pub(super) fn has_square(&self) -> bool {
        self.has_pair() || self.has(Word::Position)
    }

    /// Whether it gives a square in just one of the three ways.
    pub(super) fn has_one_whole_square(&self) -> bool {
        let ways = [Word::Row, Word::Position, Word::Square];
        let count = ways.into_iter().filter(|word| self.words.contains(word)).count();
        count == 1 && self.has(Word::Row) == self.has(Word::Column)
    }

    pub(super) fn position_of(&self, word: Word) -> Option<usize> {
        self.words.iter().position(|own| *own == word)
    }
}

impl Word {
    fn parse(text: &str) -> Result<Word, String> {
        let first = text.split_whitespace().next().unwrap_or_default();
        if first != text && first.starts_with(char::is_lowercase) && first.parse::<Word>().is_ok() {
            return Err(format!("a comma is missing in {text:?}"));
        }
        if let Ok(word) = last_word(text).parse() {
            return Ok(word);
        }
        let as_json = match text {
            "True" | "False" => text.to_lowercase(),
            _ => text.replace('\'', "\""),
        };
        match serde_json::from_str(&as_json) {
            Ok(constant @ (Value::Number(_) | Value::String(_) | Value::Bool(_))) => {
                Ok(Word::Constant(constant))
            }
            _ => Err(format!(
                "{text:?} is not a word that ttt knows; use board, mark, row, column, position, \
                 square or scanner, or a constant such as 3"
            )),
        }
    }

    pub(super) fn text(&self) -> String {
        match self {
            Word::Constant(value) => value.to_string(),
            word => word.to_string(),
        }
    }
}

fn last_word(text: &str) -> &str {
    text.split_whitespace().last().unwrap_or_default()
}

pub(super) fn is_a_name(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || letter == '_';
    !text.is_empty() && text.chars().all(is_allowed) && !text.starts_with(char::is_numeric)
}
