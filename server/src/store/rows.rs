//! Turns rows into records, trusting the file no more than a client.

use std::fmt::Write;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, Type, ValueRef};
use rusqlite::{Error, Result, Row};
use ttt_protocol::{Ending, Game, Mark, Name, Shape};

use super::words::StoredWord;
use ttt_hub::records::MatchRecord;
use ttt_hub::records::SeatRecord;
use ttt_hub::{KeyHash, MatchId, TournamentId};

/// From all the columns of `matches` and `endings`, and `host`.
pub(super) fn read_match(row: &Row) -> Result<MatchRecord> {
    let seat = |[name, kind, key, wins]: [&str; 4]| -> Result<SeatRecord> {
        Ok(SeatRecord {
            name: row.get::<_, NameColumn>(name)?.0,
            kind: row.get::<_, WordColumn<_>>(kind)?.0,
            key: row.get::<_, Option<_>>(key)?.map(KeyHash),
            wins: row.get(wins)?,
        })
    };
    let first = row.get::<_, WordColumn<_>>("first")?.0;
    let game = replay(read_shape(row)?, first, row.get_ref("moves")?.as_str()?);
    Ok(MatchRecord {
        id: MatchId(row.get("id")?),
        seats: [
            seat(["x", "x_kind", "x_key", "x_wins"])?,
            seat(["o", "o_kind", "o_key", "o_wins"])?,
        ],
        ties: row.get("ties")?,
        game: game.ok_or_else(|| invalid("the moves are not a legal game"))?,
        host: row.get::<_, WordColumn<_>>("host")?.0,
        room: row.get::<_, Option<NameColumn>>("room")?.map(|word| word.0),
        ending: read_ending(row)?,
        tournament: row.get::<_, Option<u64>>("tournament")?.map(TournamentId),
    })
}

pub(super) fn read_shape(row: &Row) -> Result<Shape> {
    Shape::new(row.get("size")?, Some(row.get("win")?)).map_err(|error| invalid(&error.to_string()))
}

pub(super) fn read_ending(row: &Row) -> Result<Option<Ending>> {
    let winner = row.get::<_, Option<WordColumn<_>>>("winner")?.map(|mark| mark.0);
    let reason = row.get::<_, Option<WordColumn<_>>>("reason")?;
    Ok(reason.map(|reason| Ending { winner, reason: reason.0 }))
}

pub(super) fn moves_text(game: &Game) -> String {
    let mut text = String::with_capacity(4 * game.moves().len());
    for &square in game.moves() {
        let _ = write!(text, "{} ", game.shape().position(square));
    }
    text.pop();
    text
}

fn replay(shape: Shape, first: Mark, moves: &str) -> Option<Game> {
    let squares = moves.split_whitespace().map(|position| shape.square(position.parse().ok()?));
    Game::try_from((shape, first, squares.collect::<Option<_>>()?)).ok()
}

pub(super) fn invalid(why: &str) -> Error {
    Error::FromSqlConversionFailure(0, Type::Text, why.into())
}

pub(super) struct NameColumn(pub Name);

impl FromSql for NameColumn {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(NameColumn).map_err(FromSqlError::other)
    }
}

pub(super) struct WordColumn<T>(pub T);

impl<T: StoredWord> FromSql for WordColumn<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        T::from_word(value.as_str()?).map(WordColumn).ok_or(FromSqlError::InvalidType)
    }
}
