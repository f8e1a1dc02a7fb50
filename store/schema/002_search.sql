-- The same index as before, declared in the form by which sqlite-utils and Datasette find it.
DROP TABLE passage_index;
CREATE VIRTUAL TABLE passage_index USING FTS5 (
    text, content="passages", content_rowid='number', tokenize='trigram', detail='none', columnsize=0
);
INSERT INTO passage_index (passage_index) VALUES ('rebuild');
