//! The store as the hub's journal.

use rusqlite::params;
use ttt_protocol::{Ending, Game, Name, Text};
use ttt_sheets::Student;

use super::recordings::bytes_of;
use super::rows::{NameColumn, moves_text, read_match};
use super::words::StoredWord;
use super::{Store, StoreError};
use crate::journal::Journal;
use crate::journal::date_now;
use ttt_hub::Date;
use ttt_hub::KeyHash;
use ttt_hub::MatchId;
use ttt_hub::Record;
use ttt_hub::records::MatchRecord;
use ttt_hub::records::SentAway;
use ttt_hub::records::{Past, Pause};
use ttt_hub::times::LAB_ENDS_AFTER;

/// In seconds. By the next day's lab, nobody needs to hear of a kick or a removal.
const SENT_AWAY_IS_NEWS_FOR: Date = 12 * 60 * 60;

impl Journal for Store {
    type Error = StoreError;

    fn write(&mut self, record: &Record) -> Result<(), StoreError> {
        self.begin()?;
        match record {
            Record::Started(record) => {
                self.insert_match(record)?;
                let values = params![record.id.0, record.host.word()];
                self.execute("INSERT INTO current_matches VALUES (?, '', ?)", values)?
            }
            Record::Moved { id, game } => {
                let values = params![moves_text(game), id.0];
                self.execute("UPDATE current_matches SET moves = ? WHERE id = ?", values)?
            }
            Record::Ended { id, game, ending } => {
                self.execute("DELETE FROM recorded_seats WHERE id = ?", [id.0])?;
                self.insert_ending(*id, game, *ending)?
            }
            Record::Thought(id, times) => {
                let [x, o] = times.map(|time| time.as_micros() as u64);
                let change = "INSERT INTO thinking VALUES (?1, ?2, ?3)
                    ON CONFLICT DO UPDATE SET x_micros = x_micros + ?2, o_micros = o_micros + ?3";
                self.execute("DELETE FROM turns WHERE id = ?", [id.0])?;
                self.execute(change, [id.0, x, o])?
            }
            Record::Thinking(id, time) => {
                self.execute("REPLACE INTO turns VALUES (?, ?)", [id.0, time.as_micros() as u64])?
            }
            Record::Closed(id) => {
                self.execute("DELETE FROM current_matches WHERE id = ?", [id.0])?
            }
            Record::Unplayed(record, ending) => {
                self.insert_match(record)?;
                self.insert_ending(record.id, &record.game, *ending)?
            }
            Record::Tournament(record) => self.write_tournament(record)?,
            Record::Entry(tournament, entry) => self.write_entry(*tournament, entry)?,
            Record::Retired(tournament, entry, round) => {
                let values = params![tournament.0, entry.0, round];
                self.execute("INSERT INTO retirements VALUES (?, ?, ?)", values)?
            }
            Record::Cancelled(id) => {
                self.execute("DELETE FROM entrants WHERE tournament = ?", [id.0])?;
                self.execute("DELETE FROM removed_entrants WHERE tournament = ?", [id.0])?;
                self.execute("DELETE FROM tournaments WHERE id = ?", [id.0])?
            }
            Record::EntryWithdrawn(tournament, entry) => {
                let values = params![tournament.0, entry.0];
                self.execute("DELETE FROM entrants WHERE tournament = ? AND entry = ?", values)?
            }
            Record::FinalTable(tournament, lines) => self.write_final_table(*tournament, lines)?,
            Record::Lapsed(id, date) => {
                self.execute(
                    "UPDATE entrants SET final_table = NULL WHERE tournament = ?",
                    [id.0],
                )?;
                self.execute(
                    "UPDATE tournaments SET changed = ? WHERE id = ?",
                    params![date, id.0],
                )?
            }
            Record::Player(player) => self.write_player(player)?,
            Record::Departed(key) => self.execute("DELETE FROM players WHERE key = ?", [key.0])?,
            Record::News(key, Some((sentence, date))) => self.execute(
                "REPLACE INTO news VALUES (?, ?, ?)",
                params![key.0, sentence.as_str(), date],
            )?,
            Record::News(key, None) => self.execute("DELETE FROM news WHERE key = ?", [key.0])?,
            Record::Challenge(challenge) => self.write_challenge(challenge)?,
            Record::ChallengeEnded(id) => {
                self.execute("DELETE FROM challenges WHERE id = ?", [id])?
            }
            Record::Seen(date) => self.execute("REPLACE INTO last_seen VALUES (1, ?)", [date])?,
            Record::TableSent(key) => self.set_table_owed(*key, Some("sent"))?,
            Record::TableSeen(key) => self.set_table_owed(*key, None)?,
            Record::Joined(name, date) => self.insert_sighting(name, *date, true)?,
            Record::Left(name, date) => self.insert_sighting(name, *date, false)?,
            Record::Banned(ban) => {
                let values = params![
                    ban.name.as_str(),
                    ban.name.folded(),
                    ban.key.map(|key| key.0),
                    ban.until
                ];
                self.execute("INSERT INTO bans VALUES (?, ?, ?, ?)", values)?
            }
            Record::Unbanned(name) => {
                self.execute("DELETE FROM bans WHERE folded_name = ?", [name.folded()])?
            }
            Record::SentAway(key, SentAway { tournament }) => {
                let values = params![key.0, tournament.as_ref().map(Name::as_str), date_now()];
                self.execute("REPLACE INTO sent_away VALUES (?, ?, ?)", values)?
            }
            Record::Readmitted(key) => {
                self.execute("DELETE FROM sent_away WHERE key = ?", [key.0])?
            }
            Record::Paused(Pause { message, clocks }) => {
                let clocks: Vec<_> =
                    clocks.iter().map(|(id, left)| (id.0, left.as_millis() as u64)).collect();
                let values = params![
                    message.as_ref().map(Text::as_str),
                    serde_json::json!(clocks).to_string()
                ];
                self.execute("REPLACE INTO pause VALUES (1, ?, ?)", values)?
            }
            Record::Student(student) => self.write_progress(student)?,
            Record::Ai(author, ai) => self.write_ai(author, ai)?,
            Record::RecordedSeat(id, recording) => {
                let values = params![id.0, bytes_of(recording)];
                self.execute("REPLACE INTO recorded_seats VALUES (?, ?)", values)?
            }
            Record::RecordedEntry(tournament, entry, recording) => {
                let values = params![tournament.0, entry.0, bytes_of(recording)];
                self.execute("REPLACE INTO recorded_entrants VALUES (?, ?, ?)", values)?
            }
            Record::Resumed => self.execute("DELETE FROM pause", [])?,
        };
        Ok(())
    }

    fn write_student(&mut self, student: &Student) -> Result<(), StoreError> {
        self.begin()?;
        let values = params![student.name.as_str(), student.id, student.login];
        self.execute("REPLACE INTO students VALUES (?, ?, ?)", values)?;
        Ok(())
    }

    fn has_uncommitted(&self) -> bool {
        !self.db.is_autocommit()
    }

    fn commit(&mut self) -> Result<(), StoreError> {
        if self.has_uncommitted() {
            self.execute("COMMIT", [])?;
        }
        Ok(())
    }

    fn recall(&mut self, key: KeyHash, last_match: Option<MatchId>) -> Result<Past, StoreError> {
        let mut past = Past::default();
        // The number comes from a client, and may be too large for SQLite.
        if let Some(id) = last_match.and_then(|id| i64::try_from(id.0).ok()) {
            // The last lab's game is no news to anyone.
            let query = "SELECT *, 'X' AS host FROM endings JOIN matches USING (id) WHERE id = ? AND started > ?";
            past.ended = self
                .query(query, [id, date_now() - LAB_ENDS_AFTER.as_secs() as Date], read_match)?
                .pop()
                .filter(|ended| ended.side_of(key).is_some());
        }
        if let Some((table, was_sent)) = self.table_owed_to(key)? {
            past.table = Some(table);
            past.table_was_sent = was_sent;
        }
        let query = "SELECT tournament FROM sent_away WHERE key = ? AND date > ?";
        let values = params![key.0, date_now() - SENT_AWAY_IS_NEWS_FOR];
        let mut found = self.query(query, values, |row| {
            let word: Option<NameColumn> = row.get("tournament")?;
            Ok(SentAway { tournament: word.map(|word| word.0) })
        })?;
        past.sent_away = found.pop();
        Ok(past)
    }
}

impl Store {
    /// Begins a transaction, unless one is open.
    pub(super) fn begin(&self) -> Result<(), StoreError> {
        if !self.has_uncommitted() {
            self.execute("BEGIN IMMEDIATE", [])?;
        }
        Ok(())
    }

    fn insert_match(&self, record: &MatchRecord) -> Result<usize, StoreError> {
        let MatchRecord { id, seats: [x, o], ties, game, room, tournament, .. } = record;
        self.execute(
            "INSERT INTO matches (id, started, x, x_kind, x_key, x_wins, o, o_kind, o_key, o_wins,
                                  ties, size, win, first, room, tournament)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id.0,
                date_now(),
                x.name.as_str(),
                x.kind.word(),
                x.key.map(|key| key.0),
                x.wins,
                o.name.as_str(),
                o.kind.word(),
                o.key.map(|key| key.0),
                o.wins,
                ties,
                game.shape().size(),
                game.shape().win(),
                game.first().word(),
                room.as_ref().map(Name::as_str),
                tournament.map(|id| id.0),
            ],
        )
    }

    fn insert_ending(&self, id: MatchId, game: &Game, ending: Ending) -> Result<usize, StoreError> {
        let values = params![
            id.0,
            moves_text(game),
            ending.winner.map(StoredWord::word),
            ending.reason.word()
        ];
        self.execute("INSERT INTO endings VALUES (?, ?, ?, ?)", values)
    }

    fn insert_sighting(&self, name: &Name, date: Date, joined: bool) -> Result<usize, StoreError> {
        let values = params![date, name.as_str(), joined];
        self.execute("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?)", values)
    }
}
