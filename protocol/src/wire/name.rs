//! The names of players and the words of rooms.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use super::{level::Level, text::disturbs_layout};

const MAX_CHARS: usize = 32;

/// 1 to 32 printable characters, trimmed and in NFC. Compare names by [`Name::folded`].
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(Arc<str>);

/// Why a text is no name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadName {
    /// Nothing of it can be seen.
    #[error("a name needs at least one visible character")]
    Empty,
    /// It has more than 32 characters.
    #[error("a name can have at most {MAX_CHARS} characters")]
    TooLong,
    /// It has a character that could upset a screen.
    #[error("a name cannot contain control or direction-override characters")]
    Control,
}

impl Name {
    /// Such as `AI (random)`.
    pub fn of_ai(level: Level) -> Name {
        Name(format!("AI ({level})").into())
    }

    /// The name as it is shown.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same for all names that differ only in case, width or invisible characters.
    pub fn folded(&self) -> String {
        if self.0.is_ascii() {
            return self.0.to_ascii_lowercase();
        }
        let plain: String = self.0.chars().filter(|&c| !is_invisible(c)).nfkc().collect();
        // Going through upper case also folds ß to ss, and both sigmas to one.
        plain.trim().to_lowercase().to_uppercase().to_lowercase().nfkc().collect()
    }

    /// Part of a name, folded. What is no name, such as nothing at all, is part of every name.
    pub fn folded_part(text: &str) -> String {
        text.parse::<Name>().map(|name| name.folded()).unwrap_or_default()
    }

    /// Whether this could pass for the server's AI, or for a student's recorded one.
    pub fn is_reserved(&self) -> bool {
        let name: String = self.folded().chars().filter(|c| !c.is_whitespace()).collect();
        // The ending is checked too, because many letters look like A and I.
        let levels = [Level::Random, Level::Tactical, Level::Perfect];
        let is_a_students = name.replace(['’', '‘', 'ʼ', '`', '′'], "'").ends_with("'sai");
        is_a_students
            || name.starts_with("ai(")
            || levels.iter().any(|level| name.ends_with(&format!("({level})")))
    }

    /// This name with a number on the end, shortened if need be.
    pub fn numbered(&self, number: u64) -> Name {
        let digits = number.to_string();
        let stem: String = self.0.chars().take(MAX_CHARS - digits.len()).collect();
        Name((stem + &digits).into())
    }
}

/// Unicode's default-ignorable code points, and the blank Braille pattern.
fn is_invisible(c: char) -> bool {
    matches!(u32::from(c),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f
        | 0x200b..=0x200f | 0x2060..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
        | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}

impl FromStr for Name {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Name, BadName> {
        let text = text.trim();
        let text: Cow<str> = if text.is_ascii() { text.into() } else { text.nfc().collect() };
        if text.contains(disturbs_layout) {
            Err(BadName::Control)
        } else if text.chars().count() > MAX_CHARS {
            Err(BadName::TooLong)
        } else if text.chars().all(|c| is_invisible(c) || c.is_whitespace()) {
            Err(BadName::Empty)
        } else {
            Ok(Name(text.into()))
        }
    }
}

impl TryFrom<String> for Name {
    type Error = BadName;

    fn try_from(text: String) -> Result<Name, BadName> {
        text.parse()
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Name {
        text.parse().unwrap()
    }

    #[test]
    fn names_are_trimmed_and_composed_before_they_are_measured() {
        assert_eq!(name("  Zoe\u{308}\t").as_str(), "Zoë");
        assert_eq!(name(&"e\u{301}".repeat(32)).as_str(), "é".repeat(32));
        assert_eq!("x".repeat(33).parse::<Name>(), Err(BadName::TooLong));
    }

    #[test]
    fn blank_and_disruptive_names_are_refused() {
        for text in ["", "  ", "\u{200b} \u{3164}"] {
            assert_eq!(text.parse::<Name>(), Err(BadName::Empty), "{text:?}");
        }
        for text in ["a\nb", "\x1b[2J", "a\u{9b}b", "a\u{202e}b", "a\u{2066}b", "a\u{2028}b"] {
            assert_eq!(text.parse::<Name>(), Err(BadName::Control), "{text:?}");
        }
    }

    #[test]
    fn case_width_and_invisible_characters_make_no_difference() {
        for text in ["STRASSE", "Straße", "STRAẞE", "ｓｔｒａｓｓｅ", "stras\u{200d}se \u{feff}"]
        {
            assert_eq!(name(text).folded(), "strasse", "{text:?}");
        }
        assert_ne!(name("zoe").folded(), name("zoë").folded());
    }

    #[test]
    fn nobody_can_pass_for_the_ai() {
        assert!(
            [
                "AI (random)",
                "AI  (random)",
                "AI(x)",
                "A I (x)",
                "Al (perfect)",
                "ai (x",
                "Ada's AI",
                "ada’s  ai",
                "ＡＩ\u{a0}（me）"
            ]
            .map(name)
            .iter()
            .all(Name::is_reserved)
        );
        assert!(!name("Aida").is_reserved());
    }

    #[test]
    fn a_numbered_name_still_fits() {
        assert_eq!(name(&"é".repeat(32)).numbered(12), name(&("é".repeat(30) + "12")));
    }
}
