CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    turns INTEGER NOT NULL DEFAULT 0,
    title TEXT NOT NULL DEFAULT '',
    model TEXT NOT NULL DEFAULT '',
    created TEXT NOT NULL DEFAULT '',
    updated TEXT NOT NULL DEFAULT '',
    recency INTEGER NOT NULL DEFAULT 0,
    usage TEXT NOT NULL DEFAULT '{}',
    summary TEXT NOT NULL DEFAULT '',
    summary_turns INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX by_recency ON conversations (recency);

CREATE TABLE turns (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    position INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (conversation, position)
);

-- A number is taken before its turn ends. `position` names a turn that holds the passage.
CREATE TABLE numbers (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    number INTEGER NOT NULL,
    digest BLOB NOT NULL,
    position INTEGER,
    PRIMARY KEY (conversation, number)
) WITHOUT ROWID;
CREATE INDEX by_digest ON numbers (conversation, digest);
