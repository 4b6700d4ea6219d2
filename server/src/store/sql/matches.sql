-- A match has a row here, which never changes, and one in endings once it is over.
-- Every date is in seconds since 1970, in UTC.
CREATE TABLE matches (
    id            INTEGER PRIMARY KEY,
    started       INTEGER NOT NULL,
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
    room          TEXT,
    tournament    INTEGER REFERENCES tournaments
) STRICT;

CREATE TABLE endings (
    id     INTEGER PRIMARY KEY REFERENCES matches,
    moves  TEXT NOT NULL,
    winner TEXT,
    reason TEXT NOT NULL
) STRICT;

CREATE INDEX tournament_matches ON matches (tournament) WHERE tournament IS NOT NULL;
