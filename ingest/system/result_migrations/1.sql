CREATE TABLE results (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE origins (
    digest TEXT NOT NULL,
    key TEXT NOT NULL REFERENCES results ON DELETE CASCADE,
    PRIMARY KEY (digest, key)
) WITHOUT ROWID;
CREATE INDEX origins_by_key ON origins (key);
