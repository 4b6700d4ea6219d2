-- Schema 4 is schema 3 with these tables added.

-- A knockout's entrants who were removed, or gave up the last game of a round. Such an entrant
-- cannot win this round, whatever the games say.
CREATE TABLE retirements (
    tournament INTEGER NOT NULL,
    entry      INTEGER NOT NULL,
    round      INTEGER NOT NULL,     -- from 0
    PRIMARY KEY (tournament, entry)
) STRICT, WITHOUT ROWID;

-- The players whom the instructor has sent away, so that one who was not connected is told later.
CREATE TABLE sent_away (
    key        BLOB PRIMARY KEY,
    tournament TEXT,                 -- its word; NULL for a kick or a ban
    date       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- It has one row while the instructor has paused the games.
CREATE TABLE pause (
    id      INTEGER PRIMARY KEY CHECK (id = 1),
    message TEXT,
    clocks  TEXT NOT NULL            -- JSON: for each match with a clock, its id and the milliseconds left
) STRICT;
