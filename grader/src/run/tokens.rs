//! Splits source text into its words and signs, without comments and quoted text.

use super::language::Language;

/// In Python this token stands before each line that is not indented.
pub(super) const LEFT_MARGIN: &str = "\n";

pub(crate) fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The tokens, and the byte at which each one starts.
pub(super) fn tokens(whole: &str, language: Language) -> (Vec<String>, Vec<usize>) {
    let mut text = whole;
    let mut starts = Vec::new();
    let is_java = language == Language::Java;
    let mut tokens = Vec::new();
    let mut is_at_margin = true;
    while let Some(first) = text.chars().next() {
        let length = if text.starts_with(if is_java { "//" } else { "#" }) {
            text.find(['\n', '\r']).unwrap_or(text.len())
        } else if is_java && text.starts_with("/*") {
            text[2..].find("*/").map_or(text.len(), |end| end + 4)
        } else if text.starts_with("\"\"\"") || (!is_java && text.starts_with("'''")) {
            text[3..].find(&text[..3]).map_or(text.len(), |end| end + 6)
        } else if first == '"' || first == '\'' {
            length_of_quoted(text, first)
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            if is_at_margin && !is_java {
                tokens.push(LEFT_MARGIN.to_owned());
            }
            let length =
                text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()).max(first.len_utf8());
            tokens.push(text[..length].to_owned());
            starts.resize(tokens.len(), whole.len() - text.len());
            length
        };
        is_at_margin = first == '\n' || first == '\r';
        text = &text[length..];
    }
    (tokens, starts)
}

fn length_of_quoted(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if letter == '\n' {
            return at;
        } else if letter == quote {
            return at + 1;
        }
    }
    text.len()
}

/// `tokens` follow an opening bracket. Returns the items that its commas separate, and what
/// follows its closing bracket.
pub(super) fn split_list(tokens: &[String]) -> (Vec<Vec<&str>>, &[String]) {
    /// No heading is longer, and without a limit an unclosed bracket would be slow.
    const MAX_TOKENS: usize = 200;
    let mut items = vec![Vec::new()];
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().take(MAX_TOKENS) {
        match token.as_str() {
            ")" if depth == 0 => {
                items.retain(|item| !item.is_empty());
                return (items, &tokens[at + 1..]);
            }
            "," if depth == 0 => {
                items.push(Vec::new());
                continue;
            }
            LEFT_MARGIN => continue,
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if let Some(item) = items.last_mut() {
            item.push(token.as_str());
        }
    }
    (Vec::new(), &[])
}

/// The words in a name or a path. Those of `old_TicTacToe2.java` are old, tic, tac, toe and java.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut last = ' ';
    for letter in name.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && last.is_lowercase()) {
            words.push(std::mem::take(&mut word));
        }
        if letter.is_alphabetic() {
            word.extend(letter.to_lowercase());
        }
        last = letter;
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}
