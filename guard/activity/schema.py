"""The tables, as a list of steps. A released step never changes: add another."""

_FIRST_TABLES = """
CREATE TABLE erasures (count INTEGER NOT NULL);
INSERT INTO erasures VALUES (0);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL,
    at REAL NOT NULL,
    user TEXT,      -- who spoke or, for the bot and its tools, who was being answered
    host_id TEXT,   -- the platform's ID of a person's message
    body TEXT NOT NULL
);
CREATE INDEX messages_by_chat ON messages (chat, id);
CREATE INDEX messages_by_time ON messages (at);
CREATE UNIQUE INDEX messages_once ON messages (chat, user, host_id) WHERE host_id IS NOT NULL;

CREATE TABLE recalled (
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    user TEXT,
    body TEXT NOT NULL
);
CREATE INDEX recalled_by_message ON recalled (message);

-- Who has spoken where. It outlives the messages, as a summary does.
CREATE TABLE speakers (
    user TEXT NOT NULL, chat TEXT NOT NULL, PRIMARY KEY (user, chat)
) WITHOUT ROWID;

-- How far each job of learning has read a chat, and what it carries forward.
CREATE TABLE progress (
    chat TEXT NOT NULL,
    job TEXT NOT NULL,
    message INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (chat, job)
);

CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    chat TEXT NOT NULL,
    user TEXT,
    exchange TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    level TEXT,             -- of the worst finding
    checks TEXT NOT NULL,   -- those with a finding of that level, parted by spaces
    action TEXT,
    shadow INTEGER NOT NULL,
    false_alarm INTEGER NOT NULL DEFAULT 0,
    reply TEXT NOT NULL,
    verdict TEXT NOT NULL,
    context TEXT
);
CREATE INDEX verdicts_by_time ON verdicts (at, level, checks);
CREATE INDEX verdicts_with_findings ON verdicts (id) WHERE level IS NOT NULL;

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    day TEXT NOT NULL,
    purpose TEXT NOT NULL,
    model TEXT,
    chat TEXT,
    input INTEGER NOT NULL,
    cached INTEGER NOT NULL,
    output INTEGER NOT NULL
);
CREATE INDEX tokens_by_day ON tokens (day);

-- Every turn asks for the day's total, so it is kept ready.
CREATE TABLE token_days (day TEXT PRIMARY KEY, used INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE working (
    chat TEXT NOT NULL,
    user TEXT,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    priority REAL NOT NULL,
    expires REAL,
    read_at INTEGER NOT NULL,
    PRIMARY KEY (chat, key)
)
"""

MIGRATIONS: tuple[str, ...] = (_FIRST_TABLES,)
"""Each is statements that end with a semicolon and a line break. ``user_version`` counts them."""
