//! Writes what the players in the room want and wait for, and reads it back after a restart.

use std::collections::BTreeMap;
use std::time::Duration;

use rusqlite::{Row, params};
use ttt_hub::records::{ChallengeRecord, Intent, PlayerRecord, ThinkingRecord};
use ttt_hub::{Date, KeyHash, MatchId};
use ttt_protocol::{Challenge, First, Name, Opponent, Request, Shape, Text};

use super::history::STILL_HERE;
use super::rows::{NameColumn, WordColumn, read_shape};
use super::words::StoredWord;
use super::{Store, StoreError};

const OPPONENTS: [(Opponent, &str); 3] =
    [(Opponent::Anyone, "anyone"), (Opponent::Human, "human"), (Opponent::Ai, "ai")];
const FIRST_MOVERS: [(First, &str); 3] =
    [(First::Me, "me"), (First::Opponent, "opponent"), (First::Random, "random")];

fn word_for<T: PartialEq>(value: &T, words: &[(T, &'static str)]) -> Option<&'static str> {
    words.iter().find(|(known, _)| known == value).map(|&(_, word)| word)
}

fn value_of<T: Clone>(word: Option<String>, words: &[(T, &str)]) -> Option<T> {
    words.iter().find(|(_, known)| word.as_deref() == Some(known)).map(|(value, _)| value.clone())
}

fn read_player(row: &Row) -> rusqlite::Result<PlayerRecord> {
    let opponent = match row.get::<_, Option<NameColumn>>("room")? {
        Some(room) => Opponent::Room(room.0),
        None => value_of(row.get("opponent")?, &OPPONENTS).unwrap_or_default(),
    };
    let has_shape = row.get::<_, Option<u8>>("size")?.is_some();
    let request = Request {
        opponent,
        shape: if has_shape { Some(read_shape(row)?) } else { None },
        mark: row.get::<_, Option<WordColumn<_>>>("mark")?.map(|mark| mark.0),
        first: value_of(row.get("first")?, &FIRST_MOVERS),
        level: row.get::<_, WordColumn<_>>("level")?.0,
    };
    let interest = row.get::<_, WordColumn<_>>("interest")?.0;
    Ok(PlayerRecord {
        key: KeyHash(row.get("key")?),
        name: row.get::<_, NameColumn>("name")?.0,
        kind: row.get::<_, WordColumn<_>>("kind")?.0,
        intent: Intent { request, wants_game: row.get("wants_game")?, interest },
        away_since: row.get("away_since")?,
    })
}

impl Store {
    pub(super) fn write_player(&self, player: &PlayerRecord) -> Result<usize, StoreError> {
        let Intent { request, wants_game, interest } = &player.intent;
        let values = params![
            player.key.0,
            player.name.as_str(),
            player.kind.word(),
            word_for(&request.opponent, &OPPONENTS).unwrap_or("room"),
            request.room().map(Name::as_str),
            request.shape.map(Shape::size),
            request.shape.map(Shape::win),
            request.mark.map(StoredWord::word),
            request.first.and_then(|first| word_for(&first, &FIRST_MOVERS)),
            request.level.word(),
            wants_game,
            interest.word(),
            player.away_since,
        ];
        self.execute("REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
    }

    pub(super) fn players(&self) -> Result<Vec<PlayerRecord>, StoreError> {
        self.query("SELECT * FROM players", [], read_player)
    }

    pub(super) fn write_challenge(&self, challenge: &ChallengeRecord) -> Result<usize, StoreError> {
        let ChallengeRecord { id, from, to, wish } = challenge;
        let values = params![
            id,
            from.0,
            to.map(|key| key.0),
            wish.to.as_str(),
            wish.shape.size(),
            wish.shape.win()
        ];
        self.execute("REPLACE INTO challenges VALUES (?, ?, ?, ?, ?, ?)", values)
    }

    pub(super) fn challenges(&self) -> Result<Vec<ChallengeRecord>, StoreError> {
        self.query("SELECT * FROM challenges ORDER BY id", [], |row| {
            Ok(ChallengeRecord {
                id: row.get("id")?,
                from: KeyHash(row.get("from_key")?),
                to: row.get::<_, Option<_>>("to_key")?.map(KeyHash),
                wish: Challenge {
                    to: row.get::<_, NameColumn>("to_name")?.0,
                    shape: read_shape(row)?,
                },
            })
        })
    }

    pub(super) fn news(&self) -> Result<Vec<(KeyHash, Text, Date)>, StoreError> {
        self.query("SELECT * FROM news", [], |row| {
            Ok((
                KeyHash(row.get("key")?),
                row.get::<_, String>("sentence")?.into(),
                row.get("date")?,
            ))
        })
    }

    /// Whoever was connected when the server stopped has been away since then, for attendance and
    /// for every lesson.
    pub(crate) fn note_that_the_class_has_left(&self) -> Result<(), StoreError> {
        self.execute(&format!("INSERT OR IGNORE INTO sightings {STILL_HERE}"), [])?;
        let change = "UPDATE progress SET away_since = coalesce((SELECT date FROM last_seen), 0)
                      WHERE away_since IS NULL";
        self.execute(change, []).map(drop)
    }

    pub(super) fn last_seen(&self) -> Result<Option<Date>, StoreError> {
        Ok(self.query("SELECT date FROM last_seen", [], |row| row.get("date"))?.pop())
    }

    /// The time that has been spent in each current match of a knockout.
    pub(super) fn thinking(&self) -> Result<BTreeMap<MatchId, ThinkingRecord>, StoreError> {
        let query = "SELECT id, x_micros, o_micros, micros
                     FROM current_matches LEFT JOIN thinking USING (id) LEFT JOIN turns USING (id)";
        let rows = self.query(query, [], |row| {
            let time = |column| {
                row.get::<_, Option<u64>>(column)
                    .map(|micros| Duration::from_micros(micros.unwrap_or(0)))
            };
            let record = ThinkingRecord {
                totals: [time("x_micros")?, time("o_micros")?],
                turn: time("micros")?,
            };
            Ok((MatchId(row.get("id")?), record))
        })?;
        Ok(rows.into_iter().collect())
    }
}
