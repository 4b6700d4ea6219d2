-- Today's tables. A change here needs a new version, and a file in migrations.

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

-- Each player who is connected, or for whom something is held, and what they want.
CREATE TABLE players (
    key        BLOB PRIMARY KEY,
    name       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    opponent   TEXT NOT NULL,        -- 'anyone', 'human', 'ai' or 'room'
    room       TEXT,
    size       INTEGER,              -- these four are NULL where the server may choose
    win        INTEGER,
    mark       TEXT,
    first      TEXT,                 -- 'me', 'opponent' or 'random'
    level      TEXT NOT NULL,
    wants_game INTEGER NOT NULL,
    interest   TEXT NOT NULL,        -- in their tournament: 'following', 'excused' or 'elsewhere'
    away_since INTEGER               -- NULL while they are connected
) STRICT, WITHOUT ROWID;

-- The challenges that wait for an answer.
CREATE TABLE challenges (
    id       INTEGER PRIMARY KEY,
    from_key BLOB NOT NULL,
    to_key   BLOB,                   -- NULL while nobody of that name has come
    to_name  TEXT NOT NULL,
    size     INTEGER NOT NULL,
    win      INTEGER NOT NULL
) STRICT;

-- The latest thing that has happened to a player, until they do something.
CREATE TABLE news (
    key      BLOB PRIMARY KEY,
    sentence TEXT NOT NULL,
    date     INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- How long the move under way in a knockout's match had taken, when that was last stored.
CREATE TABLE turns (
    id     INTEGER PRIMARY KEY,      -- the match's
    micros INTEGER NOT NULL
) STRICT;

-- Its one row has the latest date at which anyone was connected.
CREATE TABLE last_seen (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    date INTEGER NOT NULL
) STRICT;

-- Each assignment that a server has handed out. One whose parts or points change is a new one.
CREATE TABLE lessons (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,
    parts      TEXT NOT NULL,        -- JSON: their names
    points     INTEGER NOT NULL,     -- in hundredths, as is every score
    is_current INTEGER NOT NULL      -- true for the latest one to be handed out
) STRICT;

-- How far each student has come with a lesson.
CREATE TABLE progress (
    lesson       INTEGER NOT NULL,
    folded_name  TEXT NOT NULL,
    name         TEXT NOT NULL,
    score        INTEGER,
    parts        TEXT NOT NULL,      -- the state of each, separated by spaces
    problem_kind TEXT,
    problem      TEXT,
    problem_line INTEGER,
    checks       INTEGER NOT NULL,
    last_check   INTEGER,
    checked_by   TEXT,
    run          INTEGER NOT NULL,   -- of the client's latest report
    run_checks   INTEGER NOT NULL,   -- the checks of that run which have been counted
    uncompiled   INTEGER NOT NULL,
    best_score   INTEGER NOT NULL,
    best_since   INTEGER NOT NULL,
    hand_since   INTEGER,
    away_since   INTEGER,            -- NULL while they are connected
    ai_rank      TEXT,
    PRIMARY KEY (lesson, folded_name)
) STRICT, WITHOUT ROWID;

-- Each student's latest AI. A recording is two bytes for each position, the low byte first.
CREATE TABLE ais (
    lesson      INTEGER NOT NULL,
    folded_name TEXT NOT NULL,       -- the author's
    ai_name     TEXT NOT NULL,
    recording   BLOB NOT NULL,
    PRIMARY KEY (lesson, folded_name)
) STRICT;

-- The recording that plays the guest's side of a live match.
CREATE TABLE recorded_seats (
    id        INTEGER PRIMARY KEY,   -- the match's
    recording BLOB NOT NULL
) STRICT;

-- The recordings with which an unfinished tournament began.
CREATE TABLE recorded_entrants (
    tournament INTEGER NOT NULL,
    entry      INTEGER NOT NULL,
    recording  BLOB NOT NULL,
    PRIMARY KEY (tournament, entry)
) STRICT;
