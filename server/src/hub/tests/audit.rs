//! The real store, with a witness that holds the hub to its promises.

use std::collections::{BTreeMap, HashSet};

use ttt_protocol::{Name, Snapshot, Square};

use crate::engine::Journal;
use crate::event::Hello;
use crate::record::{KeyHash, MatchId, MatchRecord, Past, Record, Saved};
use crate::store::{Store, StoreError};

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
        assert_eq!(saved.live, live, "a restart lost something");
        saved
    }

    pub(super) fn check_shown(&self, viewer: KeyHash, snapshot: &Snapshot) {
        let record = &self.matches[&snapshot.id];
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
        while let page = self.store.finished_after(stored.last().map_or(0, |last| last.id)).unwrap()
            && !page.is_empty()
        {
            stored.extend(page.into_iter().map(|finished| finished.record));
        }
        assert!(
            stored.iter().eq(self.matches.values()),
            "a match never ended, or was stored wrongly"
        );
    }

    fn witness(&mut self, record: &Record) {
        let (id, game, ending) = match record {
            Record::Started(record) => {
                assert!(!self.matches.contains_key(&record.id), "an id was used twice");
                self.uncommitted.insert(record.id, (**record).clone());
                return;
            }
            Record::Tournament(_) | Record::Entrant { .. } => return,
            Record::Moved { id, game } => (*id, game, None),
            Record::Ended { id, game, ending } => (*id, game, Some(*ending)),
        };
        let known = self.uncommitted.entry(id).or_insert_with(|| self.matches[&id].clone());
        assert!(known.ending.is_none(), "match {id} went on, or ended again, after its end");
        let added = game.moves().strip_prefix(known.game.moves()).expect("a move was taken back");
        assert!(added.len() <= 1, "a move was not recorded");
        if let (Some(&square), Some(key)) =
            (added.first(), known.seats[known.game.turn() as usize].key)
        {
            assert!(
                self.sent.contains(&(key, id, known.game.ply(), square)),
                "nobody sent that move for that turn"
            );
        }
        (known.game, known.ending) = (game.clone(), ending);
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

    fn recall(&self, hello: &Hello) -> Result<Past, StoreError> {
        self.store.recall(hello)
    }

    fn has_finished(&self, room: &Name) -> Result<bool, StoreError> {
        self.store.has_finished(room)
    }
}
