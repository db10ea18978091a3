"""Adding posts to collections, replacing their results, and deleting them."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from objsent.keys import object_key
from objsent.records import PostRecord
from objsent.sources.posts import Post
from objsent.store.database import Database, scalar


class Pipeline(Protocol):
    fingerprint: str  # changes whenever the results may

    def records(self, posts: Sequence[Post]) -> list[PostRecord]: ...


class Collection(NamedTuple):
    id: int
    name: str
    posts: int


class Fingerprints:
    """Gives a post the same fingerprint each time its source is read."""

    def __init__(self) -> None:
        self._copies: Counter[bytes] = Counter()

    def __call__(self, post: Post) -> bytes:
        if post.id not in (None, ""):  # an id alone will not do: many files number their rows
            return _digest(str(post.id), post.author, post.text)
        # Equal lines of one file may be different people's.
        content = _digest(None, post.author, post.text, post.date and post.date.timestamp())
        self._copies[content] += 1
        return _digest(content.hex(), self._copies[content])


class Posts:
    def __init__(self, database: Database, pipeline: Pipeline) -> None:
        self._database, self._pipeline = database, pipeline

    def add(
        self,
        collection: str,
        posts: Sequence[Post],
        fingerprint: Fingerprints,
        bookmark: dict[str, Any] | None = None,
    ) -> int:
        """Returns how many are new to the collection. No post is analysed twice."""
        given = {fingerprint(post): post for post in posts}
        with self._database.reading() as connection:
            find = "SELECT 1 FROM posts WHERE fingerprint = ?"
            new = {key: post for key, post in given.items() if not scalar(connection, find, key)}
        results = self._pipeline.records([*new.values()])
        with self._database.writing() as connection:
            for (key, post), result in zip(new.items(), results, strict=True):
                self._insert(connection, key, post, result)
            if posts:
                connection.execute(
                    "INSERT INTO collections (name) SELECT ? EXCEPT SELECT name FROM collections",
                    [collection],
                )
            if bookmark:
                connection.execute(
                    "UPDATE collections SET bookmark = ? WHERE name = ?",
                    [json.dumps(bookmark), collection],
                )
            return connection.executemany(
                "INSERT INTO members (collection, post) SELECT collections.id, number "
                "FROM collections, posts WHERE name = ? AND fingerprint = ? ON CONFLICT DO NOTHING",
                ((collection, key) for key in given),
            ).rowcount

    def collections(self) -> list[Collection]:
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT id, name, (SELECT count(*) FROM members WHERE collection = id) "
                "FROM collections ORDER BY id DESC"
            )
            return list(map(Collection._make, rows))

    def collected(self, collection: str) -> tuple[dict[str, Any], set[str]]:
        """The bookmark and the ids that a network search continues from."""
        with self._database.reading() as connection:
            saved = scalar(
                connection, "SELECT bookmark FROM collections WHERE name = ?", collection
            )
            rows = connection.execute(
                "SELECT posts.id FROM collections JOIN members ON collection = collections.id "
                "JOIN posts ON number = post WHERE name = ? AND posts.id IS NOT NULL",
                [collection],
            )
            return json.loads(saved or "{}"), {id_ for (id_,) in rows}

    def delete(self, number: int) -> bool:
        with self._database.erasing() as connection:
            if not scalar(connection, "SELECT 1 FROM posts WHERE number = ?", number):
                return False
            connection.execute(
                "DELETE FROM reports WHERE collection = 0 "
                "OR collection IN (SELECT collection FROM members WHERE post = ?)",
                [number],
            )
            connection.execute("DELETE FROM posts WHERE number = ?", [number])
        return True

    def delete_collection(self, collection: int) -> None:
        """Posts that another collection holds too stay there."""
        with self._database.erasing() as connection:
            connection.execute("DELETE FROM reports WHERE collection IN (0, ?)", [collection])
            connection.execute(
                "DELETE FROM posts WHERE number IN (SELECT post FROM members AS own "
                "WHERE collection = :id AND NOT EXISTS "
                "(SELECT 1 FROM members WHERE post = own.post AND collection != :id))",
                {"id": collection},
            )
            connection.execute("DELETE FROM collections WHERE id = ?", [collection])

    def count_outdated(self) -> int:
        with self._database.reading() as connection:
            count = "SELECT count(*) FROM posts WHERE pipeline != ?"
            return int(scalar(connection, count, self._pipeline.fingerprint))

    def update_outdated(self) -> Iterator[int]:
        """Analyses again what another pipeline analysed. Yields the size of each batch."""
        last = 0
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(
                    "SELECT number, text, lang FROM posts WHERE number > ? AND pipeline != ? "
                    "ORDER BY number LIMIT 500",
                    [last, self._pipeline.fingerprint],
                ).fetchall()
            if not rows:
                return
            results = self._pipeline.records([Post(n, text, lang=lang) for n, text, lang in rows])
            with self._database.writing() as connection:
                connection.execute("DELETE FROM reports")
                for (last, _, _), result in zip(rows, results, strict=True):
                    connection.execute(
                        "UPDATE posts SET pipeline = ?, polarity = ?, opinions = ? "
                        "WHERE number = ?",
                        [*self._columns(result), last],
                    )
                    connection.execute("DELETE FROM objects WHERE post = ?", [last])
                    _index_objects(connection, last, result)
            yield len(rows)

    def _insert(
        self, connection: sqlite3.Connection, key: bytes, post: Post, result: PostRecord
    ) -> None:
        id_ = None if post.id is None else str(post.id)
        date = post.date and post.date.isoformat()
        inserted = connection.execute(
            "INSERT INTO posts (fingerprint, id, text, author, date, lang, pipeline, polarity, "
            "opinions) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            [key, id_, post.text, post.author, date, post.lang, *self._columns(result)],
        )
        if inserted.rowcount:  # another job may have been quicker
            _index_objects(connection, inserted.lastrowid, result)

    def _columns(self, result: PostRecord) -> tuple[str, str | None, str]:
        opinions = json.dumps(result["opinions"], ensure_ascii=False, separators=(",", ":"))
        return self._pipeline.fingerprint, result["polarity"], opinions


def _index_objects(connection: sqlite3.Connection, number: int | None, result: PostRecord) -> None:
    rows = {
        (number, object_key(opinion.get("target") or opinion["object"]), opinion["polarity"])
        for opinion in result["opinions"]
    }
    connection.executemany("INSERT INTO objects VALUES (?, ?, ?)", rows)


def _digest(*parts: object) -> bytes:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).digest()
