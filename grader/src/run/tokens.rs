//! Splits source text into its words, signs and quoted texts, without its comments.

/// This token stands before each line that is not indented, in a language where that matters.
pub(super) const LEFT_MARGIN: &str = "\n";

/// What must be known of a language to split its text.
pub(crate) struct Syntax {
    /// It starts a comment that ends with its line.
    pub comment: &'static str,
    /// The start and the end of each kind of comment or text that may span lines.
    pub blocks: &'static [(&'static str, &'static str)],
    pub has_margin: bool,
}

pub(crate) fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The tokens, and the byte at which each one starts.
pub(super) fn tokens(whole: &str, syntax: &Syntax) -> (Vec<String>, Vec<usize>) {
    let mut text = whole;
    let mut starts = Vec::new();
    let mut tokens = Vec::new();
    let mut is_at_margin = true;
    while let Some(first) = text.chars().next() {
        let block = syntax.blocks.iter().find(|(start, _)| text.starts_with(start));
        let length = if text.starts_with(syntax.comment) {
            text.find(['\n', '\r']).unwrap_or(text.len())
        } else if let Some((start, end)) = block {
            text[start.len()..].find(end).map_or(text.len(), |at| start.len() + at + end.len())
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            if is_at_margin && syntax.has_margin {
                tokens.push(LEFT_MARGIN.to_owned());
            }
            let length = length_of_token(text, first);
            tokens.push(text[..length].to_owned());
            starts.resize(tokens.len(), whole.len() - text.len());
            length
        };
        is_at_margin = first == '\n' || first == '\r';
        text = &text[length..];
    }
    (tokens, starts)
}

fn length_of_token(text: &str, first: char) -> usize {
    if first == '"' || first == '\'' {
        length_of_quoted(text, first)
    } else if is_in_word(first) {
        text.find(|letter| !is_in_word(letter)).unwrap_or(text.len())
    } else {
        first.len_utf8()
    }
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

/// The position of the bracket that closes the one at `opening`.
pub(super) fn closing_bracket(tokens: &[String], opening: usize) -> Option<usize> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().skip(opening) {
        match token.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 1 => return Some(at),
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    None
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
