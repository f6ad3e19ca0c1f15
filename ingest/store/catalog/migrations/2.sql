-- What the user said of a path outlives its root: patterns, and that it was removed.
CREATE TABLE rules (
    path TEXT PRIMARY KEY,
    include TEXT NOT NULL,
    exclude TEXT NOT NULL,
    removed INTEGER NOT NULL,
    path_marks TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO rules SELECT path, include, exclude, forgotten, '[0, []]' FROM roots;

-- What was given to `ingest` or to `--from`. The columns are the fields of Root.
ALTER TABLE roots RENAME TO old_roots;
CREATE TABLE roots (
    path TEXT PRIMARY KEY,
    one_off INTEGER NOT NULL,
    overrides INTEGER NOT NULL,
    spellings TEXT NOT NULL,
    device TEXT NOT NULL,
    mount_points TEXT NOT NULL,
    seen REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO roots
SELECT path, 0, 1, '[]', device, '[]', strftime('%s', 'now') FROM old_roots WHERE NOT forgotten;
DROP TABLE old_roots;

-- A file whose reading fails keeps its content beside its problem. See FileRecord.
ALTER TABLE files ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN edition INTEGER NOT NULL DEFAULT 0;
CREATE INDEX files_with_problems ON files (path) WHERE problem IS NOT NULL;

-- The readers that read it, each with its version.
ALTER TABLE contents ADD COLUMN readers TEXT NOT NULL DEFAULT 'all:1 ocr:1';

-- What SQL takes in place of cells that are shown in another form.
ALTER TABLE sections ADD COLUMN cell_values TEXT NOT NULL DEFAULT '';

-- What each content is, under the part '', and each file within it. The lists are JSON.
CREATE TABLE identities (
    content INTEGER NOT NULL,
    part TEXT NOT NULL,
    title TEXT NOT NULL,
    date TEXT NOT NULL,
    authors TEXT NOT NULL,
    tags TEXT NOT NULL,
    PRIMARY KEY (content, part)
) WITHOUT ROWID;
