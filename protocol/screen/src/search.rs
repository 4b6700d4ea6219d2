//! How a typed name is compared with the names in the room.

use ttt_protocol::Name;
use unicode_normalization::UnicodeNormalization;

/// The same for all texts that differ only in case and accents. The lobby's list is in this order.
pub fn search_key(text: &str) -> String {
    let folded = Name::folded_part(text);
    if folded.is_ascii() {
        return folded;
    }
    let mut key = String::new();
    for letter in folded.nfd() {
        match letter {
            // In other scripts a combining mark is a vowel or a sound, so only these are dropped.
            '\u{300}'..='\u{36f}' => {}
            // Unicode does not take these apart.
            'ø' => key.push('o'),
            'ł' => key.push('l'),
            'đ' => key.push('d'),
            'æ' => key.push_str("ae"),
            'œ' => key.push_str("oe"),
            '’' => key.push('\''),
            _ => key.push(letter),
        }
    }
    key
}

/// Whether what was typed is this name's first word, or all of it in another spelling.
pub fn is_called(name: &Name, typed: &Name) -> bool {
    let (name, typed) = (search_key(name.as_str()), search_key(typed.as_str()));
    name.strip_prefix(&typed).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}
