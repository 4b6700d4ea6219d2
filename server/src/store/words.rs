//! The words that stand for our enums in the database and in exports. They never change.

use ttt_protocol::{Kind, Level, Mark, Reason};

use crate::journal::Phase;

/// `word` is a `match`, so a new variant does not compile until it has a word.
pub(crate) trait StoredWord: Copy + 'static {
    const ALL: &[Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.word() == word)
    }
}

impl StoredWord for Mark {
    const ALL: &[Self] = &Mark::BOTH;

    fn word(self) -> &'static str {
        match self {
            Mark::X => "X",
            Mark::O => "O",
        }
    }
}

impl StoredWord for Reason {
    const ALL: &[Self] =
        &[Self::Line, Self::Full, Self::Resigned, Self::Time, Self::Absent, Self::Forfeit];

    fn word(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Full => "full",
            Self::Resigned => "resigned",
            Self::Time => "time",
            Self::Absent => "absent",
            Self::Forfeit => "forfeit",
        }
    }
}

impl StoredWord for Kind {
    const ALL: &[Self] = &[
        Self::Terminal,
        Self::Browser,
        Self::Program,
        Self::Ai(Level::Random),
        Self::Ai(Level::Tactical),
        Self::Ai(Level::Perfect),
    ];

    fn word(self) -> &'static str {
        match self {
            Self::Terminal => "terminal",
            Self::Browser => "browser",
            Self::Program => "program",
            Self::Ai(Level::Random) => "random",
            Self::Ai(Level::Tactical) => "tactical",
            Self::Ai(Level::Perfect) => "perfect",
        }
    }
}

impl StoredWord for Phase {
    const ALL: &[Self] = &[Self::Open, Self::Running, Self::Closing, Self::Finished];

    fn word(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Running => "running",
            Self::Closing => "closing",
            Self::Finished => "finished",
        }
    }
}
