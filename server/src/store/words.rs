//! The words that stand for our enums in the database and in exports. They never change.

use ttt_protocol::{Kind, Level, Mark, Reason};

use crate::journal::Phase;

pub(crate) trait StoredWord: Copy + PartialEq + 'static {
    const WORDS: &[(Self, &str)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(value, _)| *value == self).expect("every value has a word").1
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(_, known)| *known == word).map(|(value, _)| *value)
    }
}

impl StoredWord for Mark {
    const WORDS: &[(Self, &str)] = &[(Mark::X, "X"), (Mark::O, "O")];
}

impl StoredWord for Reason {
    const WORDS: &[(Self, &str)] = &[
        (Reason::Line, "line"),
        (Reason::Full, "full"),
        (Reason::Resigned, "resigned"),
        (Reason::Time, "time"),
        (Reason::Absent, "absent"),
        (Reason::Forfeit, "forfeit"),
    ];
}

impl StoredWord for Kind {
    const WORDS: &[(Self, &str)] = &[
        (Kind::Terminal, "terminal"),
        (Kind::Browser, "browser"),
        (Kind::Program, "program"),
        (Kind::Ai(Level::Random), "random"),
        (Kind::Ai(Level::Tactical), "tactical"),
        (Kind::Ai(Level::Perfect), "perfect"),
    ];
}

impl StoredWord for Phase {
    const WORDS: &[(Self, &str)] = &[
        (Phase::Open, "open"),
        (Phase::Running, "running"),
        (Phase::Closing, "closing"),
        (Phase::Finished, "finished"),
    ];
}
