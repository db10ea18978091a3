-- A change here needs a new SCHEMA_VERSION and a migration in database.py.

-- 'lang'; and 'unscrubbed' while the file may hold traces of deleted posts.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE posts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again, unlike a plain rowid
    fingerprint BLOB NOT NULL UNIQUE,
    id TEXT,
    text TEXT NOT NULL,
    author TEXT NOT NULL,
    date TEXT,
    lang TEXT NOT NULL,
    pipeline TEXT NOT NULL,  -- which one gave the next two
    polarity TEXT,  -- NULL for a post in another language
    opinions TEXT NOT NULL  -- JSON
);
CREATE INDEX posts_by_id ON posts (id) WHERE id IS NOT NULL;
CREATE INDEX posts_by_polarity ON posts (polarity);

CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    bookmark TEXT  -- JSON: where a network search has got to
);

CREATE TABLE members (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    UNIQUE (post, collection)
);
CREATE INDEX members_by_collection ON members (collection, position, post);

-- Two indexes for searching: by object, and by word.
CREATE TABLE objects (
    post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    key TEXT NOT NULL,
    polarity TEXT NOT NULL,
    PRIMARY KEY (post, key, polarity)
) WITHOUT ROWID;
CREATE INDEX objects_by_key ON objects (key, polarity);

CREATE VIRTUAL TABLE words USING fts5 (
    text, content = posts, content_rowid = number, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TRIGGER index_words AFTER INSERT ON posts BEGIN
    INSERT INTO words (rowid, text) VALUES (new.number, new.text);
END;
CREATE TRIGGER forget_words AFTER DELETE ON posts BEGIN
    INSERT INTO words (words, rowid, text) VALUES ('delete', old.number, old.text);
END;

-- A cache of the last report on each collection (0: all posts). A row stands from the start of a
-- count until one of its posts is deleted or changed, so a count in memory holds while its row does.
CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL UNIQUE,
    stamp TEXT,  -- the ontology and the last post that `data` covers
    data TEXT
);

CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL);
