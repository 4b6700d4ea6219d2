-- A match has a row here, which never changes, and one in either live or endings.
CREATE TABLE matches (
    id            INTEGER PRIMARY KEY,
    started       INTEGER NOT NULL,  -- seconds since 1970, UTC
    x             TEXT NOT NULL,
    x_kind        TEXT NOT NULL,
    x_key         BLOB,              -- SHA-256 of the seat's key; NULL for the AI
    x_wins        INTEGER NOT NULL,  -- the running score before this match
    o             TEXT NOT NULL,
    o_kind        TEXT NOT NULL,
    o_key         BLOB,
    o_wins        INTEGER NOT NULL,
    ties          INTEGER NOT NULL,
    size          INTEGER NOT NULL,
    win           INTEGER NOT NULL,
    first         TEXT NOT NULL,
    rematch_first TEXT NOT NULL,
    room          TEXT,
    tournament    INTEGER REFERENCES tournaments
) STRICT;

-- Being small, this table makes a move cheap to write and a restart quick.
CREATE TABLE live (
    id    INTEGER PRIMARY KEY REFERENCES matches,
    moves TEXT NOT NULL              -- positions from 1, separated by spaces
) STRICT;

CREATE TABLE endings (
    id     INTEGER PRIMARY KEY REFERENCES matches,
    moves  TEXT NOT NULL,
    winner TEXT,
    reason TEXT NOT NULL
) STRICT;

CREATE TABLE tournaments (
    id           INTEGER PRIMARY KEY,
    word         TEXT NOT NULL,
    folded_word  TEXT NOT NULL UNIQUE,
    size         INTEGER NOT NULL,
    win          INTEGER NOT NULL,
    move_time_ms INTEGER,
    games        INTEGER,            -- for each pair of a round robin; NULL for an arena
    left_ms      INTEGER,            -- of an arena's time; NULL for a round robin
    phase        TEXT NOT NULL
) STRICT;

CREATE TABLE entrants (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    entry      INTEGER NOT NULL,     -- the order of entry, from 0
    name       TEXT NOT NULL,        -- exactly as in its matches
    key        BLOB,                 -- NULL after a kick
    PRIMARY KEY (tournament, entry)
) STRICT, WITHOUT ROWID;

CREATE INDEX tournament_matches ON matches (tournament) WHERE tournament IS NOT NULL;
