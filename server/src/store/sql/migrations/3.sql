-- Schema 3 adds these tables, which schema.sql explains.

CREATE TABLE students (
    name  TEXT PRIMARY KEY,
    id    TEXT,
    login TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE draws (
    id      INTEGER PRIMARY KEY,
    entries TEXT NOT NULL
) STRICT;

CREATE TABLE thinking (
    id       INTEGER PRIMARY KEY,
    x_micros INTEGER NOT NULL,
    o_micros INTEGER NOT NULL
) STRICT;

CREATE TABLE removed_entrants (
    tournament  INTEGER NOT NULL,
    entry       INTEGER NOT NULL,
    name        TEXT NOT NULL,
    key         BLOB,
    kind        TEXT NOT NULL,
    after_match INTEGER NOT NULL,
    PRIMARY KEY (tournament, entry)
) STRICT, WITHOUT ROWID;
