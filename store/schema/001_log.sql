-- The record. Every other table but `annotations` can be made again from it.
CREATE TABLE events (
    session TEXT NOT NULL,
    seq INTEGER NOT NULL,
    commit_no INTEGER NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    v INTEGER NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, seq)
);
CREATE INDEX events_of_health ON events (session, seq) WHERE kind = 'health_measured';

-- What readers say about a record, kept beside it.
CREATE TABLE annotations (
    session TEXT NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    seq INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    substantive INTEGER,
    at REAL NOT NULL,
    PRIMARY KEY (session, id)
);

-- The text that can be searched. The views read it from here too, so that it is stored once.
CREATE TABLE passages (
    number INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    seat TEXT,
    text TEXT NOT NULL,
    UNIQUE (session, kind, id)
);
-- Trigrams find parts of words, and words in scripts that have no spaces.
CREATE VIRTUAL TABLE passage_index USING fts5 (
    text, content = 'passages', content_rowid = 'number', tokenize = 'trigram', detail = 'none', columnsize = 0
);
CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    INSERT INTO passage_index (rowid, text) VALUES (new.number, new.text);
END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO passage_index (passage_index, rowid, text) VALUES ('delete', old.number, old.text);
END;
CREATE TRIGGER passage_changed AFTER UPDATE ON passages WHEN old.text != new.text BEGIN
    INSERT INTO passage_index (passage_index, rowid, text) VALUES ('delete', old.number, old.text);
    INSERT INTO passage_index (rowid, text) VALUES (new.number, new.text);
END;
