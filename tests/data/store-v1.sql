-- A database as schema version 1 wrote it. Every later version must open it: never edit this file.
PRAGMA application_id = 1868720755;
PRAGMA user_version = 1;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE posts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint BLOB NOT NULL UNIQUE,
    id TEXT,
    text TEXT NOT NULL,
    author TEXT NOT NULL,
    date TEXT,
    lang TEXT NOT NULL,
    pipeline TEXT NOT NULL,
    polarity TEXT,
    opinions TEXT NOT NULL
);
CREATE INDEX posts_by_id ON posts (id) WHERE id IS NOT NULL;
CREATE INDEX posts_by_polarity ON posts (polarity);
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    bookmark TEXT
);
CREATE TABLE members (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    UNIQUE (post, collection)
);
CREATE INDEX members_by_collection ON members (collection, position, post);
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
CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL UNIQUE,
    stamp TEXT,
    data TEXT
);
CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL);
INSERT INTO settings VALUES ('lang', 'en');
INSERT INTO posts VALUES (1, X'071E2E0F9E9700ED2AC4C91A44413F3D', NULL, 'good tea', '', NULL, '', '1', 'positive', '[{"object":"tea","start":5,"end":8,"polarity":"positive","words":[{"text":"good","start":0,"end":4}]}]');
INSERT INTO posts VALUES (2, X'B73FA55A2FE11ADA229F269BC464B5F0', '7', 'bad wifi', 'ann', '2026-03-01T08:00:00+00:00', 'en', '1', 'negative', '[{"object":"wifi","start":4,"end":8,"polarity":"negative","words":[{"text":"bad","start":0,"end":3}]}]');
INSERT INTO posts VALUES (3, X'5FF891CF48D43641236F996B7FED36BD', '8', 'hello', 'bob', NULL, '', '1', 'neutral', '[]');
INSERT INTO collections VALUES (1, 'posts.csv', NULL);
INSERT INTO collections VALUES (2, 'x: cafe', '{"cursor": "next", "since": null, "newest": "8", "earlier_posts": 0, "is_exhausted": false, "is_finished": false}');
INSERT INTO members VALUES (1, 1, 1);
INSERT INTO members VALUES (2, 1, 2);
INSERT INTO members VALUES (3, 2, 2);
INSERT INTO members VALUES (4, 2, 3);
INSERT INTO objects VALUES (1, 'tea', 'positive');
INSERT INTO objects VALUES (2, 'wifi', 'negative');
INSERT INTO jobs VALUES (1, '{"collection":"x: cafe","state":"running","total":5,"read":2,"added":2,"message":"","notes":[]}');
