//! Reads what a restarted hub starts from. That is only what is current, however long the history.

use std::time::Duration;

use rusqlite::Row;

use super::rows::{NameColumn, read_match};
use super::{Store, StoreError};
use crate::journal::date_now;
use ttt_hub::Date;
use ttt_hub::Saved;
use ttt_hub::records::Ban;
use ttt_hub::records::FinalTable;
use ttt_hub::records::MatchRecord;
use ttt_hub::records::{Pause, Phase};
use ttt_hub::{KeyHash, MatchId, TournamentId};

impl Store {
    pub(crate) fn saved(&self) -> Result<Saved, StoreError> {
        let mut saved = Saved {
            date: date_now(),
            last_seen: self.last_seen()?,
            players: self.players()?,
            matches: self.current_matches()?,
            thinking: self.thinking()?,
            challenges: self.challenges()?,
            news: self.news()?,
            recorded_seats: self.recorded_seats()?,
            ..Saved::default()
        };
        let (last_match, last_tournament) = self.last_ids()?;
        saved.last_match_id = MatchId(last_match);
        saved.last_tournament_id = TournamentId(last_tournament);
        for record in
            self.tournaments()?.into_iter().filter(|record| record.phase != Phase::Finished)
        {
            let mut scoreboard = self.scoreboard(record.id)?;
            scoreboard.recordings = self.recorded_entrants(record.id)?;
            saved.tournaments.push((record, scoreboard));
        }
        for record in saved.matches.iter().filter(|record| record.ending.is_none()) {
            let is_running =
                |id| saved.tournaments.iter().any(|(tournament, _)| tournament.id == id);
            if record.game.ending().is_some() || !record.tournament.is_none_or(is_running) {
                return Err(StoreError::Damaged(format!(
                    "match {} is both live and over",
                    record.id.0
                )));
            }
        }
        saved.table = self.latest_table()?;
        saved.pause = self.pause()?;
        saved.bans = self.query("SELECT * FROM bans WHERE until > ?", [date_now()], |row| {
            let name = row.get::<_, NameColumn>("name")?.0;
            let key = row.get::<_, Option<_>>("key")?;
            Ok(Ban { name, key: key.map(KeyHash), until: row.get("until")? })
        })?;
        Ok(saved)
    }

    fn pause(&self) -> Result<Option<Pause>, StoreError> {
        let read = |row: &Row| {
            Ok((row.get::<_, Option<String>>("message")?, row.get::<_, String>("clocks")?))
        };
        let Some((message, clocks)) = self.query("SELECT * FROM pause", [], read)?.pop() else {
            return Ok(None);
        };
        let clocks: Vec<(u64, u64)> = serde_json::from_str(&clocks)
            .map_err(|_| StoreError::Damaged("the clocks of its pause cannot be read".into()))?;
        let clocks =
            clocks.into_iter().map(|(id, ms)| (MatchId(id), Duration::from_millis(ms))).collect();
        Ok(Some(Pause { message: message.map(Into::into), clocks }))
    }

    /// The highest numbers that a match and a tournament have ever had.
    pub(super) fn last_ids(&self) -> Result<(u64, u64), StoreError> {
        let query = "SELECT
            max(coalesce(max(match), 0), (SELECT coalesce(max(id), 0) FROM matches)) AS last_match,
            max(coalesce(max(tournament), 0), (SELECT coalesce(max(id), 0) FROM tournaments))
                AS last_tournament
            FROM last_ids";
        let read = |row: &Row| Ok((row.get("last_match")?, row.get("last_tournament")?));
        Ok(self.db.query_row(query, [], read)?)
    }

    fn current_matches(&self) -> Result<Vec<MatchRecord>, StoreError> {
        let query = "SELECT coalesce(endings.moves, current_matches.moves) AS moves, host, winner, reason, matches.*
                     FROM current_matches CROSS JOIN matches USING (id) LEFT JOIN endings USING (id)
                     ORDER BY reason IS NOT NULL, matches.id";
        self.query(query, [], read_match)
    }

    /// The latest final table in which some game counted, and its age.
    fn latest_table(&self) -> Result<Option<(FinalTable, Duration)>, StoreError> {
        let query = "SELECT id, changed FROM tournaments WHERE phase = 'finished' ORDER BY changed DESC, id DESC";
        let read = |row: &Row| Ok((TournamentId(row.get("id")?), row.get::<_, Date>("changed")?));
        for (id, finished) in self.query(query, [], read)? {
            let table = self.final_table(id)?;
            if table.has_results() {
                let age = date_now().saturating_sub(finished).max(0) as u64;
                return Ok(Some((table, Duration::from_secs(age))));
            }
        }
        Ok(None)
    }
}
