-- With matches.sql, this is schema 2. The tables here are those that differ from schema 1.

-- The live matches, and the finished ones that a rematch may follow.
-- Being small, this table makes a move cheap to write and a restart quick.
CREATE TABLE current_matches (
    id    INTEGER PRIMARY KEY REFERENCES matches,
    moves TEXT NOT NULL,             -- positions from 1, separated by spaces
    host  TEXT NOT NULL              -- the side whose wishes came first
) STRICT;

CREATE TABLE tournaments (
    id           INTEGER PRIMARY KEY,
    word         TEXT NOT NULL,
    folded_word  TEXT NOT NULL,
    size         INTEGER NOT NULL,
    win          INTEGER NOT NULL,
    move_time_ms INTEGER,
    games        INTEGER,            -- for each pair of a round robin; NULL for an arena
    left_ms      INTEGER,            -- of an arena's time; NULL for a round robin
    phase        TEXT NOT NULL,
    opened       INTEGER NOT NULL,
    changed      INTEGER NOT NULL    -- for a finished tournament, when it finished
) STRICT;

CREATE TABLE entrants (
    tournament  INTEGER NOT NULL REFERENCES tournaments,
    entry       INTEGER NOT NULL,    -- the order of entry
    name        TEXT NOT NULL,       -- exactly as in its matches
    key         BLOB,                -- NULL after a kick
    kind        TEXT NOT NULL,
    after_match INTEGER NOT NULL,    -- only later matches count for this entry
    rank        INTEGER,             -- these four are filled in when the tournament finishes
    wins        INTEGER,
    ties        INTEGER,
    losses      INTEGER,
    final_table TEXT,                -- 'unsent', 'sent', or NULL when none is owed
    PRIMARY KEY (tournament, entry)
) STRICT, WITHOUT ROWID;

CREATE INDEX tables_owed ON entrants (key) WHERE final_table IS NOT NULL;

-- Attendance: the seconds in which each name joined or left.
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

-- `forget` notes the highest numbers here, so that none is used twice.
CREATE TABLE last_ids (
    match      INTEGER NOT NULL,
    tournament INTEGER NOT NULL
) STRICT;
