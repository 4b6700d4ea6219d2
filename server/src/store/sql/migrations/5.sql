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

CREATE TABLE lessons (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,
    parts      TEXT NOT NULL,
    points     INTEGER NOT NULL,
    is_current INTEGER NOT NULL
) STRICT;

CREATE TABLE progress (
    lesson       INTEGER NOT NULL,
    folded_name  TEXT NOT NULL,
    name         TEXT NOT NULL,
    score        INTEGER,
    parts        TEXT NOT NULL,
    problem_kind TEXT,
    problem      TEXT,
    problem_line INTEGER,
    checks       INTEGER NOT NULL,
    last_check   INTEGER,
    checked_by   TEXT,
    run          INTEGER NOT NULL,
    run_checks   INTEGER NOT NULL,
    uncompiled   INTEGER NOT NULL,
    best_score   INTEGER NOT NULL,
    best_since   INTEGER NOT NULL,
    hand_since   INTEGER,
    away_since   INTEGER,
    ai_rank      TEXT,
    PRIMARY KEY (lesson, folded_name)
) STRICT, WITHOUT ROWID;

CREATE TABLE ais (
    lesson      INTEGER NOT NULL,
    folded_name TEXT NOT NULL,
    ai_name     TEXT NOT NULL,
    recording   BLOB NOT NULL,
    PRIMARY KEY (lesson, folded_name)
) STRICT;

CREATE TABLE recorded_seats (
    id        INTEGER PRIMARY KEY,
    recording BLOB NOT NULL
) STRICT;

CREATE TABLE recorded_entrants (
    tournament INTEGER NOT NULL,
    entry      INTEGER NOT NULL,
    recording  BLOB NOT NULL,
    PRIMARY KEY (tournament, entry)
) STRICT;
