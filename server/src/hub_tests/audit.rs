//! The real store, with a witness that holds the hub to its promises.

use std::collections::{BTreeMap, HashSet};

use ttt_protocol::{Mark, Snapshot, Square};

use crate::journal::Journal;
use crate::store::{Store, StoreError};
use ttt_hub::Date;
use ttt_hub::KeyHash;
use ttt_hub::MatchId;
use ttt_hub::Record;
use ttt_hub::Saved;
use ttt_hub::records::MatchRecord;
use ttt_hub::records::Past;

pub(super) struct Audit {
    pub store: Store,
    /// Every move that any client has sent.
    pub sent: HashSet<(KeyHash, MatchId, u8, Square)>,
    /// Every match, as committed.
    pub matches: BTreeMap<MatchId, MatchRecord>,
    /// Breaks the store on purpose, to show that the checks can fail.
    pub forgets_moves: bool,
    uncommitted: BTreeMap<MatchId, MatchRecord>,
    live: BTreeMap<MatchId, Vec<KeyHash>>,
}

impl Audit {
    pub(super) fn new() -> Audit {
        Audit {
            store: Store::in_memory(),
            sent: HashSet::new(),
            matches: BTreeMap::new(),
            forgets_moves: false,
            uncommitted: BTreeMap::new(),
            live: BTreeMap::new(),
        }
    }

    pub(super) fn crash(&mut self) -> Saved {
        self.store.crash();
        self.uncommitted.clear();
        let saved = self.store.saved().unwrap();
        let live: Vec<_> =
            self.matches.values().filter(|record| record.ending.is_none()).cloned().collect();
        let restored: Vec<_> =
            saved.matches.iter().filter(|it| it.ending.is_none()).cloned().collect();
        assert_eq!(restored, live, "a restart lost something");
        saved
    }

    pub(super) fn check_shown(&self, viewer: KeyHash, snapshot: &Snapshot) {
        let record = &self.matches[&MatchId(snapshot.id)];
        assert!(
            record.game.moves().starts_with(snapshot.game.moves()),
            "a move was shown uncommitted"
        );
        assert!(
            snapshot.ending.is_none() || snapshot.ending == record.ending,
            "a result was shown uncommitted"
        );
        assert_eq!(snapshot.you, record.side_of(viewer), "a seat was shown to another player");
    }

    pub(super) fn check_history(&self) {
        let mut stored: Vec<MatchRecord> = Vec::new();
        let keep = |it: crate::store::history::StoredMatch| {
            stored.push(it.record);
            Ok::<(), StoreError>(())
        };
        self.store.for_each_match(&(Date::MIN..Date::MAX), None, keep).unwrap();
        // The host is forgotten with the series.
        let played = self.matches.values().map(|it| MatchRecord { host: Mark::X, ..it.clone() });
        assert!(played.eq(stored), "a match was stored wrongly");
        assert!(self.store.saved().unwrap().matches.is_empty(), "a match was never closed");
    }

    fn witness(&mut self, record: &Record) {
        let (id, game, ending) = match record {
            Record::Started(record) => {
                assert!(!self.matches.contains_key(&record.id), "an id was used twice");
                self.uncommitted.insert(record.id, (**record).clone());
                return;
            }
            Record::Unplayed(record, ending) => {
                self.witness(&Record::Started(record.clone()));
                (record.id, &record.game, Some(*ending))
            }
            Record::Moved { id, game } => (*id, game, None),
            Record::Ended { id, game, ending } => (*id, game, Some(*ending)),
            _ => return,
        };
        let known = self.uncommitted.entry(id).or_insert_with(|| self.matches[&id].clone());
        assert!(known.ending.is_none(), "{id:?} went on, or ended again, after its end");
        let added = game.moves().strip_prefix(known.game.moves()).expect("a move was taken back");
        assert!(added.len() <= 1, "a move was not recorded");
        if let (Some(&square), Some(key)) = (added.first(), known.seats[known.game.turn()].key) {
            assert!(
                self.sent.contains(&(key, id, known.game.ply(), square)),
                "nobody sent that move for that turn"
            );
        }
        known.game = game.clone();
        known.ending = ending;
    }
}

fn keys(record: &MatchRecord) -> impl Iterator<Item = KeyHash> {
    record.seats.iter().filter_map(|seat| seat.key)
}

impl Journal for Audit {
    type Error = StoreError;

    fn write(&mut self, record: &Record) -> Result<(), StoreError> {
        self.witness(record);
        match record {
            Record::Moved { .. } if self.forgets_moves => Ok(()),
            _ => self.store.write(record),
        }
    }

    fn write_student(&mut self, student: &ttt_sheets::Student) -> Result<(), StoreError> {
        self.store.write_student(student)
    }

    fn has_uncommitted(&self) -> bool {
        self.store.has_uncommitted()
    }

    fn commit(&mut self) -> Result<(), StoreError> {
        for (id, record) in std::mem::take(&mut self.uncommitted) {
            match record.ending {
                None => self.live.insert(id, keys(&record).collect()),
                Some(_) => self.live.remove(&id),
            };
            self.matches.insert(id, record);
        }
        let mut seated = HashSet::new();
        assert!(
            self.live.values().flatten().all(|key| seated.insert(key)),
            "a player has two seats"
        );
        self.store.commit()
    }

    fn recall(&mut self, key: KeyHash, last_match: Option<MatchId>) -> Result<Past, StoreError> {
        self.store.recall(key, last_match)
    }
}
