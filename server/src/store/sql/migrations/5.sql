-- Schema 5 adds these tables, which schema.sql explains.

CREATE TABLE players (
    key        BLOB PRIMARY KEY,
    name       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    opponent   TEXT NOT NULL,
    room       TEXT,
    size       INTEGER,
    win        INTEGER,
    mark       TEXT,
    first      TEXT,
    level      TEXT NOT NULL,
    wants_game INTEGER NOT NULL,
    interest   TEXT NOT NULL,
    away_since INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE challenges (
    id       INTEGER PRIMARY KEY,
    from_key BLOB NOT NULL,
    to_key   BLOB,
    to_name  TEXT NOT NULL,
    size     INTEGER NOT NULL,
    win      INTEGER NOT NULL
) STRICT;

CREATE TABLE news (
    key      BLOB PRIMARY KEY,
    sentence TEXT NOT NULL,
    date     INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE turns (
    id     INTEGER PRIMARY KEY,
    micros INTEGER NOT NULL
) STRICT;

CREATE TABLE last_seen (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    date INTEGER NOT NULL
) STRICT;
