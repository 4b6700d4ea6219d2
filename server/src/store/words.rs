//! The words that stand for our enums in the database and in exports.
//!
//! strum derives both directions from each enum, so whatever can be written can be read back.

use ttt_hub::classroom::CheckedBy;
use ttt_hub::records::{Interest, Phase};
use ttt_protocol::{Kind, Level, Mark, PartState, ProblemKind, Reason};

pub(crate) trait StoredWord: Copy + Into<&'static str> + std::str::FromStr {
    fn word(self) -> &'static str {
        self.into()
    }

    fn from_word(word: &str) -> Option<Self> {
        word.parse().ok()
    }
}

impl StoredWord for Mark {}
impl StoredWord for Reason {}
impl StoredWord for Phase {}
impl StoredWord for Level {}
impl StoredWord for Interest {}
impl StoredWord for PartState {}
impl StoredWord for ProblemKind {}
impl StoredWord for CheckedBy {}

/// The AI is stored as its level.
impl StoredWord for Kind {
    fn word(self) -> &'static str {
        match self {
            Kind::Ai(level) => level.into(),
            Kind::Terminal | Kind::Browser | Kind::Program => self.into(),
        }
    }

    fn from_word(word: &str) -> Option<Kind> {
        match word.parse() {
            Ok(level) => Some(Kind::Ai(level)),
            Err(_) => word.parse().ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use strum::IntoEnumIterator;
    use ttt_hub::TournamentId;
    use ttt_hub::records::{Format, TournamentRecord};
    use ttt_protocol::Shape;

    use super::*;
    use crate::store::Store;

    /// Their words, each of which must lead back to its value.
    fn words<T: StoredWord + PartialEq>(values: impl IntoIterator<Item = T>) -> String {
        let mut words = Vec::new();
        for value in values {
            assert!(T::from_word(value.word()) == Some(value));
            words.push(value.word());
        }
        words.join(" ")
    }

    /// Stored data holds these words, so a variant that is renamed must keep its own.
    #[test]
    fn every_value_keeps_its_word() {
        assert_eq!(words(Mark::BOTH), "X O");
        assert_eq!(words(Reason::iter()), "line full resigned time absent forfeit");
        assert_eq!(words(Phase::iter()), "open running closing finished");
        assert_eq!(words(Interest::iter()), "following excused elsewhere");
        assert_eq!(words(PartState::iter()), "not-written failed partly done");
        assert_eq!(words(ProblemKind::iter()), "not-written mistake does-not-compile no-check");
        assert_eq!(words(CheckedBy::iter()), "client server");
        assert_eq!(words(Kind::iter()), "terminal browser program random");
        assert_eq!(words(Level::iter().map(Kind::Ai)), "random tactical perfect");
    }

    #[test]
    fn every_format_is_read_back() {
        for format in Format::iter() {
            let store = Store::in_memory();
            let record = TournamentRecord {
                id: TournamentId(1),
                word: "cup".parse().unwrap(),
                format,
                shape: Shape::CLASSIC,
                move_time: Some(Duration::from_secs(1)),
                phase: Phase::Open,
                draw: Vec::new(),
            };
            store.write_tournament(&record).unwrap();
            assert_eq!(store.tournaments().unwrap(), [record]);
        }
    }
}
