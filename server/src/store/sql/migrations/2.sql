-- These tables take the place of those of schema 1. The rows are copied in migrate.rs.

CREATE TABLE current_matches (
    id    INTEGER PRIMARY KEY REFERENCES matches,
    moves TEXT NOT NULL,
    host  TEXT NOT NULL
) STRICT;

CREATE TABLE tournaments (
    id           INTEGER PRIMARY KEY,
    word         TEXT NOT NULL,
    folded_word  TEXT NOT NULL,
    size         INTEGER NOT NULL,
    win          INTEGER NOT NULL,
    move_time_ms INTEGER,
    games        INTEGER,
    left_ms      INTEGER,
    phase        TEXT NOT NULL,
    opened       INTEGER NOT NULL,
    changed      INTEGER NOT NULL
) STRICT;

CREATE TABLE entrants (
    tournament  INTEGER NOT NULL REFERENCES tournaments,
    entry       INTEGER NOT NULL,
    name        TEXT NOT NULL,
    key         BLOB,
    kind        TEXT NOT NULL,
    after_match INTEGER NOT NULL,
    rank        INTEGER,
    wins        INTEGER,
    ties        INTEGER,
    losses      INTEGER,
    final_table TEXT,
    PRIMARY KEY (tournament, entry)
) STRICT, WITHOUT ROWID;

CREATE INDEX tables_owed ON entrants (key) WHERE final_table IS NOT NULL;

CREATE TABLE sightings (
    date   INTEGER NOT NULL,
    name   TEXT NOT NULL,
    joined INTEGER NOT NULL,
    PRIMARY KEY (date, name, joined)
) STRICT, WITHOUT ROWID;

CREATE TABLE bans (
    name        TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    key         BLOB,
    until       INTEGER NOT NULL
) STRICT;

CREATE TABLE last_ids (
    match      INTEGER NOT NULL,
    tournament INTEGER NOT NULL
) STRICT;
