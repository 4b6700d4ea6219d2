-- Schema 3 is schema 2 with these tables added.

-- The ID and login that a name had on the roster when it last joined.
CREATE TABLE students (
    name  TEXT PRIMARY KEY,
    id    TEXT,
    login TEXT
) STRICT, WITHOUT ROWID;

-- A knockout is a tournament with neither games nor left_ms. It gets a row here when it starts.
CREATE TABLE draws (
    id      INTEGER PRIMARY KEY,     -- the tournament's
    entries TEXT NOT NULL            -- in the order of the bracket, separated by spaces
) STRICT;

-- The time that each side has used in a match of a knockout.
CREATE TABLE thinking (
    id       INTEGER PRIMARY KEY,    -- the match's
    x_micros INTEGER NOT NULL,
    o_micros INTEGER NOT NULL
) STRICT;

-- The entries that the instructor took out. The columns are those of entrants.
CREATE TABLE removed_entrants (
    tournament  INTEGER NOT NULL,
    entry       INTEGER NOT NULL,
    name        TEXT NOT NULL,
    key         BLOB,
    kind        TEXT NOT NULL,
    after_match INTEGER NOT NULL,
    PRIMARY KEY (tournament, entry)
) STRICT, WITHOUT ROWID;
