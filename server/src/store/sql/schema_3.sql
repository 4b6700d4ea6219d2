-- Schema 3 is schema 2 with these tables added.

-- The ID and login that a name had on the roster when it last joined.
CREATE TABLE students (
    name  TEXT PRIMARY KEY,
    id    TEXT,
    login TEXT
) STRICT, WITHOUT ROWID;
