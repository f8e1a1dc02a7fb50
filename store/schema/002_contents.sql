-- Large content, stored once for the whole library. store/contents.py says how events refer to it.
CREATE TABLE contents (hash TEXT PRIMARY KEY, text TEXT NOT NULL);
-- Which sessions use each content. It is deleted with the last of them.
CREATE TABLE content_uses (session TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (session, hash)) WITHOUT ROWID;
