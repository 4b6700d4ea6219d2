//! Values that must never reach a log or a trace.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// Short enough that a join always fits in a frame.
const MAX_PASSWORD_CHARS: usize = 100;

/// Proof of a player's identity: sixteen bytes that nobody else can guess.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key(pub [u8; 16]);

/// A server's password, trimmed and in NFC so that every keyboard types the same one.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Password(String);

/// The password is empty, or too long.
#[derive(Debug, thiserror::Error)]
#[error("a password must be 1 to {MAX_PASSWORD_CHARS} characters long")]
#[non_exhaustive]
pub struct BadPassword;

impl Password {
    /// The password in UTF-8.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl FromStr for Password {
    type Err = BadPassword;

    fn from_str(text: &str) -> Result<Password, BadPassword> {
        let text: String = text.trim().nfc().collect();
        let fits = (1..=MAX_PASSWORD_CHARS).contains(&text.chars().count());
        fits.then_some(Password(text)).ok_or(BadPassword)
    }
}

impl TryFrom<String> for Password {
    type Error = BadPassword;

    fn try_from(text: String) -> Result<Password, BadPassword> {
        text.parse()
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("<hidden>")
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("<hidden>")
    }
}
