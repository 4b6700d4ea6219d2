//! Turns rows into records, trusting the file no more than a client.

use std::fmt::Write;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, Type, ValueRef};
use rusqlite::{Error, Result, Row};
use ttt_protocol::{Ending, Game, Mark, Name, Shape};

use super::words::Word;
use crate::record::{KeyHash, MatchRecord, SeatRecord};

/// What [`read_match`] expects, after a first column that holds the moves.
pub(super) const MATCH_COLUMNS: &str = "id, x, x_kind, x_key, x_wins, o, o_kind, o_key, o_wins, \
                                        ties, size, win, first, rematch_first, room, winner, reason, tournament";

pub(super) fn read_match(row: &Row) -> Result<MatchRecord> {
    let seat = |at: usize| -> Result<SeatRecord> {
        Ok(SeatRecord {
            name: row.get::<_, Named>(at)?.0,
            kind: row.get::<_, Worded<_>>(at + 1)?.0,
            key: row.get::<_, Option<_>>(at + 2)?.map(KeyHash),
            wins: row.get(at + 3)?,
        })
    };
    let game =
        replay(read_shape(row, 11)?, row.get::<_, Worded<_>>(13)?.0, row.get_ref(0)?.as_str()?);
    Ok(MatchRecord {
        id: row.get(1)?,
        seats: [seat(2)?, seat(6)?],
        ties: row.get(10)?,
        game: game.ok_or_else(|| invalid(0, "the moves are not a legal game"))?,
        rematch_first: row.get::<_, Worded<_>>(14)?.0,
        room: row.get::<_, Option<Named>>(15)?.map(|word| word.0),
        ending: read_ending(row, 16)?,
        tournament: row.get(18)?,
    })
}

/// From the columns `size` and `win`.
pub(super) fn read_shape(row: &Row, at: usize) -> Result<Shape> {
    Shape::new(row.get(at)?, Some(row.get(at + 1)?))
        .map_err(|error| invalid(at, &error.to_string()))
}

/// From the columns `winner` and `reason`.
pub(super) fn read_ending(row: &Row, at: usize) -> Result<Option<Ending>> {
    let winner = row.get::<_, Option<Worded<_>>>(at)?.map(|mark| mark.0);
    Ok(row.get::<_, Option<Worded<_>>>(at + 1)?.map(|reason| Ending { winner, reason: reason.0 }))
}

pub(crate) fn moves_text(game: &Game) -> String {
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

fn invalid(column: usize, why: &str) -> Error {
    Error::FromSqlConversionFailure(column, Type::Text, why.into())
}

pub(super) struct Named(pub Name);

impl FromSql for Named {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Named).map_err(FromSqlError::other)
    }
}

pub(super) struct Worded<T>(pub T);

impl<T: Word> FromSql for Worded<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        T::from_word(value.as_str()?).map(Worded).ok_or(FromSqlError::InvalidType)
    }
}
