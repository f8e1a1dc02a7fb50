-- The panel's failure catalogue. This database's own entries can be made again from its log and its marks.
CREATE TABLE catalogue_rows (
    -- Empty for an entry that was merged in, which no deletion of a session touches.
    session TEXT NOT NULL,
    id TEXT NOT NULL,
    sitting TEXT NOT NULL,
    kind TEXT NOT NULL,
    model TEXT NOT NULL,
    served TEXT NOT NULL,
    tags TEXT NOT NULL,
    origin TEXT NOT NULL,
    recording TEXT NOT NULL,
    seat TEXT NOT NULL,
    turn TEXT NOT NULL,
    seq INTEGER NOT NULL,
    at REAL NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (session, id)
);
CREATE INDEX catalogue_ids ON catalogue_rows (id);

-- A fork repeats its parent's entries, and a merged file may too: each id is given once.
CREATE VIEW catalogue AS
SELECT id, sitting, kind, model, served, tags, origin, recording AS session, seat, turn, seq, at, text,
    session = '' AS merged
FROM catalogue_rows r
WHERE rowid = (SELECT rowid FROM catalogue_rows WHERE id = r.id ORDER BY session = '', rowid LIMIT 1);

-- How far each session's log has been read into it.
CREATE TABLE catalogue_reads (session TEXT PRIMARY KEY, seq INTEGER NOT NULL);

-- Sessions whose answer was later shown wrong.
CREATE TABLE catalogue_marks (session TEXT PRIMARY KEY, note TEXT NOT NULL);
