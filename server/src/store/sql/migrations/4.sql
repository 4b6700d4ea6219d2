-- Schema 4 adds these tables, which schema.sql explains.

CREATE TABLE retirements (
    tournament INTEGER NOT NULL,
    entry      INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    PRIMARY KEY (tournament, entry)
) STRICT, WITHOUT ROWID;

CREATE TABLE sent_away (
    key        BLOB PRIMARY KEY,
    tournament TEXT,
    date       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE pause (
    id      INTEGER PRIMARY KEY CHECK (id = 1),
    message TEXT,
    clocks  TEXT NOT NULL
) STRICT;
