//! The forms in which names and logins are compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower case, with no accents.
fn plain(text: &str) -> String {
    let letters: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let mut letters = letters.to_lowercase();
    // Unicode does not split these letters into a plain one and an accent.
    let special = [
        ("ß", "ss"),
        ("æ", "ae"),
        ("œ", "oe"),
        ("ø", "o"),
        ("ł", "l"),
        ("đ", "d"),
        ("ı", "i"),
        ("ς", "σ"),
    ];
    if !letters.is_ascii() {
        for (letter, typed) in special {
            letters = letters.replace(letter, typed);
        }
    }
    letters
}

/// The same for all texts that differ only in case, accents, spaces and signs.
pub fn name_key(text: &str) -> String {
    plain(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// An e-mail address counts up to its `@`.
pub fn login_key(text: &str) -> String {
    plain(text.split('@').next().unwrap_or_default().trim())
}
