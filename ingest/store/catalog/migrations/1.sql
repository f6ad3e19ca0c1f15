CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO facts VALUES ('id', lower(hex(randomblob(16)))), ('next_passage', 1);

-- What was given to `ingest` or, when forgotten, to `remove`.
CREATE TABLE roots (
    path TEXT PRIMARY KEY,
    include TEXT NOT NULL,
    exclude TEXT NOT NULL,
    device TEXT NOT NULL,
    forgotten INTEGER NOT NULL
) WITHOUT ROWID;

-- A file has either content, which its copies share, or a problem.
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    content INTEGER,
    problem TEXT,
    skipped INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX files_by_content ON files (content);

-- Its passages are numbered first to last, and no number is ever used again.
CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    title TEXT NOT NULL,
    pages INTEGER NOT NULL DEFAULT 0,
    has_tables INTEGER NOT NULL DEFAULT 0,
    first INTEGER NOT NULL DEFAULT 1,
    last INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE sections (
    id INTEGER PRIMARY KEY,
    content INTEGER NOT NULL,
    kind TEXT NOT NULL,
    language TEXT NOT NULL,
    place TEXT NOT NULL,
    header TEXT NOT NULL,
    lead TEXT NOT NULL
);
CREATE INDEX sections_by_content ON sections (content);
CREATE INDEX sections_by_language ON sections (language);

-- A section's text is its header, then its passages. `line` counts from the header's end.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    section INTEGER NOT NULL,
    line INTEGER NOT NULL,
    body TEXT NOT NULL
);

-- Pages that await OCR or, with a problem, in which it found nothing.
CREATE TABLE scans (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content INTEGER NOT NULL,
    place TEXT NOT NULL,
    problem TEXT
);
CREATE INDEX scans_by_content ON scans (content);

-- Half-precision vectors, keyed by a hash of the text that was embedded.
CREATE TABLE vectors (id INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, data BLOB NOT NULL);

-- `vector` is null while the passage awaits one, and 0 if the embedder cannot read its script.
CREATE TABLE embeddings (passage INTEGER PRIMARY KEY, vector INTEGER);
CREATE INDEX embeddings_by_vector ON embeddings (vector);

-- Each index remembers how far it has followed its log.
CREATE TABLE text_changes (position INTEGER PRIMARY KEY AUTOINCREMENT, content INTEGER UNIQUE);
CREATE TABLE vector_changes (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    dropped INTEGER NOT NULL
);
