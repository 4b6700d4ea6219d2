//! Free text that is safe to print.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One line of text. Whatever could command a terminal has been replaced with U+FFFD.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Text(String);

/// Control characters, line separators and direction overrides.
pub(crate) fn disturbs_layout(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl Text {
    /// The text as it is shown.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        text.as_str().into()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text(text.replace(disturbs_layout, "\u{fffd}"))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
