-- A turn's long text is in `contents` already, so its passage holds the hash and no text.
ALTER TABLE passages ADD COLUMN hash TEXT;
CREATE VIEW passage_texts AS
SELECT number, session, kind, id, seq, seat,
    coalesce((SELECT text FROM contents c WHERE c.hash = p.hash), p.text) AS text
FROM passages p;

DROP TRIGGER passage_added;
DROP TRIGGER passage_removed;
DROP TRIGGER passage_changed;
DROP TABLE passage_index;
-- Trigrams find parts of words, and words in scripts that have no spaces.
CREATE VIRTUAL TABLE passage_index USING fts5 (
    text, content = 'passage_texts', content_rowid = 'number', tokenize = 'trigram', detail = 'none', columnsize = 0
);
INSERT INTO passage_index (passage_index) VALUES ('rebuild');

CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    INSERT INTO passage_index (rowid, text)
    VALUES (new.number, coalesce((SELECT text FROM contents WHERE hash = new.hash), new.text));
END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO passage_index (passage_index, rowid, text)
    VALUES ('delete', old.number, coalesce((SELECT text FROM contents WHERE hash = old.hash), old.text));
END;
CREATE TRIGGER passage_changed AFTER UPDATE ON passages WHEN old.text != new.text OR old.hash IS NOT new.hash BEGIN
    INSERT INTO passage_index (passage_index, rowid, text)
    VALUES ('delete', old.number, coalesce((SELECT text FROM contents WHERE hash = old.hash), old.text));
    INSERT INTO passage_index (rowid, text)
    VALUES (new.number, coalesce((SELECT text FROM contents WHERE hash = new.hash), new.text));
END;
