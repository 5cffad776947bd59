-- A shelf holds the memories that the same chats may see: recall picks shelves, never rows.
CREATE TABLE shelves (
    shelf INTEGER PRIMARY KEY,
    user TEXT,
    grp TEXT,
    name TEXT,
    shared INTEGER NOT NULL,
    state TEXT NOT NULL,
    owner TEXT NOT NULL,
    folded_name TEXT,
    size INTEGER NOT NULL DEFAULT 0,
    total_length INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX shelves_by_user ON shelves (user, grp);
CREATE INDEX shelves_by_group ON shelves (grp, folded_name, user);
CREATE INDEX shelves_shared ON shelves (folded_name, user) WHERE shared;

-- `record` is the memory as the journal has it. The other columns serve queries.
CREATE TABLE cards (
    card INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    shelf INTEGER NOT NULL,
    kind TEXT NOT NULL,
    family TEXT NOT NULL,
    weight REAL NOT NULL,
    floor REAL NOT NULL,
    grace INTEGER NOT NULL,
    last_active_day INTEGER NOT NULL,
    at REAL NOT NULL,
    subject TEXT,
    object TEXT,
    length INTEGER NOT NULL,
    folded TEXT NOT NULL,
    record TEXT NOT NULL,
    terms TEXT NOT NULL
);
CREATE INDEX cards_by_shelf ON cards (shelf, kind, weight, floor, grace, last_active_day, at);
CREATE INDEX cards_by_time ON cards (at);
CREATE INDEX cards_by_family ON cards (family, shelf) WHERE family <> 'plain';
CREATE INDEX cards_by_subject ON cards (subject) WHERE subject NOT NULL;
CREATE INDEX cards_by_object ON cards (object) WHERE object NOT NULL;

CREATE TABLE postings (
    shelf INTEGER,
    term TEXT,
    card INTEGER,
    count INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (shelf, term, card)
) WITHOUT ROWID;

CREATE TABLE clocks (owner TEXT PRIMARY KEY, days INTEGER NOT NULL, day TEXT NOT NULL) WITHOUT ROWID;

-- A cache, and the one table that a rebuild leaves empty.
CREATE TABLE vectors (card INTEGER, model TEXT, vector BLOB NOT NULL, PRIMARY KEY (card, model));

CREATE TABLE position (generation TEXT, line_start INTEGER, offset INTEGER, checksum INTEGER);
INSERT INTO position VALUES ('', 0, 0, 0);
