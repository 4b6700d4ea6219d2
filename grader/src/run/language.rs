//! The languages that students write in.

use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum Language {
    Java,
    Python,
}

impl Language {
    pub fn of(file: &Path) -> Option<Language> {
        match file.extension()?.to_ascii_lowercase().to_str()? {
            "java" => Some(Language::Java),
            "py" | "ipynb" => Some(Language::Python),
            _ => None,
        }
    }

    pub(crate) fn endings(self) -> &'static str {
        match self {
            Language::Java => ".java",
            Language::Python => ".py or .ipynb",
        }
    }
}
