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
    -- These three are set when the match ends.
    moves         TEXT,              -- positions from 1, separated by spaces
    winner        TEXT,
    reason        TEXT
) STRICT;

-- The matches under way. Being small, it makes a move cheap to write and a restart quick.
CREATE TABLE live (
    id    INTEGER PRIMARY KEY REFERENCES matches,
    moves TEXT NOT NULL
) STRICT;
